//! Random values of a class: as source in C and Rust, and as the decoder should read them.

use ctf2::data::Value;
use fastrand::Rng;

use crate::class::{Class, Extent, Key, Member};

pub(crate) struct Sample {
    pub(crate) c: String,
    pub(crate) rust: String,
    pub(crate) value: Value,
    /// The value of its length or selector.
    key: i128,
}

/// The names of the parameters of a structure, with their values.
pub(crate) type Arguments = Vec<(String, Sample)>;

pub(crate) struct Sampler<'a> {
    pub(crate) rng: &'a mut Rng,
    /// What the names of the types start with.
    pub(crate) owner: &'a str,
    /// Whether a selector was made to disagree with its field, so that the event must be dropped.
    pub(crate) is_spoiled: bool,
}

impl Sampler<'_> {
    pub(crate) fn members(&mut self, structure: &Class) -> (Arguments, Value) {
        let Class::Structure { members, .. } = structure else { unreachable!() };
        let (mut arguments, mut values) = (Vec::new(), Vec::new());
        for Member { name, class, key } in members {
            let sample = self.sample(class, &format!("{}_{name}", self.owner));
            if let Some(Key { name, class, is_given }) = key {
                let is_wrong = *is_given && self.rng.u8(..12) == 0;
                self.is_spoiled |= is_wrong;
                let offset = i128::from(*is_given && self.rng.bool());
                let key =
                    number(class, if is_wrong { sample.key ^ 3 } else { sample.key + offset });
                values.push((name.as_str().into(), key.value.clone()));
                // The lengths in a packet's context are the caller's too.
                arguments
                    .extend((*is_given || self.owner == "packet").then(|| (name.clone(), key)));
            }
            values.push((name.as_str().into(), sample.value.clone()));
            arguments.push((name.clone(), sample));
        }
        (arguments, Value::Structure(values))
    }

    /// Often a bound, and otherwise of any magnitude.
    fn integer(&mut self, length: u32, is_signed: bool) -> i128 {
        let bits = match self.rng.u8(..8) {
            0 => 0,
            1 => u64::MAX,
            2 => 1 << (length - 1),
            3 => (1 << (length - 1)) - 1,
            4 => (self.rng.i64(..) >> self.rng.u32(..64)) as u64,
            _ => self.rng.u64(..),
        } << (64 - length);
        if is_signed {
            (bits as i64 >> (64 - length)).into()
        } else {
            (bits >> (64 - length)).into()
        }
    }

    fn count(&mut self, extent: Extent) -> usize {
        if let Extent::Static(count) = extent { count } else { self.rng.usize(..5) }
    }

    /// `name` is that of the type, if the class has one.
    fn sample(&mut self, class: &Class, name: &str) -> Sample {
        match class {
            Class::Integer { bits, is_signed, has_labels } => {
                let value = self.integer(bits.map_or(64, |it| it.length), *is_signed);
                let plain = number(class, value);
                let (c, rust) = match (has_labels, value) {
                    (false, _) => return plain,
                    (true, 0) => (constant(name, "zero"), format!("{}::Zero", camel_case(name))),
                    _ => (plain.c, format!("{}::Other({value})", camel_case(name))),
                };
                Sample { c, rust, ..plain }
            }
            Class::BitArray { bits, .. } => number(class, self.integer(bits.length, false)),
            Class::Boolean(_) => number(class, self.rng.bool().into()),
            Class::Float(bits) => {
                let (whole, power) = (self.rng.i64(..) >> 11, self.rng.i32(-90..60));
                let whole = if bits.length == 32 { whole >> 29 } else { whole };
                let value = whole as f64 * 2f64.powi(power);
                let text = format!("{value:e}");
                Sample { c: text.clone(), rust: text, value: Value::Float(value), key: 0 }
            }
            &Class::Text { unit, extent, .. } => self.text(unit, extent),
            &Class::Blob(extent) => {
                let bytes = Vec::from_iter((0..self.count(extent)).map(|_| self.rng.u8(..)));
                let items = Vec::from_iter(bytes.iter().map(u8::to_string));
                list("uint8_t", &items, &items, extent, Value::Blob(bytes))
            }
            Class::Array(element, extent) => {
                let name = format!("{name}_item");
                let items =
                    Vec::from_iter((0..self.count(*extent)).map(|_| self.sole(element, &name)));
                let (c, rust): (Vec<_>, Vec<_>) =
                    items.iter().map(|it| (it.c.clone(), it.rust.clone())).unzip();
                let value = Value::Array(items.into_iter().map(|it| it.value).collect());
                list(&c_type(element, &name), &c, &rust, *extent, value)
            }
            Class::Structure { .. } => {
                let (arguments, value) = self.members(class);
                let (c, rust) = initializers(&arguments);
                let rust = format!("{} {rust}", camel_case(name));
                Sample { c: format!("(struct ctf_{name}){c}"), rust, value, key: 0 }
            }
            Class::Variant(options) => {
                let index = self.rng.usize(..options.len());
                let Sample { c, rust, value, .. } =
                    self.sole(&options[index], &format!("{name}_o{index}"));
                let option = constant(name, &format!("o{index}"));
                let c = format!("(struct ctf_{name}){{{option}, {{.o{index} = {c}}}}}");
                let rust = format!("{}::O{index}({rust})", camel_case(name));
                Sample { c, rust, value, key: 3 * index as i128 }
            }
            Class::Optional(_) if self.rng.u8(..3) == 0 => {
                Sample { c: "NULL".into(), rust: "None".into(), value: Value::Nil, key: 0 }
            }
            Class::Optional(content) => {
                let Sample { c, rust, value, .. } = self.sole(content, name);
                let c = format!("({} const[]){{{c}}}", c_type(content, name));
                Sample { c, rust: format!("Some({rust})"), value, key: 3 }
            }
        }
    }

    /// An element, an option or the content of an optional. In C, a structure holds a slice there.
    fn sole(&mut self, class: &Class, name: &str) -> Sample {
        let sample = self.sample(class, name);
        match class {
            Class::Text { unit: 2.., extent: Extent::Terminated, .. } => {
                Sample { c: format!("(struct ctf_{name}){{{}}}", sample.c), ..sample }
            }
            _ => sample,
        }
    }

    fn text(&mut self, unit: usize, extent: Extent) -> Sample {
        let count = if unit == 1 { self.rng.usize(..5) } else { self.count(extent) };
        // Each wide character is one code unit.
        let choices = &['a', 'Z', ' ', 'é', '€', '😀'][..if unit == 2 { 5 } else { 6 }];
        let text = String::from_iter((0..count).map(|_| choices[self.rng.usize(..choices.len())]));
        if unit > 1 {
            let items = Vec::from_iter(text.chars().map(|it| u32::from(it).to_string()));
            let sample =
                list(&format!("uint{}_t", 8 * unit), &items, &items, extent, Value::String(text));
            return Sample { key: (count * unit) as i128, ..sample };
        }
        let room = if let Extent::Static(room) = extent { room } else { text.len() };
        let kept = (0..=room).rev().find_map(|end| text.get(..end)).unwrap();
        let escaped = text.bytes().map(|it| format!("\\{it:03o}")).collect::<Vec<_>>().concat();
        let value = Value::String(kept.into());
        Sample { c: format!("\"{escaped}\""), rust: format!("{text:?}"), value, key: room as i128 }
    }
}

/// The braces of a structure, in C and in Rust.
pub(crate) fn initializers(arguments: &Arguments) -> (String, String) {
    let c = Vec::from_iter(arguments.iter().map(|(_, it)| it.c.as_str()));
    let rust = Vec::from_iter(arguments.iter().map(|(name, it)| format!("{name}: {}", it.rust)));
    (format!("{{{}}}", c.join(", ")), format!("{{ {} }}", rust.join(", ")))
}

fn number(class: &Class, number: i128) -> Sample {
    let (rust, value) = match class {
        Class::Boolean(_) => ((number != 0).to_string(), Value::Boolean(number != 0)),
        Class::Integer { is_signed: true, .. } => {
            (number.to_string(), Value::Signed(number as i64))
        }
        _ => (number.to_string(), Value::Unsigned(number as u64)),
    };
    let c = if number < 0 { format!("({}LL - 1)", number + 1) } else { format!("{number}ULL") };
    Sample { c, rust, value, key: 0 }
}

fn list(element: &str, c: &[String], rust: &[String], extent: Extent, value: Value) -> Sample {
    let (count, items) = (c.len(), format!("({element} const[]){{{}}}", c.join(", ")));
    let c = match extent {
        Extent::Static(_) => items,
        _ if count == 0 => "NULL, 0".into(),
        _ => format!("{items}, {count}"),
    };
    Sample { c, rust: format!("&[{}]", rust.join(", ")), value, key: count as i128 }
}

/// The type in C of what [`Sampler::sole`] gives.
fn c_type(class: &Class, name: &str) -> String {
    let integer = |length: u32, is_signed| {
        format!("{}int{}_t", if is_signed { "" } else { "u" }, length.next_power_of_two().max(8))
    };
    match class {
        Class::Integer { bits, is_signed, .. } => {
            integer(bits.map_or(64, |it| it.length), *is_signed)
        }
        Class::BitArray { bits, .. } => integer(bits.length, false),
        Class::Boolean(_) => "bool".into(),
        Class::Float(bits) => if bits.length == 32 { "float" } else { "double" }.into(),
        Class::Text { unit: 1, .. } => "char const *".into(),
        Class::Text { unit, extent: Extent::Static(_), .. } => {
            format!("uint{}_t const *", 8 * unit)
        }
        Class::Blob(_) => "uint8_t const *".into(),
        Class::Array(element, _) => c_type(element, &format!("{name}_item")) + " const *",
        _ => format!("struct ctf_{name}"),
    }
}

fn constant(name: &str, own: &str) -> String {
    format!("ctf_{name}_{own}").to_uppercase()
}

fn camel_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

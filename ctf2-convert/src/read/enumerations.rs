//! The members of enumerations.

use ctf2_diagnostics::wording::counted;
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::{Bits, Integer, IntegerRange, RangeSet};
use ctf2_validate::internal::REVERSED_RANGE;
use ctf2_validate::internal::json::{Kind, Node, Object};

use super::Reader;
use super::numbers::written;
use crate::example_templates;
use crate::ranges::{capacity, clipped};
use crate::tree::{Labels, Name};

rules! {
    /// A member of an enumeration has a value that its size and signedness cannot hold.
    ///
    /// No field ever has that value, so the member or the field type has a slip in it.
    MEMBER_OUT_OF_RANGE = warning("member-out-of-range", "CTF2-PROP-1.0, tables 12 and 17").example(
        example_templates::FIELD_TYPE,
        r#"{"field-type": "enum", "size": 8, «|"signed": true, »"members": {"failure": [-1]}}"#,
    );
}

/// The layout of an enumeration, unless it is of variable length, and whether it is signed.
type Container = (Option<Bits>, bool);

impl Reader<'_> {
    /// The labels. The `container` is absent after an error in it.
    pub(super) fn labels(
        &mut self,
        object: &Object,
        container: Option<Container>,
    ) -> Option<Labels> {
        let members = self.required(object, "members")?.read_kind(Kind::Object, self.findings())?;
        let mut labels = Labels::default();
        for member in members.children() {
            let name = Name { text: member.key()?.into_owned(), span: member.key_span()? };
            match self.values(member, container) {
                Some(ranges) => labels.push(name, ranges),
                None => labels.is_partial = true,
            }
        }
        Some(labels)
    }

    fn values(&mut self, member: Node, container: Option<Container>) -> Option<RangeSet> {
        if member.kind() != Kind::Array {
            let finding = member.wrong_type_finding("an array")?;
            return self.refuse(finding.help(r#"a label has an array of values and ranges, such as `[1, {"lower": 4, "upper": 9}]`"#));
        }
        let bounds: Vec<_> =
            member.children().map(|value| Some((value, self.bounds(value)?))).collect();
        let bounds: Vec<_> = bounds.into_iter().collect::<Option<_>>()?;
        let container = container?;
        if let Some((value, _)) =
            bounds.iter().find(|(_, it)| !it.iter().all(|&bound| holds(container, bound)))
        {
            self.report(out_of_range(member, container).at(value.highlight()));
        }
        Some(
            bounds
                .into_iter()
                .filter_map(|(_, [lower, upper])| clipped(lower, upper, readable(container)))
                .collect(),
        )
    }

    fn bounds(&mut self, node: Node) -> Option<[i128; 2]> {
        let is_range =
            node.kind() == Kind::Object && node.get("lower").or(node.get("upper")).is_some();
        let [lower, upper] = match is_range {
            true => {
                let object = self.object(node, "range", &[&["lower", "upper"]])?;
                ["lower", "upper"].map(|key| {
                    self.required(&object, key).and_then(|it| Some((it, self.number(it)?)))
                })
            }
            false => {
                self.number(node).map(|value| [Some((node, value.clone())), Some((node, value))])?
            }
        };
        let ((lower_node, lower), (upper_node, upper)) = (lower?, upper?);
        if lower.exceeds(&upper) {
            let message = format!(
                "this range goes backwards, from {} to {}",
                written(lower_node),
                written(upper_node)
            );
            return self.refuse(
                Finding::new(&REVERSED_RANGE, message)
                    .at(node.highlight())
                    .help("swap `lower` and `upper`"),
            );
        }
        let widest = if Integer::new(lower.saturated()).is_none() { &lower } else { &upper };
        self.want_64_bits(node, widest);
        Some([lower.saturated(), upper.saturated()])
    }
}

fn holds((bits, is_signed): Container, value: i128) -> bool {
    let magnitude_bits =
        i128::BITS - if value < 0 { value.leading_ones() } else { value.leading_zeros() };
    (is_signed || value >= 0)
        && bits.is_none_or(|it| u64::from(magnitude_bits) + u64::from(is_signed) <= it.length)
}

/// The values that ratified readers take in a mapping. Merely too wide for the size is fine.
fn readable((bits, is_signed): Container) -> IntegerRange {
    match is_signed && bits.is_none_or(|it| it.length > 64) {
        true => IntegerRange::new(Integer::MIN, Integer::MAX),
        false => capacity(None, is_signed),
    }
}

fn out_of_range(member: Node, (bits, is_signed): Container) -> Finding {
    let sign = if is_signed { "a signed" } else { "an unsigned" };
    let size = bits.map(|it| format!(" of {}", counted(it.length, "bit"))).unwrap_or_default();
    let message =
        format!("{} has a value that {sign} enumeration{size} cannot hold", member.subject());
    let finding = Finding::new(&MEMBER_OUT_OF_RANGE, message);
    match bits.filter(|it| it.length <= 64).map(|it| capacity(Some(it.length), is_signed)) {
        Some(IntegerRange { lower, upper }) => {
            finding.help(format!("its values go from {lower} to {upper}"))
        }
        None => finding,
    }
}

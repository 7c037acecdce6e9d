//! Attributes that carry what one dialect cannot say, so that converting back restores it.

use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, rules};
use ctf2_model::limits::MAX_JSON_DEPTH;
use ctf2_model::proposal::{self, Field, UserAttrs};
use ctf2_model::{
    Attributes, CustomClockOrigin, DisplayBase, Encoding, Environment, Map, Mappings, Value,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::proposal::example_templates;
pub use crate::resolved::Substitute;

rules! {
    /// A conversion to or from the proposal leaves out something that no attribute can carry.
    ///
    /// That is the attributes of an alias that the result does not have, because it is unused or
    /// each use is spelled out, and those of a part that the ratified class does not have, such as
    /// a byte of a UUID. Decoding needs none of them.
    pub(crate) LOST_IN_CONVERSION = warning("lost-in-conversion", "CTF2-SPEC-2.0 §5.5")
        .reported_by("upgrade")
        .example(
            example_templates::AFTER_TRACE_CLASS,
            r#"{"fragment": "field-type-alias", "name": "note",«
    "user-attrs": {"example.org": "free text"},|»
    "field-type": {"field-type": "textsequence", "length": ["count"]}}"#,
        );
}

/// The warning, still with no place, that an alias takes its attributes with it.
pub fn lost_alias_attributes(name: &str) -> Finding {
    let message = format!(
        "the attributes of the alias {} are left out: the result has no such alias",
        quoted(name)
    );
    Finding::new(&LOST_IN_CONVERSION, message)
        .help("to keep them, move them to the type that it names")
}

/// This toolkit's namespace, in both dialects.
const NAMESPACE: &str = ctf2_model::namespaces::TOOLKIT;

/// The namespace in which the proposal keeps names and display bases (examples 6 and 7).
const STANDARD_NAMESPACE: &str = "diamon.org/ctf/ns/std";

/// The value of this toolkit's namespace in one dialect.
pub trait Notes: Default + PartialEq + Serialize + DeserializeOwned {
    /// Where a foreign value of the namespace waits while the notes have its place.
    fn displaced(&mut self) -> &mut Option<Value>;

    /// Takes the notes out of `attributes`. A value of another shape is the user's, and stays.
    fn take(attributes: &mut Attributes) -> Self {
        let Some(mut notes) = Self::peek(attributes) else { return Self::default() };
        match notes.displaced().take() {
            Some(value) => attributes.insert(NAMESPACE, value),
            None => attributes.remove(NAMESPACE),
        };
        notes
    }

    /// The notes in `attributes`, if it has any.
    fn peek(attributes: &Attributes) -> Option<Self> {
        attributes.get(NAMESPACE).filter(|value| value.as_json().starts_with("{\""))?.parse().ok()
    }

    /// Adds the notes to `attributes`, unless there is nothing to say.
    fn put(mut self, mut attributes: Attributes) -> Attributes {
        if self != Self::default() || Self::peek(&attributes).is_some() {
            *self.displaced() = attributes.get(NAMESPACE).cloned();
            attributes.insert(NAMESPACE, json(&self));
        }
        attributes
    }
}

macro_rules! notes {
    ($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct $name {
            $($(#[$field_meta])* #[serde(skip_serializing_if = "is_default")] pub $field: $type,)+
            /// The value that the user had in the namespace.
            #[serde(skip_serializing_if = "is_default")]
            pub displaced: Option<Value>,
        }

        impl Notes for $name {
            fn displaced(&mut self) -> &mut Option<Value> {
                &mut self.displaced
            }
        }
    };
}

notes! {
    /// What a proposal file keeps of the ratified form. Most keys are the ratified properties.
    RatifiedNotes {
        /// The class that a field type stands in for.
        #[serde(rename = "type")]
        class: Option<StandIn>,
        /// The media type of a BLOB.
        media_type: Option<String>,
        /// The encoding of a string.
        encoding: Encoding,
        /// The flags of a bit map.
        flags: Mappings,
        /// The labels that exist only to name the choices of variants.
        added_labels: Vec<String>,
        /// The name of an option whose choice has to bear a label's name.
        name: Option<String>,
        /// The option or the clock class had no name.
        unnamed: bool,
        /// The `uid` of a class, unless that is its UUID.
        uid: Option<String>,
        /// The trace class had no `uid`, which its UUID would otherwise become.
        no_uid: bool,
        /// The description of a clock class.
        description: Option<String>,
        /// The origin of a clock class, unless that is the Unix epoch.
        origin: Option<CustomClockOrigin>,
        /// The accuracy of a clock class.
        accuracy: Option<u64>,
        /// The environment of the trace class.
        environment: Environment,
        /// The default clock of a data stream class that no field updates.
        default_clock_class_id: Option<String>,
        /// The attributes of the preamble.
        preamble_attributes: Attributes,
        /// A value of the standard namespace that cannot share its object with ours.
        standard: Option<Value>,
    }
}

/// The ratified classes that the proposal lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StandIn {
    /// A fixed-length bit map.
    BitMap,
    /// A BLOB.
    Blob,
    /// A boolean that selects, since only an enumeration can.
    Boolean,
    /// An optional.
    Optional,
    /// A string that is not UTF-8.
    String,
}

notes! {
    /// What a ratified file keeps of the proposal.
    ProposalNotes {
        /// The field type that a class stands in for, or the reason for a structure.
        field_type: Option<Substitute>,
        /// The unions of which this class is the kept field, from the outermost in.
        unions: Vec<UnionNote>,
    }
}

/// A union less the type of its kept field.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct UnionNote {
    /// The name of the kept field.
    pub name: String,
    /// Its place among the others.
    #[serde(skip_serializing_if = "is_default")]
    pub index: usize,
    /// The fields that are not kept, with no alias and no default byte order in them.
    pub other_fields: Vec<Field>,
    /// The attributes of the union.
    #[serde(skip_serializing_if = "is_default")]
    pub user_attrs: UserAttrs,
    /// The attributes of the kept field.
    #[serde(skip_serializing_if = "is_default")]
    pub field_user_attrs: UserAttrs,
}

/// Whether some of `values` passes the limit on depth, if so many levels of JSON lie `around` it.
pub(crate) fn nests_too_deeply(values: &Map<Value>, around: impl FnOnce() -> usize) -> bool {
    /// The field types around a value take fewer levels than the limit leaves beyond this.
    const SHALLOW: usize = 64;
    let deepest = values.iter().map(|(_, value)| value.depth()).max().unwrap_or(0);
    deepest > SHALLOW && around() + deepest > MAX_JSON_DEPTH
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn json(value: &impl Serialize) -> Value {
    Value::new(value).expect("notes have only strings for keys")
}

/// The proposal's standard user attributes.
#[derive(Debug, Default)]
pub struct Standard {
    /// `name`.
    pub name: Option<String>,
    /// `ns`.
    pub namespace: Option<String>,
    /// `base`.
    pub base: DisplayBase,
}

/// Which of the standard attributes are properties of an object in the ratified form.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// A fragment, which has a name and a namespace.
    Class,
    /// An integer, which has a display base.
    Integer,
}

impl Standard {
    /// Takes those that `subject` has out of `attributes`, and restores what they had displaced.
    pub(crate) fn take(
        attributes: &mut UserAttrs,
        subject: Subject,
        notes: &RatifiedNotes,
    ) -> Self {
        fn take<T>(
            entries: &mut Map<Value>,
            key: &str,
            read: fn(&Value) -> Option<T>,
        ) -> Option<T> {
            read(entries.get(key)?).inspect(|_| drop(entries.remove(key)))
        }
        let mut entries = standard_entries(attributes).unwrap_or_default();
        let (mut standard, count) = (Self::default(), entries.len());
        if subject == Subject::Class {
            standard.name = take(&mut entries, "name", |it| it.parse().ok());
            standard.namespace = take(&mut entries, "ns", |it| it.parse().ok());
        } else {
            standard.base = take(&mut entries, "base", display_base).unwrap_or_default();
        }
        match &notes.standard {
            Some(value) => attributes.insert(STANDARD_NAMESPACE, value.clone()),
            None if entries.len() == count => None,
            None if entries.is_empty() => attributes.remove(STANDARD_NAMESPACE),
            None => attributes.insert(STANDARD_NAMESPACE, json(&entries)),
        };
        standard
    }

    /// Adds these and `notes` to `attributes`.
    pub fn put(
        self,
        subject: Subject,
        mut attributes: Attributes,
        mut notes: RatifiedNotes,
    ) -> UserAttrs {
        let base = (self.base != DisplayBase::Decimal).then(|| json(&self.base));
        let ours = [
            ("name", self.name.map(|it| json(&it))),
            ("ns", self.namespace.map(|it| json(&it))),
            ("base", base),
        ];
        let reserved = if subject == Subject::Class { &ours[..2] } else { &ours[2..] };
        let can_share = |theirs: &Map<Value>| {
            !theirs.is_empty() && reserved.iter().all(|(key, _)| theirs.get(key).is_none())
        };
        let theirs = standard_entries(&attributes).filter(can_share);
        if theirs.is_none() {
            notes.standard = attributes.get(STANDARD_NAMESPACE).cloned();
        }
        let ours = ours.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        let entries: Map<Value> = ours.chain(theirs.unwrap_or_default()).collect();
        match entries.is_empty() {
            true => attributes.remove(STANDARD_NAMESPACE),
            false => attributes.insert(STANDARD_NAMESPACE, json(&entries)),
        };
        notes.put(attributes)
    }
}

fn standard_entries(attributes: &Attributes) -> Option<Map<Value>> {
    attributes.get(STANDARD_NAMESPACE)?.parse().ok()
}

fn display_base(value: &Value) -> Option<DisplayBase> {
    let radix = value.parse::<proposal::Integer>().ok()?.to_i128()?;
    DisplayBase::try_from(u64::try_from(radix).ok()?).ok()
}

//! The properties and values that fit somewhere in a fragment, as the published schemas have them.

use std::sync::LazyLock;

use ctf2_model::{Role, Scope, schema};
use serde_json::Value;

use super::Spelling;
use crate::Dialect;
use crate::json::{Kind, Node};

static RATIFIED: LazyLock<Value> = LazyLock::new(|| parsed(&schema::fragment()));
static PROPOSAL: LazyLock<Value> = LazyLock::new(|| parsed(&schema::proposal()));

/// Larger numbers of a list, such as that of the alignments, are of no use as suggestions.
const LARGEST_OFFERED: u64 = 128;

fn parsed(schema: &str) -> Value {
    serde_json::from_str(schema).expect("a published schema is JSON")
}

/// All the schemas that apply to one value.
pub(super) struct Vocabulary {
    root: &'static Value,
    schemas: Vec<&'static Value>,
}

impl Vocabulary {
    /// That of the last of `lineage`, which leads inward from a fragment.
    pub(super) fn at(dialect: Dialect, lineage: &[Node]) -> Self {
        let (root, fragment) = match dialect {
            Dialect::Proposal => (&*PROPOSAL, &PROPOSAL["items"]),
            _ => (&*RATIFIED, &*RATIFIED),
        };
        let mut vocabulary = Self { root, schemas: Vec::new() };
        for (depth, &node) in lineage.iter().enumerate() {
            let inner = |outer: &'static Value| match node.key() {
                Some(key) => &outer["properties"][&*key],
                None => &outer["items"],
            };
            let outer = std::mem::take(&mut vocabulary.schemas);
            for schema in outer.into_iter().map(inner).chain((depth == 0).then_some(fragment)) {
                vocabulary.add(schema, node);
            }
        }
        vocabulary
    }

    fn add(&mut self, schema: &'static Value, node: Node) {
        if !schema.is_object() || self.schemas.iter().any(|&it| std::ptr::eq(it, schema)) {
            return;
        }
        self.schemas.push(schema);
        let root = self.root;
        let referred = schema["$ref"].as_str().and_then(|it| root.pointer(&it[1..]));
        let branch = schema.get("if").map(|it| if holds(it, node) { "then" } else { "else" });
        let parts = ["allOf", "anyOf"].into_iter().flat_map(|key| elements(&schema[key]));
        for part in parts.chain(referred).chain(branch.map(|key| &schema[key])) {
            self.add(part, node);
        }
    }

    /// The properties that `object` lacks.
    pub(super) fn properties(&self, object: Node, spelling: Spelling) -> Vec<(String, String)> {
        let lists = self.schemas.iter().filter_map(|it| it["properties"].as_object());
        let absent = lists.flatten().filter(|(key, _)| object.get(key).is_none());
        let terms = absent.filter_map(|(key, it)| Some((spelling.spell(key), description(it)?)));
        terms.collect()
    }

    /// The values that are listed as possible.
    pub(super) fn values(&self, spelling: Spelling) -> Vec<(String, String)> {
        const BOOLEANS: &[Value] = &[Value::Bool(true), Value::Bool(false)];
        let listed = self.schemas.iter().flat_map(|it| {
            let booleans = if it["type"] == "boolean" { BOOLEANS } else { &[] };
            elements(&it["enum"]).iter().chain(it.get("const")).chain(booleans)
        });
        let is_excluded =
            |value| self.schemas.iter().any(|it| elements(&it["not"]["enum"]).contains(value));
        let general = self.schemas.iter().find_map(|it| description(it)).unwrap_or_default();
        let terms = listed.filter(|&value| !is_excluded(value)).filter_map(|value| match value {
            Value::String(word) => {
                Some((spelling.spell(word), self.meaning(word).unwrap_or_else(|| general.clone())))
            }
            _ if spelling == Spelling::Escaped || value.as_u64() > Some(LARGEST_OFFERED) => None,
            _ => Some((value.to_string(), general.clone())),
        });
        terms.collect()
    }

    fn meaning(&self, word: &str) -> Option<String> {
        let keyword = Role::from_name(word).map(Role::description);
        let keyword = keyword.or_else(|| Scope::from_name(word).map(Scope::description));
        description(&self.root["$defs"][word]).or(keyword.map(str::to_owned))
    }
}

/// Whether `node` is an object of the kind that `condition` asks for. No other condition matters.
fn holds(condition: &Value, node: Node) -> bool {
    let is_as_asked = |key: &str| {
        let kind = condition["properties"][key]["const"].as_str();
        kind.is_some() && node.get(key).and_then(Node::as_str).as_deref() == kind
    };
    condition["type"] == "object"
        && node.kind() == Kind::Object
        && elements(&condition["required"]).iter().filter_map(Value::as_str).all(is_as_asked)
}

fn elements(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn description(schema: &Value) -> Option<String> {
    schema["description"].as_str().map(str::to_owned)
}

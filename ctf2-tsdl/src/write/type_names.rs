//! Decides which types are declared at the top, and what they are called.

use ctf2_model::{ByteOrder, DisplayBase};
use foldhash::HashSet;

use super::names::{Suffixes, identifier, unescaped};
use super::types::{Integer, Layout, Type, TypeId, Types};
use crate::conventions::{byte_order_name, default_alignment};

pub(super) struct TypeNames {
    /// The trace's byte order, which types need not repeat.
    pub(super) byte_order: ByteOrder,
    /// The name of each declared type, such as `uint8_t` or `struct point`, indexed by type ID.
    names: Vec<Option<String>>,
}

impl TypeNames {
    /// Names every number, and each enumeration or structure that would be printed twice.
    pub(super) fn new(types: &Types, roots: impl Iterator<Item = TypeId>) -> Self {
        let uses = uses(types, roots);
        let byte_order = commonest_byte_order(types, &uses);
        // Babeltrace refuses a field with the name of a type.
        let fields = types.entries.iter().flat_map(|entry| entry.it.fields());
        let mut taken: HashSet<String> = fields.map(|(name, _)| name.to_string()).collect();
        let mut suffixes = Suffixes::default();
        let names = types.entries.iter().enumerate().map(|(index, entry)| {
            let hint = || bare_name(&entry.hint);
            let (stem, ending) = match &*entry.it {
                Type::Integer(integer) => (integer_stem(integer, byte_order), "_t"),
                Type::Float(it) => {
                    (format!("float{}{}", it.size, layout_suffix(*it, byte_order)), "_t")
                }
                _ if !is_declared(types, TypeId(index), uses[index]) => return None,
                Type::Enum { .. } => (format!("enum {}", hint()), ""),
                _ => (format!("struct {}", hint()), ""),
            };
            let name = suffixes.first_free(&stem, |it| !taken.contains(&format!("{it}{ending}")));
            taken.insert(name.clone() + ending);
            Some(name + ending)
        });
        Self { byte_order, names: names.collect() }
    }

    pub(super) fn get(&self, id: TypeId) -> Option<&str> {
        self.names[id.0].as_deref()
    }

    /// The named types, each after those that it holds.
    pub(super) fn declared(&self) -> impl Iterator<Item = (TypeId, &str)> {
        (0..self.names.len()).map(TypeId).filter_map(|id| Some((id, self.get(id)?)))
    }
}

/// An identifier from `hint`, less the `struct ` or `enum ` that an alias from TSDL may start with.
fn bare_name(hint: &str) -> String {
    let bare = hint.strip_prefix("struct ").or(hint.strip_prefix("enum "));
    identifier(bare.unwrap_or(unescaped(hint)))
}

fn is_declared(types: &Types, id: TypeId, uses: usize) -> bool {
    let entry = &types.entries[id.0];
    let can_be_named = match &*entry.it {
        Type::Enum { .. } => true,
        // Keep escaped fields inline: Babeltrace strips an underscore on each copy of a named type.
        Type::Struct { fields, .. } => entry.is_closed && !entry.has_escape && !fields.is_empty(),
        _ => false,
    };
    can_be_named && uses > 1
}

/// How often each type occurs in the text.
fn uses(types: &Types, roots: impl Iterator<Item = TypeId>) -> Vec<usize> {
    let mut uses = vec![0; types.entries.len()];
    roots.for_each(|root| uses[root.0] += 1);
    for id in (0..uses.len()).rev().map(TypeId) {
        let printed = if is_declared(types, id, uses[id.0]) { 1 } else { uses[id.0] };
        types.get(id).children().for_each(|child| uses[child.0] += printed);
    }
    uses
}

fn commonest_byte_order(types: &Types, uses: &[usize]) -> ByteOrder {
    let count = |order| -> usize {
        let has_order = |it: &Type| it.layout().is_some_and(|it| it.byte_order == Some(order));
        let entries = types.entries.iter().zip(uses);
        entries.filter(|(entry, _)| has_order(&entry.it)).map(|(_, uses)| uses).sum()
    };
    if count(ByteOrder::BigEndian) > count(ByteOrder::LittleEndian) {
        ByteOrder::BigEndian
    } else {
        ByteOrder::LittleEndian
    }
}

fn integer_stem(integer: &Integer, native: ByteOrder) -> String {
    if integer.layout.byte_order.is_none() {
        return if integer.is_character { "utf8" } else { "byte" }.to_owned();
    }
    let sign = if integer.is_signed { "" } else { "u" };
    let base = match integer.base {
        DisplayBase::Binary => "_bin",
        DisplayBase::Octal => "_oct",
        DisplayBase::Decimal => "",
        DisplayBase::Hexadecimal => "_hex",
    };
    let clock = integer.clock.as_ref().map(|it| format!("_clock_{it}")).unwrap_or_default();
    let layout = layout_suffix(integer.layout, native);
    format!("{sign}int{}{layout}{base}{clock}", integer.layout.size)
}

/// The part of a type name that shows an unusual byte order or alignment, such as `_be_align32`.
fn layout_suffix(layout: Layout, native: ByteOrder) -> String {
    let mut suffix = String::new();
    if let Some(order) = layout.byte_order.filter(|&order| order != native) {
        suffix += &format!("_{}", byte_order_name(order));
    }
    if layout.alignment != default_alignment(layout.size) {
        suffix += &format!("_align{}", layout.alignment);
    }
    suffix
}

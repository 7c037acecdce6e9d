//! The columns of one named field: its values, and beside them their labels.

use arrow_array::ArrayRef;
use arrow_schema::{ArrowError, Field};
use ctf2::data::Fields;
use ctf2::resolved::Class;

use super::column::{Column, Filling};
use super::names::Names;

#[derive(Clone)]
pub(super) struct Member {
    pub(super) name: String,
    pub(super) values: Column,
    /// The name and the column of the labels, if the field has any.
    labels: Option<(String, Column)>,
}

impl Member {
    pub(super) fn new(name: &str, class: &Class) -> Self {
        let labels = Column::for_labels(class).map(|column| (String::new(), column));
        Self { name: name.into(), values: Column::for_values(class), labels }
    }

    /// The members of a struct. The fields choose their names before the labels do.
    pub(super) fn all(members: impl Iterator<Item = Self>) -> Vec<Self> {
        let (mut members, mut names) = (Vec::from_iter(members), Names::default());
        members.iter_mut().for_each(|it| it.name = names.claim(&it.name));
        members.iter_mut().for_each(|it| it.name_labels(&mut names));
        members
    }

    pub(super) fn name_labels(&mut self, names: &mut Names) {
        if let Some((name, column)) = &mut self.labels {
            let suffix = if column.has_several_labels() { "labels" } else { "label" };
            *name = names.claim(&format!("{}_{suffix}", self.name));
        }
    }

    /// A member that takes the fields of both, if there can be one.
    pub(super) fn widened(&self, other: &Self) -> Option<Self> {
        let labels = match (&self.labels, &other.labels) {
            (Some((name, own)), Some((_, other))) => Some((name.clone(), own.widened(other)?)),
            (own, other) => own.clone().or_else(|| other.clone()),
        };
        let values = self.values.widened(&other.values).filter(|_| self.name == other.name)?;
        Some(Self { name: self.name.clone(), values, labels })
    }

    #[inline]
    pub(super) fn push(&mut self, fields: &mut Fields, class: &Class, filling: &mut Filling) {
        if let Some((_, labels)) = &mut self.labels {
            labels.push(&mut fields.clone(), class, filling);
        }
        self.values.push(fields, class, filling);
    }

    pub(super) fn push_null(&mut self, filling: &mut Filling) {
        self.columns().for_each(|column| column.push_null(filling));
    }

    pub(super) fn schema(&self) -> impl Iterator<Item = Field> {
        let labels = self.labels.iter().map(|(name, column)| column.schema(name));
        std::iter::once(self.values.schema(&self.name)).chain(labels)
    }

    pub(super) fn take(&mut self) -> impl Iterator<Item = Result<ArrayRef, ArrowError>> {
        self.columns().map(Column::take)
    }

    fn columns(&mut self) -> impl Iterator<Item = &mut Column> {
        std::iter::once(&mut self.values).chain(self.labels.as_mut().map(|it| &mut it.1))
    }
}

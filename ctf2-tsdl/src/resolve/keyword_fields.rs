//! Fields that are named by keywords (§4.2.1).

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::Finding;
use foldhash::HashSet;

use super::Resolver;
use super::declarations::KEYWORD_AS_NAME;
use crate::syntax::edits::Mend;
use crate::syntax::tree::Name;
use crate::types::{FieldsId, TypeId};

pub(super) struct KeywordField<'a> {
    pub(super) name: Name<'a>,
    pub(super) ty: TypeId,
    /// The structure that holds it. An option of a variant has none.
    pub(super) structure: Option<FieldsId>,
}

impl Resolver<'_, '_> {
    pub(super) fn report_keyword_fields(&self) {
        if self.keyword_fields.is_empty() {
            return;
        }
        let types = &self.out.types;
        let steps = types.references().iter().flat_map(|it| it.path.text.split('.'));
        let in_paths: HashSet<_> = steps.map(|it| it.trim_start_matches('_')).collect();
        for KeywordField { name: Name { text, span }, ty, structure } in &self.keyword_fields {
            let escaped = format!("_{text}");
            // Paths, labels and aliases spell a name as it is declared, so they would change too.
            let stands_alone = structure.is_some_and(|it| types[it].table.get(&escaped).is_none())
                && !text.starts_with('_')
                && !in_paths.contains(&**text)
                && types.name(*ty).is_none_or(|it| it.span != *span);
            self.reporter.report(
                Finding::new(&KEYWORD_AS_NAME, format!("the field name `{text}` is a keyword"))
                    .at(*span)
                    .label("Babeltrace refuses this")
                    .help(format!("write `{escaped}`: readers drop the underscore"))
                    .replace(if stands_alone { Safe } else { Unsafe }, escaped),
            );
        }
    }
}

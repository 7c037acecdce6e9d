//! Field class aliases.

use std::sync::Arc;

use ctf2_diagnostics::Applicability::Unsafe;
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{At, Finding, Site, rules};
use ctf2_model::FieldClassAlias;

use super::field_classes::Context;
use super::references::Wanted;
use super::reporter::Expense;
use super::{Lost, Validator};
use crate::example_templates;
use crate::json::fixes::{in_ratified, wrap_in_object};
use crate::resolved::{Class, Name};
use crate::sites::Edge;

rules! {
    /// A field class is given by a name that no earlier alias has.
    ///
    /// Nothing is predefined, not even `uint8_t`, and an alias comes before all its uses.
    pub(crate) UNKNOWN_ALIAS = error("unknown-alias", "CTF2-SPEC-2.0 §5.5")
        .example(example_templates::PAYLOAD, r#"{"name": "speed", "field-class": "«u8_t|u8»"}"#);

    /// Two aliases have the same name.
    ///
    /// An alias cannot be defined again, not even in the same way.
    DUPLICATE_ALIAS = error("duplicate-alias", "CTF2-SPEC-2.0 §5.5").example(
        example_templates::BEFORE_STREAM,
        r#"␞{"type": "field-class-alias", "name": "text", "field-class": {"type": "null-terminated-string"}}
␞{"type": "field-class-alias", "name": "«text|path»", "field-class": {"type": "null-terminated-string"}}"#,
    );
}

/// The finding that an alias is defined twice.
pub(crate) fn duplicate_alias(name: &str, [first, again]: [At; 2]) -> Finding {
    let message = format!("the alias {} is defined twice", quoted(name));
    let finding = Finding::new(&DUPLICATE_ALIAS, message).at(again);
    finding.related(first, "first defined here").help("rename or remove one of them")
}

impl Validator {
    pub(super) fn alias(&mut self, alias: &FieldClassAlias, site: Site) {
        self.check_extensions(&alias.extensions, site);
        let class_site = self.reporter.sites.add(site, Edge::FieldClass);
        let context = Context { depth: 1, defined_alias: Some(&alias.name) };
        let mut class = self.resolve(&alias.field_class, class_site, context);
        self.check_alias_name(&alias.name, &class, site);
        let name = Name::from(alias.name.as_str());
        if let Some(own) = Arc::get_mut(&mut class) {
            own.alias = Some(name.clone());
        }
        match self.aliases.get(&name) {
            _ if self.reporter.is_broken(&name) => {}
            Some(&(first, _)) => {
                let places = [first, site].map(|site| site.property("name"));
                self.report(duplicate_alias(&name, places));
                // We cannot tell which definition a use means, so mark the alias broken to avoid
                // follow-up errors.
                self.aliases.insert(name, (first, Class::broken(class_site)));
            }
            None => {
                if !self.references.is_empty() {
                    let named = self.reporter.sites.pointer(site).then("name");
                    self.references.defined(Wanted::Alias(alias.name.clone()), named);
                }
                self.aliases.insert(name, (site, class));
            }
        }
    }

    pub(crate) fn has_alias(&self, name: &str) -> bool {
        self.aliases.contains_key(name)
    }

    /// The class that a use of an alias stands for.
    pub(super) fn use_alias(&mut self, name: &str, site: Site, context: Context) -> Arc<Class> {
        match self.aliases.get(name) {
            // Only scopes expand aliases, so a use inside another alias spends no budget yet.
            Some((_, class)) if context.defined_alias.is_some() => return class.clone(),
            Some((_, class)) => {
                let (added, texts) = (class.facts.full_weight() - 1, class.facts.text_weight);
                self.reporter.spend(Expense::LongTexts, texts as usize, site);
                if self.reporter.spend(Expense::Aliases, added as usize, site) {
                    return class.clone();
                }
            }
            None if self.reporter.is_broken(name) || self.reporter.has_lost(Lost::Alias) => {}
            None => self.unknown_alias(name, site, context),
        }
        Class::broken(site)
    }

    fn unknown_alias(&mut self, name: &str, site: Site, context: Context) {
        if context.defined_alias == Some(name) {
            let message = format!("the alias {} is used in its own definition", quoted(name));
            let finding = Finding::new(&UNKNOWN_ALIAS, message).at(site);
            self.report(finding.help("CTF has no recursive types"));
            return;
        }
        self.references.dangling(Wanted::Alias(name.to_owned()), &mut self.reporter, |reporter| {
            let finding =
                Finding::new(&UNKNOWN_ALIAS, format!("no earlier alias is named {}", quoted(name)))
                    .at(site)
                    .label("unknown alias")
                    .help("nothing is predefined: define it in an earlier fragment");
            let names = self.aliases.keys().map(|name| &**name);
            match ctf2_model::FieldClass::TYPE_NAMES.contains(&name) {
                true => finding
                    .help(format!(r#"a string names an alias; write `{{"type": "{name}"}}`"#))
                    .fix_with(Unsafe, in_ratified(wrap_in_object("type"))),
                false if !reporter.findings.wants_suggestions() => finding,
                false => finding.suggest(name, names),
            }
        });
    }
}

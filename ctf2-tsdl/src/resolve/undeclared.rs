//! Type names that are not declared where they are used, and the likely reasons.

use ctf2_diagnostics::Applicability::{Safe, Unsafe};
use ctf2_diagnostics::wording::quoted;
use ctf2_diagnostics::{Finding, Span, rules};

use super::Resolver;
use super::names::Declared;
use crate::example_templates;
use crate::syntax::edits::{Mend, move_up, statement_insertion};
use crate::syntax::tree::Name;

rules! {
    /// A type name has not been declared where it is used.
    ///
    /// TSDL has no built-in names, not even `int`. A name is known from its declaration to the end
    /// of the block, structure or variant that holds it.
    UNDECLARED_TYPE = error("undeclared-type", "CTF 1.8.3 §7.3.1").example(example_templates::FIELDS, "«uint8|u8» speed;");
}

impl Resolver<'_, '_> {
    pub(super) fn report_unknown_types(&self) {
        for (name, uses) in self.names.unknown.entries() {
            if self.is_doubtful(&name.text) {
                continue;
            }
            let label = match uses.count {
                1 => "not declared".to_owned(),
                count => format!("the first of {count} uses"),
            };
            let message = format!("the type {} is not declared", quoted(&name.text));
            let finding = Finding::new(&UNDECLARED_TYPE, message).at(name.span).label(label);
            self.reporter.report(self.explain(name, uses.top_level, finding));
        }
    }

    /// Adds the likeliest reason why `name` is unknown in the top-level statement `user`.
    fn explain(&self, name: &Name, user: Span, finding: Finding) -> Finding {
        let declared = &self.names.declared;
        if let Some((other, declaration)) = declared.get(&name.text) {
            let finding = finding.related(other.span, "declared here");
            return out_of_scope(name, user, declaration, finding);
        }
        let last_word = name.text.rsplit(' ').next().unwrap_or_default();
        let spellings =
            ["", "struct ", "enum ", "variant "].map(|keyword| format!("{keyword}{last_word}"));
        let words: Vec<_> = name.text.splitn(3, ' ').collect();
        if let [ty, field, _] = words[..]
            && declared.get(ty).is_some()
            && field != "*"
        {
            let help = format!("is a `;` missing after {}?", quoted(field));
            return finding.help(help).respell(Unsafe, field, &format!("{field};"));
        }
        if let Some((other, _)) = spellings.iter().find_map(|spelling| declared.get(spelling)) {
            let help = format!("did you mean {}?", quoted(&other.text));
            return finding
                .related(other.span, "declared here")
                .help(help)
                .replace(Unsafe, &*other.text);
        }
        match c_definition(&name.text) {
            Some(ty) => {
                let alias = format!("typealias {ty} := {};", name.text);
                // Only a byte has one alignment. With no `trace`, another file may have the type.
                let is_certain = name.text.ends_with("int8_t") && self.out.trace.is_some();
                finding
                    .help(format!("TSDL has no built-in types: declare it first, as in `{alias}`"))
                    .fix_with(if is_certain { Safe } else { Unsafe }, move |text, _| {
                        Some(statement_insertion(text, user, &alias))
                    })
            }
            None if matches!(&*name.text, "char *" | "const char *") => finding
                .help("write `string` for text that ends with a NUL byte")
                .rewrite(Unsafe, |old| {
                    Some(if old.ends_with(" *") { "string " } else { "string" }.to_owned())
                }),
            None if matches!(last_word, "integer" | "floating_point") => {
                finding.help(format!("give its attributes in braces: `{last_word} {{ … }}`"))
            }
            None if !self.reporter.wants_suggestions() => finding,
            None if matches!(words[..], ["struct" | "enum" | "variant", _]) => finding
                .help("declare it above, with its body in braces")
                .suggest(&name.text, declared.names()),
            None => finding
                .help("declare it above, with `typealias` or `typedef`")
                .suggest(&name.text, declared.names().chain(["string"])),
        }
    }
}

/// Says why `declaration` does not reach `name`, in the top-level statement `user`.
fn out_of_scope(name: &Name, user: Span, declaration: &Declared, finding: Finding) -> Finding {
    let &Declared { body, statement, top_level, .. } = declaration;
    let help = if body.range().contains(&name.span.range().start) {
        return finding.help("a type cannot hold itself");
    } else if body.start > name.span.start {
        "it is declared later, at {line}: move that declaration above this use"
    } else {
        "the declaration at {line} holds only inside its own braces: move it to the top level"
    };
    // A declaration that leaves its braces may hide another, or lose the fields that it names.
    let applicability = if statement == Some(top_level) { Safe } else { Unsafe };
    let below = user.min(top_level);
    finding.help(help).fix_with(applicability, move |text, _| move_up(text, statement?, below))
}

/// The usual TSDL definition of the C type `name`, to suggest when it is not declared.
fn c_definition(name: &str) -> Option<String> {
    let (size, is_signed) = match name {
        "float" => return Some("floating_point { exp_dig = 8; mant_dig = 24; }".to_owned()),
        "double" => return Some("floating_point { exp_dig = 11; mant_dig = 53; }".to_owned()),
        "char" => return Some("integer { size = 8; encoding = UTF8; }".to_owned()),
        "unsigned char" | "bool" | "_Bool" => (8, false),
        "short" => (16, true),
        "unsigned short" => (16, false),
        "int" => (32, true),
        "unsigned" | "unsigned int" => (32, false),
        "long" | "long long" => (64, true),
        "unsigned long" | "unsigned long long" => (64, false),
        _ => {
            let digits =
                name.strip_prefix('u').unwrap_or(name).strip_prefix("int")?.strip_suffix("_t")?;
            let size = digits.parse().ok().filter(|size: &u8| size.is_power_of_two() && *size >= 8);
            (size?, !name.starts_with('u'))
        }
    };
    Some(format!("integer {{ size = {size}; signed = {is_signed}; }}"))
}

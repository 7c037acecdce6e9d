//! TSDL without its `env` blocks.

use std::ops::Range;

use ctf2_diagnostics::Findings;
use ctf2_model::EnvironmentValue;

use crate::conventions::is_lttng;
use crate::reporter::Reporter;
use crate::syntax::parser::{Parser, braces};
use crate::syntax::tree::{Block, BlockKind, Statement, Value, ValueKind};

/// Valid TSDL less its environment. Readers take it from there that LTTng's clock counts from the
/// Unix epoch, so that clock is made to say so itself.
pub fn without_environment(text: &str) -> String {
    let block = |statement| match statement {
        Statement::Block(block) if matches!(block.kind, BlockKind::Env | BlockKind::Clock) => {
            Some(block)
        }
        _ => None,
    };
    let blocks: Option<Vec<_>> = Reporter::lend(&mut Findings::default(), |reporter| {
        Parser::new(text, &braces::repair(text, reporter), reporter).filter_map(block).collect()
    });
    let blocks = blocks.unwrap_or_default();
    let tracer = blocks.iter().find_map(|it| word(it, "tracer_name"));
    let is_lttng = is_lttng(tracer.map(|it| EnvironmentValue::String(it.into())).as_ref());
    let (mut kept, mut from) = (String::new(), 0);
    for block in &blocks {
        let (range, replacement) = match block.kind {
            BlockKind::Env => removal(text, block.span.range()),
            _ if is_lttng && word(block, "name") == Some("monotonic") => {
                let brace = block.span.range().end - 1;
                let stated = attribute(block, "absolute").map(|it| (it.span.range(), "true"));
                stated.unwrap_or((brace..brace, "\tabsolute = true;\n"))
            }
            _ => continue,
        };
        kept.extend([&text[from..range.start], replacement]);
        from = range.end;
    }
    kept + &text[from..]
}

/// If a comment comes before the semicolon of the block, an empty one must stay for that to end.
fn removal(text: &str, block: Range<usize>) -> (Range<usize>, &'static str) {
    match text[block.end..].trim_start().strip_prefix(';') {
        Some(rest) => (block.start..text.len() - rest.len(), ""),
        None => (block, "env {}"),
    }
}

fn attribute<'b, 'a>(block: &'b Block<'a>, name: &str) -> Option<&'b Value<'a>> {
    block.body.iter().find_map(|statement| match statement {
        Statement::Attribute(key, value) if key.text == name => Some(value),
        _ => None,
    })
}

fn word<'b>(block: &'b Block, name: &str) -> Option<&'b str> {
    match &attribute(block, name)?.kind {
        ValueKind::String(text) | ValueKind::Path(text) => Some(text),
        _ => None,
    }
}

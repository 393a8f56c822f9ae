//! Sequential statements in VHDL.

use super::expression::{Reader, zeros};
use crate::ir::{Expression, Kind, Statement};
use crate::page::Page;

/// Writes `statements` one level in.
pub fn body(page: &mut Page, reader: Reader, statements: &[Statement]) {
    page.depth += 1;
    if statements.is_empty() {
        page.line("null;");
    }
    for statement in statements {
        match statement {
            Statement::Assign { target, value } => page.line(&assignment(reader, target, value)),
            Statement::If { .. } => conditional(page, reader, statement),
            Statement::Case { selector, arms } => choice(page, reader, selector, arms),
        }
    }
    page.depth -= 1;
}

pub fn assignment(reader: Reader, target: &Expression, value: &Expression) -> String {
    let becomes = if reader.variable.is_some() { ":=" } else { "<=" };
    let value = match value.kind {
        Kind::Constant { value: 0, name: None } => zeros(value.width).to_owned(),
        _ => reader.value(value),
    };
    format!("{} {becomes} {value};", reader.value(target))
}

fn conditional(page: &mut Page, reader: Reader, statement: &Statement) {
    let (mut rest, mut keyword) = (std::slice::from_ref(statement), "if");
    while let [Statement::If { condition, then, otherwise }] = rest {
        page.line(&format!("{keyword} {} then", reader.condition(condition)));
        body(page, reader, then);
        (rest, keyword) = (otherwise, "elsif");
    }
    if !rest.is_empty() {
        page.line("else");
        body(page, reader, rest);
    }
    page.line("end if;");
}

/// VHDL-93 must know the bounds of what a `case` looks at, and a net's are the only ones it sees.
pub fn needs_subtype(selector: &Expression) -> bool {
    selector.width > 1 && !matches!(selector.kind, Kind::Net { .. })
}

fn choice(
    page: &mut Page,
    reader: Reader,
    selector: &Expression,
    arms: &[(Option<Expression>, Vec<Statement>)],
) {
    let selector = match needs_subtype(selector) {
        true => {
            format!("{}'({})", reader.spelling.selectors[&selector.width], reader.value(selector))
        }
        false => reader.typed(selector),
    };
    page.line(&format!("case {selector} is"));
    page.depth += 1;
    for (position, (label, statements)) in arms.iter().enumerate() {
        page.unbroken(&match label {
            Some(label) if position + 1 < arms.len() => format!("when {} =>", reader.value(label)),
            Some(Expression { kind: Kind::Constant { name: Some(name), .. }, .. }) => {
                format!("when others => -- {name}")
            }
            _ => "when others =>".to_owned(),
        });
        body(page, reader, statements);
    }
    page.depth -= 1;
    page.line("end case;");
}

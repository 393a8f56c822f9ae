//! Expressions in Verilog.
//!
//! Verilog widens an operation to its widest operand or target. Here those all have one width, and
//! widening is a concatenation, whose parts keep their own. So every result wraps where Rust's does.

use crate::ir::{Expression, Kind, Net, Operator, Reduction};
use crate::names::is_verilog_keyword;

/// A top's port keeps its name even if that is a keyword, as an escaped identifier.
pub fn identifier(name: &str) -> String {
    if is_verilog_keyword(name) { format!("\\{name} ") } else { name.to_owned() }
}

pub fn literal(width: usize, value: u128) -> String {
    match (width, value) {
        (1, _) => format!("1'b{value}"),
        (_, ..10) => format!("{width}'d{value}"),
        _ => format!("{width}'h{value:x}"),
    }
}

pub fn text(expression: &Expression, nets: &[Net]) -> String {
    let width = expression.width;
    let operand = |inner: &Expression| match inner.kind {
        Kind::Binary(..) | Kind::Reduce(..) => format!("({})", text(inner, nets)),
        _ => text(inner, nets),
    };
    match &expression.kind {
        Kind::Constant { name: Some(name), .. } => name.clone(),
        Kind::Constant { value, .. } => literal(width, *value),
        Kind::Net { net, low } => {
            let name = identifier(&nets[*net].name);
            match width {
                _ if width == nets[*net].width => name,
                1 => format!("{name}[{low}]"),
                _ => format!("{name}[{}:{low}]", low + width - 1),
            }
        }
        Kind::Not(inner) => format!("{}{}", if width == 1 { '!' } else { '~' }, operand(inner)),
        Kind::Reduce(reduction, inner) => {
            let symbol = match reduction {
                Reduction::All => '&',
                Reduction::Any => '|',
                Reduction::Parity => '^',
            };
            match inner.kind {
                Kind::Not(_) => format!("{symbol}({})", text(inner, nets)),
                _ => format!("{symbol}{}", operand(inner)),
            }
        }
        Kind::Binary(operator, left, right) => {
            let chains = matches!(left.kind, Kind::Binary(inner, ..) if inner == *operator);
            let left =
                if chains && !operator.compares() { text(left, nets) } else { operand(left) };
            format!("{left} {} {}", symbol(*operator, width), operand(right))
        }
        Kind::Concatenation(parts) => {
            let parts: Vec<_> = parts.iter().map(|part| text(part, nets)).collect();
            format!("{{{}}}", parts.join(", "))
        }
    }
}

fn symbol(operator: Operator, width: usize) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::And if width == 1 => "&&",
        Operator::And => "&",
        Operator::Or if width == 1 => "||",
        Operator::Or => "|",
        Operator::Xor => "^",
        Operator::ShiftLeft => "<<",
        Operator::ShiftRight => ">>",
        Operator::Equal => "==",
        Operator::NotEqual => "!=",
        Operator::Less => "<",
        Operator::LessOrEqual => "<=",
        Operator::Greater => ">",
        Operator::GreaterOrEqual => ">=",
    }
}

//! The paths in RustHDL's syntax tree, which are source text with `$` for `.` and `::`.

use crate::Fault;

/// The variables of the loops around a statement, outermost first.
pub type Loops = Vec<(String, u128)>;

pub enum Step {
    Field(String),
    Index(u128),
}

/// RustHDL drops `self.` and `&mut` itself, unless a line break falls inside them.
pub fn clean(text: &str) -> String {
    let text: String = text.split_whitespace().collect();
    let text = text.trim_start_matches("&mut");
    text.strip_prefix("self$").unwrap_or(text).replace('.', "$")
}

pub fn loop_value(name: &str, loops: &Loops) -> Option<u128> {
    loops.iter().rev().find(|(variable, _)| variable == name).map(|(_, value)| *value)
}

/// An integer or Boolean literal as Rust writes it.
pub fn literal(text: &str) -> Option<u128> {
    if let Ok(flag) = text.parse::<bool>() {
        return Some(flag.into());
    }
    let text = text.split(['u', 'i']).next()?.replace('_', "");
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        Some(("0b", digits)) => (digits, 2),
        _ => (text.as_str(), 10),
    };
    u128::from_str_radix(digits, radix).ok()
}

/// Splits a path, and works out its indices.
pub fn steps(text: &str, loops: &Loops) -> Result<Vec<Step>, Fault> {
    let text = clean(text);
    let mut steps = Vec::new();
    for (position, piece) in text.split(['[', ']']).enumerate() {
        if position % 2 == 0 {
            let fields = piece.split('$').filter(|field| !field.is_empty());
            // A block in a socket has a method for each of its fields.
            steps.extend(fields.map(|field| Step::Field(field.trim_end_matches("()").to_owned())));
        } else if piece.contains("val()") {
            return Err(Fault::Unsupported(format!("indexing by a signal (`{text}`)")));
        } else {
            steps.push(Step::Index(index(piece, loops)?));
        }
    }
    Ok(steps)
}

fn index(text: &str, loops: &Loops) -> Result<u128, Fault> {
    let unsupported = || Fault::Unsupported(format!("the index `{text}`"));
    if let Some(at) = last_outside(text, "+-").or_else(|| last_outside(text, "*/%")) {
        let (left, right) = (index(&text[..at], loops)?, index(&text[at + 1..], loops)?);
        let result = match &text[at..=at] {
            "+" => left.checked_add(right),
            "-" => left.checked_sub(right),
            "*" => left.checked_mul(right),
            "/" => left.checked_div(right),
            _ => left.checked_rem(right),
        };
        result.ok_or_else(unsupported)
    } else if let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        index(inner, loops)
    } else if text.chars().all(|c| c.is_alphanumeric() || "_$".contains(c)) {
        let value = loop_value(text, loops).or_else(|| literal(text));
        value.ok_or_else(|| Fault::UndefinedName(text.replace('$', ".")))
    } else {
        Err(unsupported())
    }
}

/// Where the last of `operators` stands outside all parentheses.
fn last_outside(text: &str, operators: &str) -> Option<usize> {
    let mut depth = 0;
    let found = text.char_indices().rev().find(|&(_, letter)| {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        depth == 0 && operators.contains(letter)
    });
    found.map(|(at, _)| at)
}

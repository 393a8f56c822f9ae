//! Expressions in VHDL.
//!
//! One bit is a `std_logic` and more are a `std_logic_vector`. Arithmetic goes through `unsigned`,
//! whose sums keep the width of their operands, and so wrap where Rust's do.

use crate::ir::{Expression, Kind, Net, NetId, Operator, Reduction};

use super::names::Spelling;

/// The bits that every tool's `natural` holds.
const NATURAL_BITS: usize = 31;

pub fn subtype(width: usize) -> String {
    match width {
        1 => "std_logic".to_owned(),
        _ => format!("std_logic_vector({} downto 0)", width - 1),
    }
}

pub fn literal(width: usize, value: u128) -> String {
    match width {
        1 => format!("'{value}'"),
        _ if width > 4 && width.is_multiple_of(4) => format!("x\"{value:00$x}\"", width / 4),
        _ => format!("\"{value:0width$b}\""),
    }
}

pub fn zeros(width: usize) -> &'static str {
    if width == 1 { "'0'" } else { "(others => '0')" }
}

/// The `width` bits from `low` up of something that has `whole` bits.
pub fn slice(name: &str, whole: usize, low: usize, width: usize) -> String {
    match width {
        _ if width == whole => name.to_owned(),
        1 => format!("{name}({low})"),
        _ => format!("{name}({} downto {low})", low + width - 1),
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub nets: &'a [Net],
    pub spelling: &'a Spelling,
    /// A net that a variable stands in for.
    pub variable: Option<(NetId, &'a str)>,
}

impl Reader<'_> {
    /// As a `std_logic` or a `std_logic_vector`, in a place that settles the type.
    pub fn value(self, expression: &Expression) -> String {
        let width = expression.width;
        match &expression.kind {
            Kind::Constant { name: Some(name), .. } => self.spelling.constants[name].clone(),
            Kind::Constant { value, .. } => literal(width, *value),
            Kind::Net { net, low } => {
                let variable = self.variable.filter(|(replaced, _)| replaced == net);
                let name = variable.map_or(&*self.spelling.nets[*net], |(_, name)| name);
                slice(name, self.nets[*net].width, *low, width)
            }
            Kind::Not(inner) if matches!(inner.kind, Kind::Not(_)) => {
                format!("not ({})", self.value(inner))
            }
            Kind::Not(inner) => format!("not {}", self.operand(inner)),
            Kind::Reduce(reduction, inner) => {
                let word = match reduction {
                    Reduction::All => "and",
                    Reduction::Any => "or",
                    Reduction::Parity => "xor",
                };
                format!("{word}_reduce({})", self.value(inner))
            }
            Kind::Binary(operator, ..) if operator.compares() => {
                format!("to_std_logic({})", self.condition(expression))
            }
            Kind::Binary(operator, left, right) => match gate(expression) {
                Some(word) => {
                    let chains = gate(left) == Some(word);
                    let left = if chains { self.value(left) } else { self.operand(left) };
                    format!("{left} {word} {}", self.operand(right))
                }
                None if width == 1 => {
                    let stays = format!("to_std_logic({} = 0)", self.number(right));
                    debug_assert!(matches!(operator, Operator::ShiftLeft | Operator::ShiftRight));
                    format!("({} and {stays})", self.operand(left))
                }
                None => format!("std_logic_vector({})", self.number(expression)),
            },
            Kind::Concatenation(parts) => {
                parts.iter().map(|part| self.operand(part)).collect::<Vec<_>>().join(" & ")
            }
        }
    }

    fn operand(self, expression: &Expression) -> String {
        let is_loose = matches!(expression.kind, Kind::Concatenation(_));
        let text = self.value(expression);
        if is_loose || gate(expression).is_some() { format!("({text})") } else { text }
    }

    /// As [`value`](Self::value), in a place that leaves the type open.
    pub fn typed(self, expression: &Expression) -> String {
        let mark = if expression.width == 1 { "std_logic" } else { "std_logic_vector" };
        let text = self.value(expression);
        if is_typed(expression) { text } else { format!("{mark}'({text})") }
    }

    /// As [`typed`](Self::typed), and safe beside any operator.
    fn primary(self, expression: &Expression) -> String {
        match expression.kind {
            _ if !is_typed(expression) => self.typed(expression),
            Kind::Not(_) => format!("({})", self.value(expression)),
            _ => self.operand(expression),
        }
    }

    /// As an `unsigned` of the same width.
    fn number(self, expression: &Expression) -> String {
        let width = expression.width;
        match &expression.kind {
            _ if width == 1 => format!("unsigned'(0 => {})", self.value(expression)),
            Kind::Constant { value, name: None } => {
                format!("unsigned'({})", literal(width, *value))
            }
            Kind::Binary(Operator::ShiftLeft, left, right) => {
                format!("shift_left({}, {})", self.number(left), self.natural(right))
            }
            Kind::Binary(Operator::ShiftRight, left, right) => {
                format!("shift_right({}, {})", self.number(left), self.natural(right))
            }
            Kind::Binary(Operator::Multiply, left, right) => {
                format!("resize({} * {}, {width})", self.term(left), self.term(right))
            }
            Kind::Binary(operator @ (Operator::Add | Operator::Subtract), left, right) => {
                let sign = if *operator == Operator::Add { '+' } else { '-' };
                format!("{} {sign} {}", self.number(left), self.second_term(right))
            }
            Kind::Concatenation(parts) if parts[0].value() == Some(0) => {
                let rest = Expression::concatenation(parts[1..].iter().cloned());
                format!("resize({}, {width})", self.number(&rest))
            }
            _ => format!("unsigned({})", self.typed(expression)),
        }
    }

    fn term(self, expression: &Expression) -> String {
        let is_sum =
            matches!(expression.kind, Kind::Binary(Operator::Add | Operator::Subtract, ..));
        let text = self.number(expression);
        if is_sum { format!("({text})") } else { text }
    }

    /// The first operand has given the width, so a literal can be a plain number.
    fn second_term(self, expression: &Expression) -> String {
        match expression.kind {
            Kind::Constant { value, name: None } if value >> NATURAL_BITS == 0 => value.to_string(),
            _ => self.term(expression),
        }
    }

    /// As an address or the distance of a shift.
    pub fn natural(self, expression: &Expression) -> String {
        let function = if expression.width > NATURAL_BITS { "to_distance" } else { "to_integer" };
        format!("{function}({})", self.number(expression))
    }

    /// One bit as a `boolean`.
    pub fn condition(self, expression: &Expression) -> String {
        let clause = |inner: &Expression| match gate(inner) {
            Some(_) => format!("({})", self.condition(inner)),
            None => self.condition(inner),
        };
        match (&expression.kind, gate(expression)) {
            (Kind::Binary(_, left, right), Some(word)) => {
                let left =
                    if gate(left) == Some(word) { self.condition(left) } else { clause(left) };
                format!("{left} {word} {}", clause(right))
            }
            (Kind::Binary(operator, left, right), _) if operator.compares() => {
                self.comparison(*operator, left, right)
            }
            (Kind::Not(inner), _) if matches!(inner.kind, Kind::Binary(..)) => {
                format!("not ({})", self.condition(inner))
            }
            (Kind::Not(inner), _) => format!("{} = '0'", self.primary(inner)),
            _ => format!("{} = '1'", self.primary(expression)),
        }
    }

    fn comparison(self, operator: Operator, left: &Expression, right: &Expression) -> String {
        let symbol = match operator {
            Operator::Equal => "=",
            Operator::NotEqual => "/=",
            Operator::Less => "<",
            Operator::LessOrEqual => "<=",
            Operator::Greater => ">",
            _ => ">=",
        };
        let is_computed = |side: &Expression| {
            side.width > 1 && matches!(side.kind, Kind::Binary(..)) && gate(side).is_none()
        };
        let is_equality = matches!(operator, Operator::Equal | Operator::NotEqual);
        if is_equality && !is_computed(left) && !is_computed(right) {
            format!("{} {symbol} {}", self.primary(left), self.operand(right))
        } else {
            format!("{} {symbol} {}", self.number(left), self.second_term(right))
        }
    }
}

/// The logical operator at the root. Arithmetic on one bit is logic too.
fn gate(expression: &Expression) -> Option<&'static str> {
    let Kind::Binary(operator, ..) = expression.kind else { return None };
    match (operator, expression.width) {
        (Operator::And, _) | (Operator::Multiply, 1) => Some("and"),
        (Operator::Or, _) => Some("or"),
        (Operator::Xor, _) | (Operator::Add | Operator::Subtract, 1) => Some("xor"),
        _ => None,
    }
}

/// Whether its text has only one possible type. Literals and concatenations have several.
fn is_typed(expression: &Expression) -> bool {
    match &expression.kind {
        Kind::Constant { name: None, .. } | Kind::Concatenation(_) => false,
        Kind::Not(inner) => is_typed(inner),
        Kind::Binary(_, left, right) if gate(expression).is_some() => {
            is_typed(left) || is_typed(right)
        }
        _ => true,
    }
}

/// Whether it is one bit of logic over a comparison, and so reads best as a condition.
pub fn is_test(expression: &Expression) -> bool {
    match &expression.kind {
        Kind::Not(inner) => is_test(inner),
        Kind::Binary(_, left, right) if gate(expression).is_some() => {
            is_test(left) || is_test(right)
        }
        Kind::Binary(operator, ..) => operator.compares(),
        _ => false,
    }
}

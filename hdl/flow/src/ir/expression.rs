//! Expressions with exact widths. The constructors fold whatever is known at export time.

use super::NetId;

/// An unsigned vector. No operator widens or narrows: slices and concatenations do that.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub width: usize,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Constant {
        value: u128,
        name: Option<String>,
    },
    /// The bits of a net from `low` up.
    Net {
        net: NetId,
        low: usize,
    },
    Not(Box<Expression>),
    Reduce(Reduction, Box<Expression>),
    /// The operands are equally wide, except in a shift.
    Binary(Operator, Box<Expression>, Box<Expression>),
    /// The most significant part comes first.
    Concatenation(Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reduction {
    All,
    Any,
    Parity,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Operator {
    pub fn compares(self) -> bool {
        use Operator::*;
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }

    /// The result modulo 2^128.
    pub fn apply(self, left: u128, right: u128) -> u128 {
        let distance = u32::try_from(right).unwrap_or(u32::MAX);
        match self {
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::ShiftLeft => left.unbounded_shl(distance),
            Self::ShiftRight => left.unbounded_shr(distance),
            Self::Equal => (left == right).into(),
            Self::NotEqual => (left != right).into(),
            Self::Less => (left < right).into(),
            Self::LessOrEqual => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::GreaterOrEqual => (left >= right).into(),
        }
    }
}

/// The widest result that can be folded.
const FOLDED_BITS: usize = u128::BITS as usize;

fn ones(width: usize) -> u128 {
    !u128::MAX.unbounded_shl(width as u32)
}

impl Expression {
    pub fn constant(width: usize, value: u128) -> Self {
        Self { width, kind: Kind::Constant { value: value & ones(width), name: None } }
    }

    /// A constant that is just wide enough.
    pub fn number(value: u128) -> Self {
        Self::constant(value.max(1).ilog2() as usize + 1, value)
    }

    pub fn net(net: NetId, width: usize) -> Self {
        Self { width, kind: Kind::Net { net, low: 0 } }
    }

    pub fn value(&self) -> Option<u128> {
        match self.kind {
            Kind::Constant { value, .. } => Some(value),
            _ => None,
        }
    }

    /// Whether it is a constant, a net or a slice of a net.
    pub fn is_plain(&self) -> bool {
        matches!(self.kind, Kind::Constant { .. } | Kind::Net { .. })
    }

    pub fn inverted(self) -> Self {
        let width = self.width;
        match self.kind {
            Kind::Constant { value, .. } if width <= FOLDED_BITS => Self::constant(width, !value),
            Kind::Not(inner) => *inner,
            _ => Self { width, kind: Kind::Not(Box::new(self)) },
        }
    }

    pub fn reduced(self, reduction: Reduction) -> Self {
        let result = match (self.value(), reduction) {
            _ if self.width == 1 => return self,
            (None, _) => return Self { width: 1, kind: Kind::Reduce(reduction, Box::new(self)) },
            (Some(value), Reduction::All) => value.count_ones() as usize == self.width,
            (Some(value), Reduction::Any) => value != 0,
            (Some(value), Reduction::Parity) => value.count_ones() % 2 == 1,
        };
        Self::constant(1, result.into())
    }

    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        use Operator::*;
        let width = if operator.compares() { 1 } else { left.width };
        let full = (left.width <= FOLDED_BITS).then(|| ones(left.width));
        match (operator, left.value(), right.value()) {
            (_, Some(a), Some(b)) if full.is_some() => Self::constant(width, operator.apply(a, b)),
            (And | ShiftLeft | ShiftRight, Some(0), _) | (And, _, Some(0)) => {
                Self::constant(width, 0)
            }
            (Add | Subtract | Or | Xor, _, Some(0)) => left,
            (Add | Or | Xor, Some(0), _) => right,
            (And, _, Some(b)) if Some(b) == full => left,
            (And, Some(a), _) if Some(a) == full => right,
            (Or, _, Some(b)) if Some(b) == full => right,
            (Or, Some(a), _) if Some(a) == full => left,
            _ => match Self::foregone(operator, &left, &right) {
                Some(result) => Self::constant(1, result),
                None => Self { width, kind: Kind::Binary(operator, left.into(), right.into()) },
            },
        }
    }

    /// The result of a comparison such as `x >= 0`, which linters warn of.
    fn foregone(operator: Operator, left: &Self, right: &Self) -> Option<u128> {
        let ((least, most), (low, high)) = (left.bounds()?, right.bounds()?);
        let extremes = (operator.apply(least, high), operator.apply(most, low));
        let decided = match operator {
            Operator::Equal | Operator::NotEqual => most < low || high < least,
            _ => operator.compares() && extremes.0 == extremes.1,
        };
        decided.then_some(extremes.0)
    }

    fn bounds(&self) -> Option<(u128, u128)> {
        match &self.kind {
            Kind::Constant { value, .. } => Some((*value, *value)),
            _ if self.width > FOLDED_BITS => None,
            Kind::Concatenation(parts) if parts[0].value() == Some(0) => {
                Some((0, ones(self.width - parts[0].width)))
            }
            _ => Some((0, ones(self.width))),
        }
    }

    /// Joins `parts`, the most significant first. Some of them may have no bits.
    pub fn concatenation(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut joined: Vec<Self> = Vec::new();
        for part in parts.into_iter().flat_map(Self::into_parts).filter(|part| part.width > 0) {
            match joined.last_mut().and_then(|upper| Some((upper.merged(&part)?, upper))) {
                Some((merged, upper)) => *upper = merged,
                None => joined.push(part),
            }
        }
        match joined.len() {
            0 => Self::constant(0, 0),
            1 => joined.remove(0),
            _ => Self {
                width: joined.iter().map(|part| part.width).sum(),
                kind: Kind::Concatenation(joined),
            },
        }
    }

    /// The parts of a concatenation, or else the whole.
    pub fn into_parts(self) -> Vec<Self> {
        match self.kind {
            Kind::Concatenation(parts) => parts,
            _ => vec![self],
        }
    }

    fn merged(&self, lower: &Self) -> Option<Self> {
        let width = self.width + lower.width;
        match (&self.kind, &lower.kind) {
            (Kind::Constant { value: high, .. }, Kind::Constant { value: low, .. })
                if width <= FOLDED_BITS || *high == 0 =>
            {
                Some(Self::constant(width, high.unbounded_shl(lower.width as u32) | low))
            }
            (Kind::Net { net: upper, low: start }, Kind::Net { net, low })
                if upper == net && *start == low + lower.width =>
            {
                Some(Self { width, kind: lower.kind.clone() })
            }
            _ => None,
        }
    }

    /// With zeros above, to at least `width` bits.
    pub fn widened(self, width: usize) -> Self {
        Self::concatenation([Self::constant(width.saturating_sub(self.width), 0), self])
    }

    /// The `width` bits from `low` up, with zeros past the top; nothing if that takes a new net.
    pub fn slice(&self, low: usize, width: usize) -> Option<Self> {
        use Operator::*;
        let inside = self.width.saturating_sub(low).min(width);
        if inside == 0 {
            return Some(Self::constant(width, 0));
        }
        let cut = |operand: &Self| operand.slice(low, inside);
        let bits = match &self.kind {
            _ if inside == self.width => self.clone(),
            Kind::Constant { value, .. } => Self::constant(inside, value.unbounded_shr(low as u32)),
            Kind::Net { net, low: start } => {
                Self { width: inside, kind: Kind::Net { net: *net, low: start + low } }
            }
            Kind::Not(inner) => cut(inner)?.inverted(),
            Kind::Binary(operator @ (And | Or | Xor), left, right) => {
                Self::binary(*operator, cut(left)?, cut(right)?)
            }
            Kind::Binary(operator @ (Add | Subtract), left, right) if low == 0 => {
                Self::binary(*operator, cut(left)?, cut(right)?)
            }
            Kind::Concatenation(parts) => {
                let mut top = self.width;
                let pieces = parts.iter().map(|part| {
                    let bottom = top - part.width;
                    let (from, to) = (low.max(bottom), top.min(low + inside));
                    top = bottom;
                    part.slice(from - bottom, to.saturating_sub(from))
                });
                Self::concatenation(pieces.collect::<Option<Vec<_>>>()?)
            }
            _ => return None,
        };
        Some(bits.widened(width))
    }

    /// Visits every constant and net in it.
    pub fn for_each_operand(&self, visit: &mut impl FnMut(&Self)) {
        self.map_operands(&mut |operand| {
            visit(operand);
            operand.clone()
        });
    }

    /// A copy with every constant and net replaced.
    pub fn map_operands(&self, replace: &mut impl FnMut(&Self) -> Self) -> Self {
        let mut map = |inner: &Self| inner.map_operands(replace);
        let kind = match &self.kind {
            Kind::Constant { .. } | Kind::Net { .. } => return replace(self),
            Kind::Not(inner) => Kind::Not(map(inner).into()),
            Kind::Reduce(reduction, inner) => Kind::Reduce(*reduction, map(inner).into()),
            Kind::Binary(operator, left, right) => {
                Kind::Binary(*operator, map(left).into(), map(right).into())
            }
            Kind::Concatenation(parts) => Kind::Concatenation(parts.iter().map(map).collect()),
        };
        Self { width: self.width, kind }
    }
}

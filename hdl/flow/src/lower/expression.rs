//! Gives each expression in the syntax tree the width that it has in Rust.

use std::ops::Range;

use rust_hdl::core::ast::{VerilogExpression, VerilogLiteral, VerilogOp, VerilogOpUnary};

use super::path;
use super::scope::SignalId;
use super::trace::Trace;
use crate::Fault;
use crate::ir::{Expression, Kind, Operator, Reduction};

/// The width of RustHDL's literals, which shows when one is shifted or inverted.
const LITERAL_BITS: usize = 64;

pub enum Value {
    /// A Rust integer, which takes the width of whatever it meets.
    Integer(u128),
    Vector(Expression),
    /// Not read yet, since perhaps only one field is wanted.
    Bundle(Range<SignalId>),
}

fn unsupported<T>(what: &str) -> Result<T, Fault> {
    Err(Fault::Unsupported(what.to_owned()))
}

impl Trace {
    pub fn value(&mut self, expression: &VerilogExpression) -> Result<Value, Fault> {
        let vector = match expression {
            VerilogExpression::Signal(text) => return self.name(text),
            VerilogExpression::Literal(text) => return literal(text),
            VerilogExpression::Paren(inner) => return self.value(inner),
            VerilogExpression::Binary(left, operator, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                return self.binary(translate(operator), left, right);
            }
            VerilogExpression::Unary(operator, inner) => return self.unary(operator, inner),
            VerilogExpression::Cast(inner, width) => {
                let inner = self.vector(inner)?;
                self.slice(&inner, 0, *width)
            }
            VerilogExpression::Index(whole, position) => return self.select(whole, position, 1),
            VerilogExpression::Slice(whole, width, low) => return self.select(whole, low, *width),
            VerilogExpression::IndexReplace(whole, position, bit) => {
                let (whole, bit) = (self.vector(whole)?, self.vector(bit)?);
                let position = self.position(position)?;
                self.replace_bit(whole, position, bit)?
            }
            VerilogExpression::Signed(_) | VerilogExpression::Unsigned(_) => {
                return unsupported("signed arithmetic");
            }
        };
        Ok(Value::Vector(vector))
    }

    pub fn vector(&mut self, expression: &VerilogExpression) -> Result<Expression, Fault> {
        let value = self.value(expression)?;
        as_vector(value)
    }

    /// `value` at the width of the signal that it is assigned to.
    pub fn fitted(&mut self, value: Value, target: SignalId) -> Result<Expression, Fault> {
        let (value, signal) = (as_vector(value)?, &self.scope.signals[target]);
        // Only `index()` and `to_bits()` widen, and the tree does not show where they stood.
        if value.width < signal.width && !value.is_plain() {
            let name = &signal.source;
            return unsupported(&format!("widening an expression without `bit_cast` (`{name}`)"));
        }
        Ok(self.slice(&value, 0, signal.width))
    }

    fn name(&mut self, text: &str) -> Result<Value, Fault> {
        if let Some(value) = path::loop_value(text, &self.loops) {
            return Ok(Value::Integer(value));
        }
        match self.scope.state(text)? {
            Some(state) => Ok(Value::Vector(state)),
            None => self.leaves(self.scope.place(text, &self.loops)?),
        }
    }

    fn leaves(&mut self, leaves: Range<SignalId>) -> Result<Value, Fault> {
        match leaves.len() {
            1 => self.read(leaves.start).map(Value::Vector),
            _ => Ok(Value::Bundle(leaves)),
        }
    }

    /// The leaves of the field that RustHDL gives as a range of a bundle's bits.
    pub fn field(
        &mut self,
        bundle: Range<SignalId>,
        offset: &VerilogExpression,
        width: usize,
    ) -> Result<Range<SignalId>, Fault> {
        let offset = self.vector(offset)?.value().map(|offset| offset as usize);
        let leaf_at = |bit: usize| {
            (bundle.start..=bundle.end).find(|&end| {
                let below = &self.scope.signals[bundle.start..end];
                below.iter().map(|leaf| leaf.width).sum::<usize>() == bit
            })
        };
        let field = offset.and_then(|offset| Some(leaf_at(offset)?..leaf_at(offset + width)?));
        field.map_or_else(|| unsupported("a slice across a bundle's fields"), Ok)
    }

    fn slice(&mut self, whole: &Expression, low: usize, width: usize) -> Expression {
        whole.slice(low, width).unwrap_or_else(|| {
            let net = self.hoist(whole);
            self.slice(&net, low, width)
        })
    }

    fn select(
        &mut self,
        whole: &VerilogExpression,
        low: &VerilogExpression,
        width: usize,
    ) -> Result<Value, Fault> {
        let whole = match self.value(whole)? {
            Value::Bundle(bundle) => {
                let field = self.field(bundle, low, width)?;
                return self.leaves(field);
            }
            whole => as_vector(whole)?,
        };
        // A shift brings in zeros as Rust does, where a part-select past the top would give X.
        let low = self.position(low)?;
        Ok(Value::Vector(match low.value() {
            Some(low) => self.slice(&whole, low.min(whole.width as u128) as usize, width),
            None => self.slice(&Expression::binary(Operator::ShiftRight, whole, low), 0, width),
        }))
    }

    fn replace_bit(
        &mut self,
        whole: Expression,
        position: Expression,
        bit: Expression,
    ) -> Result<Expression, Fault> {
        let width = whole.width;
        match position.value() {
            Some(at) if at >= width as u128 => {
                unsupported(&format!("replacing bit {at} of {width} bits"))
            }
            Some(at) => {
                let at = at as usize;
                let above = self.slice(&whole, at + 1, width - at - 1);
                Ok(Expression::concatenation([above, bit, self.slice(&whole, 0, at)]))
            }
            None => {
                let place = |bit: Expression| {
                    Expression::binary(Operator::ShiftLeft, bit.widened(width), position.clone())
                };
                let others = place(Expression::number(1)).inverted();
                let kept = Expression::binary(Operator::And, whole, others);
                Ok(Expression::binary(Operator::Or, kept, place(bit)))
            }
        }
    }

    /// A bit position, which is a `usize` and so does not wrap at the width of its operands.
    ///
    /// The tree omits `index()`, but parentheses tell `(a + 1).index()` from `a.index() + 1`.
    fn position(&mut self, expression: &VerilogExpression) -> Result<Expression, Fault> {
        let VerilogExpression::Binary(left, operator, right) = expression else {
            return self.vector(expression);
        };
        let (left, right) = (self.position_operand(left)?, self.position_operand(right)?);
        let operator = translate(operator);
        let widest = left.width.max(right.width);
        let width = match (operator, left.value(), right.value()) {
            (_, Some(left), Some(right)) => {
                return Ok(Expression::number(operator.apply(left, right)));
            }
            (Operator::Add, ..) => widest + 1,
            (Operator::Multiply, ..) => left.width + right.width,
            (Operator::ShiftLeft, ..) => LITERAL_BITS.max(widest),
            _ => widest,
        };
        Ok(Expression::binary(operator, left.widened(width), right.widened(width)))
    }

    fn position_operand(&mut self, operand: &VerilogExpression) -> Result<Expression, Fault> {
        let VerilogExpression::Paren(inner) = operand else { return self.position(operand) };
        let (exact, wrapped) = (self.position(inner)?, self.vector(inner)?);
        let is_product = matches!(**inner, VerilogExpression::Binary(_, VerilogOp::Mul, _));
        let agree = exact.value().is_some() && exact.value() == wrapped.value();
        let borrows = matches!(exact.kind, Kind::Binary(Operator::Subtract, ..));
        if is_product || agree || (exact == wrapped && !borrows) {
            return Ok(exact);
        }
        unsupported("a bit position with inner parentheses that may wrap (use a local signal)")
    }

    fn unary(&mut self, of: &VerilogOpUnary, inner: &VerilogExpression) -> Result<Value, Fault> {
        Ok(Value::Vector(match (of, self.value(inner)?) {
            (VerilogOpUnary::Neg, _) => return unsupported("signed arithmetic"),
            (VerilogOpUnary::Not, Value::Integer(value)) => {
                return Ok(Value::Integer(value ^ u128::from(u64::MAX)));
            }
            (VerilogOpUnary::All, Value::Integer(_)) => return unsupported("`all` of an integer"),
            (VerilogOpUnary::Not, inner) => as_vector(inner)?.inverted(),
            (VerilogOpUnary::All, inner) => as_vector(inner)?.reduced(Reduction::All),
            (VerilogOpUnary::Any, inner) => as_vector(inner)?.reduced(Reduction::Any),
            (VerilogOpUnary::Xor, inner) => as_vector(inner)?.reduced(Reduction::Parity),
        }))
    }

    fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Result<Value, Fault> {
        let shifts = matches!(operator, Operator::ShiftLeft | Operator::ShiftRight);
        Ok(Value::Vector(match (left, right) {
            (Value::Integer(left), Value::Integer(right)) if !operator.compares() => {
                return Ok(Value::Integer(operator.apply(left, right)));
            }
            (Value::Bundle(left), Value::Bundle(right)) => self.compare(operator, left, right)?,
            (Value::Integer(left), right) if shifts => {
                self.shift(operator, Expression::constant(LITERAL_BITS, left), as_vector(right)?)
            }
            (left, right) if shifts => self.shift(operator, as_vector(left)?, as_vector(right)?),
            (left, right) => {
                let (left, right) = (as_vector(left)?, as_vector(right)?);
                let width = match operator {
                    Operator::Multiply => left.width + right.width,
                    _ => left.width.max(right.width),
                };
                Expression::binary(operator, left.widened(width), right.widened(width))
            }
        }))
    }

    fn shift(&mut self, operator: Operator, whole: Expression, by: Expression) -> Expression {
        let width = whole.width;
        match by.value().map(|by| by.min(width as u128) as usize) {
            None => Expression::binary(operator, whole, by),
            Some(by) if operator == Operator::ShiftRight => self.slice(&whole, by, width),
            Some(by) => {
                let kept = self.slice(&whole, 0, width - by);
                Expression::concatenation([kept, Expression::constant(by, 0)])
            }
        }
    }

    fn compare(
        &mut self,
        operator: Operator,
        left: Range<SignalId>,
        right: Range<SignalId>,
    ) -> Result<Expression, Fault> {
        let (join, start) = match operator {
            Operator::Equal => (Operator::And, 1),
            Operator::NotEqual => (Operator::Or, 0),
            _ => return unsupported("an operator on bundles other than `==` and `!=`"),
        };
        let fields = self.read_all(left)?.into_iter().zip(self.read_all(right)?);
        Ok(fields.fold(Expression::number(start), |result, (left, right)| {
            Expression::binary(join, result, Expression::binary(operator, left, right))
        }))
    }
}

fn as_vector(value: Value) -> Result<Expression, Fault> {
    match value {
        Value::Integer(value) => Ok(Expression::number(value)),
        Value::Vector(vector) => Ok(vector),
        Value::Bundle(_) => unsupported("a bundle used as a number"),
    }
}

/// A literal shows its value only as text, such as `32'h1f`. Only a `bool` has one bit.
fn literal(literal: &VerilogLiteral) -> Result<Value, Fault> {
    let text = format!("{literal:x}");
    match text.split_once("'h").map(|(width, digits)| (width, u128::from_str_radix(digits, 16))) {
        Some(("1", Ok(value))) => Ok(Value::Vector(Expression::constant(1, value))),
        Some((_, Ok(value))) => Ok(Value::Integer(value)),
        _ => unsupported(&format!("the literal {text}")),
    }
}

fn translate(operator: &VerilogOp) -> Operator {
    match operator {
        VerilogOp::Add => Operator::Add,
        VerilogOp::Sub => Operator::Subtract,
        VerilogOp::Mul => Operator::Multiply,
        VerilogOp::LogicalAnd | VerilogOp::BitAnd => Operator::And,
        VerilogOp::LogicalOr | VerilogOp::BitOr => Operator::Or,
        VerilogOp::BitXor => Operator::Xor,
        VerilogOp::Shl => Operator::ShiftLeft,
        VerilogOp::Shr => Operator::ShiftRight,
        VerilogOp::Eq => Operator::Equal,
        VerilogOp::Ne => Operator::NotEqual,
        VerilogOp::Lt => Operator::Less,
        VerilogOp::Le => Operator::LessOrEqual,
        VerilogOp::Gt => Operator::Greater,
        VerilogOp::Ge => Operator::GreaterOrEqual,
    }
}

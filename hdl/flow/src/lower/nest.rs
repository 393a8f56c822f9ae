//! Puts chosen writes back inside the branches that the source has around them.

use super::trace::{Branch, Guard};
use crate::ir::{Expression, Statement};

/// An assignment, with the guards that are not yet built around it.
pub struct Guarded<'a> {
    pub guards: &'a [Guard],
    pub target: Expression,
    pub value: Expression,
}

/// `assignments` are in the source's order. `resolve` turns a branch's subject into nets.
pub fn nest(
    assignments: Vec<Guarded>,
    branches: &[Branch],
    resolve: &mut impl FnMut(&Expression) -> Expression,
) -> Vec<Statement> {
    let mut statements = Vec::new();
    let mut rest = assignments.into_iter().peekable();
    while let Some(first) = rest.next() {
        let Some(&Guard { branch, .. }) = first.guards.first() else {
            statements.push(Statement::Assign { target: first.target, value: first.value });
            continue;
        };
        let count = match &branches[branch] {
            Branch::If(_) => 2,
            Branch::Case(_, labels) => labels.len(),
        };
        let mut arms: Vec<_> = (0..count).map(|_| Vec::new()).collect();
        let is_inside = |next: &Guarded| next.guards.first().is_some_and(|g| g.branch == branch);
        for inner in [first].into_iter().chain(std::iter::from_fn(|| rest.next_if(is_inside))) {
            arms[inner.guards[0].arm].push(Guarded { guards: &inner.guards[1..], ..inner });
        }
        let subject = resolve(branches[branch].subject());
        let mut bodies: Vec<_> = arms.into_iter().map(|arm| nest(arm, branches, resolve)).collect();
        statements.push(match &branches[branch] {
            Branch::If(_) => conditional(subject, bodies.remove(0), bodies.remove(0)),
            Branch::Case(_, labels) => {
                choice(subject, labels.iter().cloned().zip(bodies).collect())
            }
        });
    }
    statements
}

fn conditional(
    condition: Expression,
    then: Vec<Statement>,
    otherwise: Vec<Statement>,
) -> Statement {
    if then.is_empty() {
        Statement::If { condition: condition.inverted(), then: otherwise, otherwise: then }
    } else {
        Statement::If { condition, then, otherwise }
    }
}

fn choice(selector: Expression, mut arms: Vec<(Option<Expression>, Vec<Statement>)>) -> Statement {
    if arms.last().is_some_and(|(_, body)| body.is_empty()) {
        arms.retain(|(_, body)| !body.is_empty());
        arms.push((None, Vec::new()));
    }
    Statement::Case { selector, arms }
}

/// Whether every path through `statements` passes an assignment.
pub fn always_assigns(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::Assign { .. } => true,
        Statement::If { then, otherwise, .. } => always_assigns(then) && always_assigns(otherwise),
        Statement::Case { arms, .. } => arms.iter().all(|(_, body)| always_assigns(body)),
    })
}

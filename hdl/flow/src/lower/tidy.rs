//! What makes a module pleasant to read and quiet under a linter.

use std::collections::BTreeMap;

use crate::ir::{Constant, Expression, Kind, Logic, Module, Role, for_each_read};

/// Turns `x = {x[7:3], y, x[1:0]}` into `x[2] = y`, if `x` is `assigned` already.
pub fn changed_bits(
    target: &Expression,
    value: Expression,
    assigned: bool,
) -> (Expression, Expression) {
    let mut parts = value.clone().into_parts();
    let (mut low, mut top) = (0, target.width);
    let stays = |part: &Expression, low| target.slice(low, part.width).as_ref() == Some(part);
    if assigned && parts.len() > 1 {
        if stays(&parts[0], top - parts[0].width) {
            top -= parts.remove(0).width;
        }
        if let Some(bottom) = parts.pop_if(|part| stays(part, 0)) {
            low = bottom.width;
        }
    }
    match target.slice(low, top - low) {
        Some(bits) if top > low => (bits, Expression::concatenation(parts)),
        _ => (target.clone(), value),
    }
}

/// Lists the constants that `module` names and the bits that it ignores.
///
/// `is_output` tells, for each instance, which connections it drives.
pub fn finish(module: &mut Module, sink: String, is_output: &[Vec<bool>]) {
    let mut constants = BTreeMap::new();
    let mut used: Vec<_> =
        module.nets.iter().map(|net| vec![net.role == Role::Output; net.width]).collect();
    let mut note = |expression: &Expression, driven| {
        expression.for_each_operand(&mut |operand| match &operand.kind {
            Kind::Constant { value, name: Some(name) } => {
                constants.insert(name.clone(), (operand.width, *value));
            }
            Kind::Net { net, low } if Some(*net) != driven => {
                used[*net][*low..][..operand.width].fill(true);
            }
            _ => {}
        });
    };
    for logic in &module.logic {
        match logic {
            Logic::Continuous(_, value) => note(value, None),
            Logic::Process(net, body) => for_each_read(body, &mut |read| note(read, Some(*net))),
        }
    }
    for process in &module.processes {
        note(&process.clock, None);
        for_each_read(&process.body, &mut |read| note(read, None));
    }
    for memory in &module.memories {
        for port in [&memory.write, &memory.read] {
            [&port.clock, &port.enable, &port.address].into_iter().for_each(|pin| note(pin, None));
        }
        note(&memory.write.data, None);
    }
    for (instance, is_output) in module.instances.iter().zip(is_output) {
        let inputs = instance.connections.iter().zip(is_output).filter(|(_, output)| !**output);
        inputs.for_each(|(input, _)| note(input, None));
    }

    let constant = |(name, (width, value))| Constant { name, width, value };
    module.constants = constants.into_iter().map(constant).collect();
    module.constants.sort_by_key(|constant| (constant.width, constant.value));
    module.unused = (sink, Vec::new());
    for (net, bits) in used.iter().enumerate() {
        let mut low = 0;
        for run in bits.chunk_by(|a, b| a == b) {
            if !run[0] {
                module.unused.1.push(Expression { width: run.len(), kind: Kind::Net { net, low } });
            }
            low += run.len();
        }
    }
}

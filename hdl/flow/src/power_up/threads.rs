//! The wipe and the clear, which travel down the hierarchy beside their clock.

use std::collections::BTreeSet;

use crate::ir::{Clear, Expression, Instance, Logic, Module, Net, NetId, Role, Statement};

/// The last module's clocks for which it has new ports: first the wipes', then the clears'.
pub struct Threads {
    pub wiped: Vec<NetId>,
    pub cleared: Vec<NetId>,
}

impl Threads {
    /// The first `wrappers` of the modules are RAMs: their first port is the clock that writes, and
    /// their last two are its wipe.
    pub fn lay(modules: &mut [Module], wrappers: usize) -> Self {
        let (mut wiped, mut cleared) = (vec![vec![0]; wrappers], Vec::new());
        for module in &mut modules[wrappers..] {
            wiped.push(thread(module, &wiped, &[], &[("wiping", 1), ("wipe_address", 16)]));
        }
        for module in modules {
            let (own, first) = (
                Vec::from_iter(module.processes.iter().map(|it| it.clock.clone())),
                module.ports().count(),
            );
            let clocks = thread(module, &cleared, &own, &[("clear", 1)]);
            clear_registers(module, |clock| {
                passed(clock, &clocks, first, &[("clear", 1)]).remove(0)
            });
            cleared.push(clocks);
        }
        Self { wiped: wiped.pop().unwrap_or_default(), cleared: cleared.pop().unwrap_or_default() }
    }

    /// Both kinds, in order.
    pub fn clocks(&self) -> BTreeSet<NetId> {
        self.wiped.iter().chain(&self.cleared).copied().collect()
    }
}

/// The ends of new ports' names, and their widths.
type Ports<'a> = &'a [(&'a str, usize)];

/// Gives `module` these `ports` for each clock of its `own` or of a child, and tells those clocks.
///
/// `known` has the answers for the modules before it.
fn thread(
    module: &mut Module,
    known: &[Vec<NetId>],
    own: &[Expression],
    ports: Ports,
) -> Vec<NetId> {
    let clocks_of = |instance: &Instance| -> Vec<_> {
        known[instance.module].iter().map(|&port| instance.connections[port].clone()).collect()
    };
    let clocks = own.iter().cloned().chain(module.instances.iter().flat_map(clocks_of));
    let clocks = Vec::from_iter(BTreeSet::from_iter(clocks.flat_map(|clock| clock.nets())));

    let (first, mut names, mut new) = (module.ports().count(), module.names(), Vec::new());
    for &clock in &clocks {
        for (end, width) in ports {
            let name = names.claim(&format!("{}_{end}", module.nets[clock].name));
            new.push(Net::new(name, *width, Role::Input));
        }
    }
    module.add_ports(new);
    for instance in &mut module.instances {
        let more =
            clocks_of(instance).into_iter().flat_map(|it| passed(&it, &clocks, first, ports));
        instance.connections.extend(more);
    }
    clocks
}

/// The new ports that go with `clock`, one of `clocks`. Those of all start at `first`.
fn passed(clock: &Expression, clocks: &[NetId], first: NetId, ports: Ports) -> Vec<Expression> {
    // The exporter has refused every clock that is not a copy of an input.
    let position = clocks.iter().position(|known| clock.nets().contains(known)).unwrap_or(0);
    let ids = first + position * ports.len()..;
    ids.zip(ports).map(|(id, (_, width))| Expression::net(id, *width)).collect()
}

fn clear_registers(module: &mut Module, clear_of: impl Fn(&Expression) -> Expression) {
    let read_registers = module.memories.iter().flat_map(|ram| ram.read.data.nets());
    let mut loaded = BTreeSet::from_iter(read_registers);
    for process in &mut module.processes {
        let registers = process.dependencies().into_keys().collect::<Vec<_>>();
        let zero = |&net: &NetId| {
            let width = module.nets[net].width;
            let (target, value) = (Expression::net(net, width), Expression::constant(width, 0));
            Statement::Assign { target, value }
        };
        let body = registers.iter().map(zero).collect();
        process.clear = Some(Clear { signal: clear_of(&process.clock), body });
        loaded.extend(registers);
    }
    // A register that only ever holds has no process, and would keep its initial value.
    for (id, net) in module.nets.iter_mut().enumerate() {
        if net.role == Role::Register && !loaded.contains(&id) {
            net.role = Role::Wire;
            module.logic.push(Logic::Continuous(id, Expression::constant(net.width, 0)));
        }
    }
}

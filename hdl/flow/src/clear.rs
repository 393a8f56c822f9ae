//! Power-up without initial values.
//!
//! Every register gets an asynchronous clear, which travels down the hierarchy beside its clock. A
//! new top holds the design, and a [`ResetRelease`] for each clock. So the reset pin leaves every
//! block as power-up and one clock of reset leave it in an FPGA, whatever the block's own reset does.

use std::collections::BTreeSet;

use hsc_hdl::parts::ResetRelease;

use crate::comment::Comment;
use crate::ir::{Clear, Expression, Instance, Logic, Module, Net, NetId, Role, Statement};
use crate::names::Names;
use crate::{ExportError, domains, lower};

/// `modules` with a new top, of the same name and ports.
pub fn by_reset(mut modules: Vec<Module>, comments: bool) -> Result<Vec<Module>, ExportError> {
    let core = modules.len() - 1;
    let name = modules[core].name.clone();
    let is_reset = |port: &Net| port.role == Role::Input && ["rst", "reset"].contains(&&*port.name);
    let reset = modules[core].ports().position(is_reset).ok_or(ExportError::NoReset)?;
    let main_clock = domains::clock_of(&[reset], &domains::stores(&modules));
    let mut top = Module { name: name.clone(), ..Module::default() };
    top.nets = modules[core].ports().cloned().collect();
    top.comment = std::mem::take(&mut modules[core].comment);
    top.nets[reset].comment.0.extend(comments.then_some("It clears every register at once."));

    let mut names = Names::default();
    modules.iter().for_each(|module| _ = names.reserve(&module.name));
    modules[core].name = names.claim(&format!("{name}_core"));
    let mut outer = Names::default();
    top.nets.iter().for_each(|port| _ = outer.reserve(&port.name));
    for port in &mut modules[core].nets[..top.nets.len()] {
        port.name = Names::default().claim(&port.name);
    }
    for mut module in lower::design(&*ResetRelease::design(), "reset_release", comments)? {
        module.name = names.claim(&format!("{name}_{}", module.name));
        module.instances.iter_mut().for_each(|instance| instance.module += core + 1);
        modules.push(module);
    }

    let mut clocks = Vec::new();
    for module in &mut modules {
        clocks.push(add_clears(module, &clocks));
    }
    wrap(&mut top, &mut outer, [core, modules.len() - 1], &clocks[core], reset, main_clock);
    modules.push(top);
    Ok(modules)
}

/// Fills `top` with the two modules. The core's own reset is synchronous to `main_clock`.
fn wrap(
    top: &mut Module,
    names: &mut Names,
    [core, release]: [usize; 2],
    clocks: &[NetId],
    reset: NetId,
    main_clock: Option<NetId>,
) {
    let ports = top.nets.iter().enumerate();
    let mut connections: Vec<_> = ports.map(|(id, port)| Expression::net(id, port.width)).collect();
    let instance = |name, module, connections| Instance {
        name,
        module,
        connections,
        comment: Comment::default(),
    };
    for &clock in clocks {
        let stem = top.nets[clock].name.clone();
        let [clearing, resetting] = ["clearing", "resetting"].map(|what| {
            top.nets.push(Net::new(names.claim(&format!("{stem}_{what}")), 1, Role::Wire));
            Expression::net(top.nets.len() - 1, 1)
        });
        let pins = [clock, reset].map(|pin| Expression::net(pin, 1));
        let pins = vec![pins[0].clone(), clearing.clone(), resetting.clone(), pins[1].clone()];
        top.instances.push(instance(names.claim(&format!("u_{stem}_release")), release, pins));
        connections.push(clearing);
        match Some(clock) == main_clock {
            true => connections[reset] = resetting,
            false => top.unused.1.push(resetting),
        }
    }
    top.instances.push(instance(names.claim("u_core"), core, connections));
    top.unused.0 = names.claim("unused");
}

/// Gives `module` one more port for each clock that reaches a register, and tells those clocks.
///
/// `known` has the answers for the modules before it.
fn add_clears(module: &mut Module, known: &[Vec<NetId>]) -> Vec<NetId> {
    let clocks_of = |instance: &Instance| -> Vec<_> {
        known[instance.module].iter().map(|&port| instance.connections[port].clone()).collect()
    };
    let own = module.processes.iter().map(|process| process.clock.clone());
    let clocks = own.chain(module.instances.iter().flat_map(clocks_of));
    let clocks = Vec::from_iter(BTreeSet::from_iter(clocks.flat_map(|clock| clock.nets())));

    let (first, mut names) = (module.ports().count(), module.names());
    let port = |&clock: &NetId| {
        Net::new(names.claim(&format!("{}_clear", module.nets[clock].name)), 1, Role::Input)
    };
    let ports = clocks.iter().map(port).collect();
    module.add_ports(ports);
    let clear_of = |clock: &Expression| {
        let position = clocks.iter().position(|known| clock.nets().contains(known));
        position.map_or(Expression::constant(1, 1), |position| Expression::net(first + position, 1))
    };
    for instance in &mut module.instances {
        instance.connections.extend(clocks_of(instance).iter().map(clear_of));
    }

    let mut loaded =
        BTreeSet::from_iter(module.memories.iter().flat_map(|ram| ram.read.data.nets()));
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
    clocks
}

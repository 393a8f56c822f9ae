//! Power-up without initial values.
//!
//! Every register gets an asynchronous clear, and every RAM a wipe. A new top holds the design, and
//! a [`ResetRelease`] for each clock. So the reset pin leaves every block as power-up and one clock
//! of reset leave it in an FPGA, whatever the block's own reset does.

mod rams;
mod threads;

use hsc_hdl::parts::ResetRelease;

use self::threads::Threads;
use crate::domains::{self, Part};
use crate::ir::{Expression, Instance, Module, Net, NetId, Role};
use crate::names::Names;
use crate::{ExportError, lower};

/// `modules` with a new top, of the same name and ports.
pub fn by_reset(mut modules: Vec<Module>, comments: bool) -> Result<Vec<Module>, ExportError> {
    let stores = domains::stores(&modules);
    let rams = stores.iter().filter_map(|store| match store.part {
        Part::Words(ram) => Some((store.clock, modules[store.module].memories[ram].depth)),
        _ => None,
    });
    let rams: Vec<_> = rams.collect();

    let mut names = Names::default();
    modules.iter().for_each(|module| _ = names.reserve(&module.name));
    let last = modules.len() - 1;
    let mut top = Top::around(&mut modules[last], &mut names, comments)?;
    let wrappers = rams::wrap(&mut modules, &top.module.name, &mut names, comments)?;
    let threads = Threads::lay(&mut modules, wrappers);

    let (core, main_clock) = (modules.len() - 1, domains::clock_of(&[top.reset], &stores));
    let ports = top.module.nets.iter().enumerate();
    let mut connections: Vec<_> = ports.map(|(id, port)| Expression::net(id, port.width)).collect();
    let (mut wipes, mut clears) = (Vec::new(), Vec::new());
    for clock in threads.clocks() {
        let depths = rams.iter().filter(|(own, _)| *own == clock).map(|(_, depth)| *depth);
        let [wiping, address, clearing, resetting] =
            top.release(clock, depths.max().unwrap_or(1), &mut modules, &mut names)?;
        let mut unused = Vec::new();
        if threads.wiped.contains(&clock) { &mut wipes } else { &mut unused }
            .extend([wiping, address]);
        if threads.cleared.contains(&clock) { &mut clears } else { &mut unused }.push(clearing);
        match Some(clock) == main_clock {
            true => connections[top.reset] = resetting,
            false => unused.push(resetting),
        }
        top.module.unused.1.extend(unused);
    }
    top.add("u_core", core, [connections, wipes, clears].concat());
    top.module.unused.0 = top.module.names().claim("unused");
    modules.push(top.module);
    Ok(modules)
}

struct Top {
    module: Module,
    reset: NetId,
    comments: bool,
}

impl Top {
    /// Takes `core`'s name, ports and comment.
    fn around(core: &mut Module, names: &mut Names, comments: bool) -> Result<Self, ExportError> {
        let is_reset =
            |port: &Net| port.role == Role::Input && ["rst", "reset"].contains(&&*port.name);
        let reset = core.ports().position(is_reset).ok_or(ExportError::NoReset)?;
        let mut module = Module { name: core.name.clone(), ..Module::default() };
        module.nets = core.ports().cloned().collect();
        module.comment = std::mem::take(&mut core.comment);
        module.nets[reset]
            .comment
            .0
            .extend(comments.then_some("It clears every register at once."));
        core.name = names.claim(&format!("{}_core", core.name));
        // Only a top's ports can be named as keywords are.
        for port in &mut core.nets[..module.nets.len()] {
            port.name = Names::default().claim(&port.name);
        }
        Ok(Self { module, reset, comments })
    }

    /// Adds the [`ResetRelease`] of one clock, and gives its outputs.
    fn release(
        &mut self,
        clock: NetId,
        words: usize,
        modules: &mut Vec<Module>,
        names: &mut Names,
    ) -> Result<[Expression; 4], ExportError> {
        let (stem, first) = (self.module.nets[clock].name.clone(), modules.len());
        let (design, edges) = ResetRelease::design(words);
        let mut parts = lower::design(&*design, "releaser", self.comments)?;
        Threads::lay(&mut parts, 0);
        for mut part in parts {
            part.name = names.claim(&format!("{}_{stem}_{}", self.module.name, part.name));
            part.instances.iter_mut().for_each(|instance| instance.module += first);
            modules.push(part);
        }
        self.module.notes.push(format!("{stem} stays cleared for {edges} edges."));

        let outputs = std::array::from_fn(|output| {
            let port = &modules[modules.len() - 1].nets[1 + output];
            self.module.add_wire(&format!("{stem}_{}", port.name), port.width)
        });
        let [clock, reset] = [clock, self.reset].map(|pin| [Expression::net(pin, 1)]);
        self.add(
            &format!("u_{stem}_release"),
            modules.len() - 1,
            [&clock[..], &outputs, &reset].concat(),
        );
        Ok(outputs)
    }

    fn add(&mut self, name: &str, module: usize, connections: Vec<Expression>) {
        let name = self.module.names().claim(name);
        self.module.instances.push(Instance::new(name, module, connections));
    }
}

//! Puts every RAM in a [`WipedRam`].

use std::collections::BTreeSet;

use hsc_hdl::parts::WipedRam;

use crate::ir::{Expression, Instance, Logic, Memory, Module, Role};
use crate::names::Names;
use crate::{ExportError, lower};

/// Starts `modules` with one new module for each size of RAM, and gives their number.
pub fn wrap(
    modules: &mut Vec<Module>,
    top_name: &str,
    names: &mut Names,
    comments: bool,
) -> Result<usize, ExportError> {
    let size = |ram: &Memory| (ram.depth, ram.write.data.width);
    let rams = modules.iter().flat_map(|module| &module.memories);
    let sizes = Vec::from_iter(BTreeSet::from_iter(rams.map(size)));
    for module in &mut *modules {
        module.instances.iter_mut().for_each(|instance| instance.module += sizes.len());
        for ram in std::mem::take(&mut module.memories) {
            let wrapper = sizes.partition_point(|&other| other < size(&ram));
            instantiate(module, ram, wrapper);
        }
    }
    for (position, &(depth, width)) in sizes.iter().enumerate() {
        let mut wrapper = lower::with_data_width(&*WipedRam::design(depth), width, comments)?;
        wrapper.name = names.claim(&format!("{top_name}_ram_{depth}x{width}"));
        modules.insert(position, wrapper);
    }
    Ok(sizes.len())
}

/// All of this is wiring: VHDL-93 connects only names.
fn instantiate(module: &mut Module, Memory { name, write, read, .. }: Memory, wrapper: usize) {
    let word = module.add_wire(&format!("{name}_word"), read.data.width);
    let mut low = word.width;
    for part in read.data.into_parts() {
        low -= part.width;
        for (net, bits) in part.nets().into_iter().zip(word.slice(low, part.width)) {
            module.nets[net].role = Role::Wire;
            module.logic.push(Logic::Continuous(net, bits));
        }
    }
    let mut named = |pin: &str, value: Expression| {
        if value.is_plain() {
            return value;
        }
        let wire = module.add_wire(&format!("{name}_{pin}"), value.width);
        module.logic.push(Logic::Continuous(module.nets.len() - 1, value));
        wire
    };
    let connections = vec![
        write.clock,
        write.enable,
        named("write_at", write.address.widened(16)),
        named("write_word", write.data),
        read.clock,
        read.enable,
        named("read_at", read.address.widened(16)),
        word,
    ];
    let name = module.names().claim(&format!("u_{name}"));
    module.instances.push(Instance::new(name, wrapper, connections));
}

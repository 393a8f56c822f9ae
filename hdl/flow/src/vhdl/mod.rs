//! Prints modules as VHDL-2008.
//!
//! Every signal and output starts at zero, so `numeric_std` meets no metavalue while the logic first
//! settles. A clock goes from port to port and through no assignment, which would delay it a delta.

mod expression;
mod names;
mod statement;

use self::expression::{HELPERS, Reader, is_test, literal, slice, subtype, zeros};
use self::names::{Scope, Spelling};
use crate::ir::{
    Expression, Instance, Kind, Logic, Memory, MemoryPort, Module, NetId, Role, Statement,
    for_each_read,
};
use crate::page::Page;

pub fn print(modules: &[Module]) -> String {
    let mut page = Page::headed("--", "VHDL-2008", modules);
    let (spellings, scopes) = names::spell(modules);
    for ((module, spelling), scope) in modules.iter().zip(&spellings).zip(scopes) {
        let reader = Reader { nets: &module.nets, spelling, variable: None };
        entity(&mut page, module, spelling);
        let (declarations, statements) = (Page::default(), Page::default());
        Architecture { module, reader, scope, declarations, statements }
            .print(&mut page, &spellings);
    }
    page.text
}

fn entity(page: &mut Page, module: &Module, spelling: &Spelling) {
    page.gap();
    page.line("library ieee;");
    page.line("use ieee.std_logic_1164.all;");
    page.line("use ieee.numeric_std.all;");
    page.gap();
    page.line(&format!("entity {} is", spelling.entity));
    let ports = || module.ports().zip(&spelling.nets);
    if let Some(column) = ports().map(|(_, name)| name.len()).max() {
        let ports = ports().map(|(port, name)| match port.role {
            Role::Input => format!("{name:column$} : in  {}", subtype(port.width)),
            _ => format!("{name:column$} : out {}", zeroed(port.width)),
        });
        page.depth += 1;
        page.list("port (", &ports.collect::<Vec<_>>(), ";");
        page.depth -= 1;
    }
    page.line("end entity;");
}

fn zeroed(width: usize) -> String {
    format!("{} := {}", subtype(width), zeros(width))
}

struct Architecture<'a> {
    module: &'a Module,
    reader: Reader<'a>,
    scope: Scope,
    declarations: Page,
    statements: Page,
}

impl Architecture<'_> {
    fn print(mut self, page: &mut Page, spellings: &[Spelling]) {
        let module = self.module;
        (self.declarations.depth, self.statements.depth) = (1, 1);
        self.constants_and_signals();
        module.logic.iter().for_each(|logic| self.logic(logic));
        for process in &module.processes {
            let reader = self.reader;
            self.clocked(&process.clock, |page| statement::body(page, reader, &process.body));
        }
        module.memories.iter().for_each(|memory| self.memory(memory));
        for instance in &module.instances {
            self.instance(instance, &spellings[instance.module]);
        }
        for (name, declaration) in HELPERS {
            if self.statements.text.contains(&format!("{name}(")) {
                self.declarations.gap();
                declaration.lines().for_each(|line| self.declarations.line(line));
            }
        }
        page.gap();
        let opening = format!("architecture rtl of {} is", self.reader.spelling.entity);
        for (opening, part) in [(&*opening, self.declarations), ("begin", self.statements)] {
            page.line(opening);
            page.text += part.text.trim_start_matches('\n');
            page.close_gap();
        }
        page.line("end architecture;");
    }

    fn constants_and_signals(&mut self) {
        let (page, spelling) = (&mut self.declarations, self.reader.spelling);
        for constant in &self.module.constants {
            let (name, width) = (&spelling.constants[&constant.name], constant.width);
            let value = literal(width, constant.value);
            page.line(&format!("constant {name} : {} := {value};", subtype(width)));
        }
        for role in [Role::Register, Role::Wire] {
            let nets = self.module.nets.iter().zip(&spelling.nets);
            let mut group: Vec<_> = nets.filter(|(net, _)| net.role == role).collect();
            if role == Role::Wire {
                group.sort_by_key(|(_, name)| *name);
            }
            page.gap();
            for (net, name) in group {
                page.line(&format!("signal {name} : {};", zeroed(net.width)));
            }
        }
    }

    fn logic(&mut self, logic: &Logic) {
        let reader = self.reader;
        match logic {
            Logic::Continuous(net, value) if is_test(value) => {
                let (name, condition) = (&reader.spelling.nets[*net], reader.condition(value));
                self.statements.line(&format!("{name} <= '1' when {condition} else '0';"));
            }
            Logic::Continuous(net, value) => {
                let target = Expression::net(*net, value.width);
                self.statements.line(&statement::assignment(reader, &target, value));
            }
            Logic::Process(net, body) => self.combinational(*net, body),
        }
    }

    /// A signal would not show the process its own assignments, so such a net gets a variable.
    fn combinational(&mut self, net: NetId, body: &[Statement]) {
        let mut reads_itself = false;
        for_each_read(body, &mut |read| {
            read.for_each_operand(&mut |operand| {
                reads_itself |= matches!(operand.kind, Kind::Net { net: read, .. } if read == net);
            });
        });
        let (page, source) = (&mut self.statements, &self.module.nets[net]);
        let variable = reads_itself.then(|| self.scope.claim(&format!("{}_v", source.name), "s"));
        page.gap();
        page.line("process (all)");
        if let Some(variable) = &variable {
            page.line(&format!("    variable {variable} : {};", subtype(source.width)));
        }
        page.line("begin");
        let reader =
            Reader { variable: variable.as_deref().map(|name| (net, name)), ..self.reader };
        statement::body(page, reader, body);
        if let Some(variable) = &variable {
            page.line(&format!("    {} <= {variable};", reader.spelling.nets[net]));
        }
        page.line("end process;");
        page.gap();
    }

    fn clocked(&mut self, clock: &Expression, body: impl FnOnce(&mut Page)) {
        let (page, clock) = (&mut self.statements, self.reader.value(clock));
        page.gap();
        page.line(&format!("process ({clock})"));
        page.line("begin");
        page.depth += 1;
        page.line(&format!("if rising_edge({clock}) then"));
        body(page);
        page.line("end if;");
        page.depth -= 1;
        page.line("end process;");
        page.gap();
    }

    /// The word is registered whole and split afterwards: the form that tools take for block RAM.
    fn memory(&mut self, memory: &Memory) {
        let Memory { name, depth, write, read, .. } = memory;
        let [array, kind, word] =
            ["", "_type", "_word"].map(|suffix| self.scope.claim(&format!("{name}{suffix}"), "s"));
        let (reader, width, page) = (self.reader, write.data.width, &mut self.declarations);
        page.gap();
        page.line(&format!("type {kind} is array (0 to {}) of {};", depth - 1, subtype(width)));
        page.line(&format!("signal {array} : {kind} := (others => {});", zeros(width)));
        page.line(&format!("signal {word} : {};", zeroed(width)));

        let element = |port: &MemoryPort| format!("{array}({})", reader.natural(&port.address));
        let store = format!("{} <= {};", element(write), reader.value(&write.data));
        let load = format!("{word} <= {};", element(read));
        for (port, transfer) in [(write, store), (read, load)] {
            self.clocked(&port.clock, |page| {
                page.depth += 1;
                if port.enable.value() == Some(1) {
                    page.line(&transfer);
                } else {
                    page.line(&format!("if {} then", reader.condition(&port.enable)));
                    page.depth += 1;
                    page.line(&transfer);
                    page.depth -= 1;
                    page.line("end if;");
                }
                page.depth -= 1;
            });
        }
        let mut low = width;
        for part in read.data.clone().into_parts() {
            low -= part.width;
            let bits = slice(&word, width, low, part.width);
            self.statements.line(&format!("{} <= {bits};", reader.value(&part)));
        }
    }

    fn instance(&mut self, instance: &Instance, child: &Spelling) {
        let label = self.scope.claim(&instance.name, "i");
        let pairs = child.nets.iter().zip(&instance.connections);
        let connections: Vec<_> =
            pairs.map(|(port, net)| format!("{port} => {}", self.reader.value(net))).collect();
        let opening = format!("{label} : entity work.{}", child.entity);
        self.statements.gap();
        if connections.is_empty() {
            self.statements.line(&format!("{opening};"));
        } else {
            self.statements.list(&format!("{opening} port map ("), &connections, ",");
        }
    }
}

//! Prints modules as VHDL that is both VHDL-93 and VHDL-2008.
//!
//! With initial values every signal and output starts at zero, so `numeric_std` meets no metavalue
//! while the logic first settles. A clock goes from port to port and through no assignment, which
//! would delay it a delta.

mod declaration;
mod expression;
mod functions;
pub mod names;
mod statement;

use self::declaration::{DOC, Declarer};
use self::expression::{Reader, is_test, slice, subtype};
use self::names::{MemoryNames, Scope, Spelling};
use crate::ir::{
    Clear, Expression, Instance, Logic, Memory, MemoryPort, Module, NetId, Statement, for_each_read,
};
use crate::page::Page;
use crate::{ExportOptions, comment};

pub fn print(modules: &[Module], options: &ExportOptions) -> String {
    let mut page = Page::default();
    page.comment("--", &comment::header(&modules[modules.len() - 1], "VHDL-93 or later", options));
    let (spellings, scopes) = names::spell(modules);
    for ((module, spelling), scope) in modules.iter().zip(&spellings).zip(scopes) {
        let reader = Reader { nets: &module.nets, spelling, variable: None };
        let declarer = Declarer { module, spelling, initial_values: options.initial_values };
        declarer.entity(&mut page);
        let (declarations, statements) = (declarer.architecture(), Page::default());
        Architecture { module, reader, scope, declarations, statements }
            .print(&mut page, &spellings);
    }
    page.text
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
        let reader = self.reader;
        self.statements.depth = 1;
        module.logic.iter().for_each(|logic| self.logic(logic));
        for (port, signal) in reader.spelling.copied_ports() {
            self.statements.line(&format!("{port} <= {signal};"));
        }
        for process in &module.processes {
            let body = |page: &mut Page| statement::body(page, reader, &process.body);
            self.clocked(&process.clock, process.clear.as_ref(), body);
        }
        for (memory, names) in module.memories.iter().zip(&reader.spelling.memories) {
            self.memory(memory, names);
        }
        for (instance, label) in module.instances.iter().zip(&reader.spelling.instances) {
            self.instance(instance, label, &spellings[instance.module]);
        }
        functions::declare(&mut self.declarations, &self.statements.text);
        page.gap();
        let opening = format!("architecture rtl of {} is", self.reader.spelling.entity);
        for (opening, part) in [(&*opening, self.declarations), ("begin", self.statements)] {
            page.line(opening);
            page.text += part.text.trim_start_matches('\n');
            page.close_gap();
        }
        page.line("end architecture;");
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
            Logic::Process(net, body) => {
                let reads =
                    logic.dependencies().1.into_iter().map(|net| &*reader.spelling.nets[net]);
                self.combinational(*net, body, &reads.collect::<Vec<_>>().join(", "));
            }
        }
    }

    /// A signal would not show the process its own assignments, so such a net gets a variable.
    fn combinational(&mut self, net: NetId, body: &[Statement], sensitivity: &str) {
        let mut reads_itself = false;
        for_each_read(body, &mut |read| reads_itself |= read.nets().contains(&net));
        let (page, source) = (&mut self.statements, &self.module.nets[net]);
        let variable = reads_itself.then(|| self.scope.claim(&format!("{}_v", source.name), "s"));
        page.gap();
        match sensitivity {
            "" => page.line("process"),
            _ => page.line(&format!("process ({sensitivity})")),
        }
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
        if sensitivity.is_empty() {
            page.line("    wait;");
        }
        page.line("end process;");
        page.gap();
    }

    fn clocked(&mut self, clock: &Expression, clear: Option<&Clear>, body: impl FnOnce(&mut Page)) {
        let (page, clock) = (&mut self.statements, self.reader.value(clock));
        page.gap();
        let signal = clear.map(|clear| format!(", {}", self.reader.value(&clear.signal)));
        page.line(&format!("process ({clock}{})", signal.unwrap_or_default()));
        page.line("begin");
        page.depth += 1;
        if let Some(clear) = clear {
            page.line(&format!("if {} then", self.reader.condition(&clear.signal)));
            statement::body(page, self.reader, &clear.body);
        }
        let keyword = if clear.is_some() { "elsif" } else { "if" };
        page.line(&format!("{keyword} rising_edge({clock}) then"));
        body(page);
        page.line("end if;");
        page.depth -= 1;
        page.line("end process;");
        page.gap();
    }

    /// The word is registered whole and split afterwards: the form that tools take for block RAM.
    fn memory(&mut self, memory: &Memory, MemoryNames { array, word, .. }: &MemoryNames) {
        let Memory { write, read, .. } = memory;
        let (reader, width) = (self.reader, write.data.width);
        let element = |port: &MemoryPort| format!("{array}({})", reader.natural(&port.address));
        let store = format!("{} <= {};", element(write), reader.value(&write.data));
        let load = format!("{word} <= {};", element(read));
        for (port, transfer) in [(write, store), (read, load)] {
            self.clocked(&port.clock, None, |page| {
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
            let bits = slice(word, width, low, part.width);
            self.statements.line(&format!("{} <= {bits};", reader.value(&part)));
        }
    }

    fn instance(&mut self, instance: &Instance, label: &str, child: &Spelling) {
        let pairs = child.ports.iter().zip(&instance.connections);
        let connections: Vec<_> =
            pairs.map(|(port, net)| format!("{port} => {}", self.reader.value(net))).collect();
        let opening = format!("{label} : entity work.{}", child.entity);
        self.statements.gap();
        self.statements.comment(DOC, &instance.comment.lines());
        if connections.is_empty() {
            self.statements.line(&format!("{opening};"));
        } else {
            self.statements.list(&format!("{opening} port map ("), &connections, ",");
        }
    }
}

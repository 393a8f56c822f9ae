//! Prints modules as Verilog-2005.

mod expression;

use self::expression::{identifier, literal};
use crate::ExportOptions;
use crate::comment;
use crate::ir::{
    ClockedProcess, Comment, Expression, Instance, Logic, Memory, MemoryPort, Module, Net, NetId,
    Role, Statement,
};
use crate::page::Page;

/// With a third slash, a line that starts with a word such as `synthesis` is no pragma.
const DOC: &str = "///";

/// Yosys makes flip-flops of an Intel RAM that has initial contents.
const BLANK_RAM: &str = "
// Yosys infers no Intel RAM that has initial contents. An FPGA's RAM starts at zero without them.
`ifdef YOSYS
`ifdef SYNTHESIS
`define HSC_BLANK_RAM
`endif
`endif
";

pub fn print(modules: &[Module], options: &ExportOptions) -> String {
    let mut page = Page::default();
    page.comment("//", &comment::header(&modules[modules.len() - 1], "Verilog-2005", options));
    page.text += "\n`default_nettype none\n/* verilator lint_off DECLFILENAME */\n";
    let initial_values = options.initial_values;
    if initial_values && modules.iter().any(|module| !module.memories.is_empty()) {
        page.text += BLANK_RAM;
    }
    for module in modules {
        Printer { page: &mut page, modules, module, initial_values }.module();
    }
    page.text + "\n/* verilator lint_on DECLFILENAME */\n`default_nettype wire\n"
}

struct Printer<'a> {
    page: &'a mut Page,
    modules: &'a [Module],
    module: &'a Module,
    initial_values: bool,
}

/// Writes what stands above a net's declaration.
fn annotate(page: &mut Page, net: &Net) {
    page.comment(DOC, &net.comment.lines());
    for (name, value) in &net.attributes {
        page.unbroken(&format!("(* {name} = \"{value}\" *)"));
    }
}

fn range(width: usize) -> String {
    if width == 1 { String::new() } else { format!("[{}:0] ", width - 1) }
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        self.page.line(line);
    }

    fn comment(&mut self, comment: &Comment) {
        self.page.comment(DOC, &comment.lines());
    }

    fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.page.depth += 1;
        print(self);
        self.page.depth -= 1;
    }

    fn show(&self, expression: &Expression) -> String {
        expression::text(expression, &self.module.nets)
    }

    fn module(&mut self) {
        let module = self.module;
        let ports: Vec<_> = (0..module.ports().count()).map(|net| self.declaration(net)).collect();
        // Verilator warns of a top's port that is named as a word of C++ is, such as `interrupt`.
        let is_top = self.modules.last().is_some_and(|top| top.name == module.name);
        self.page.gap();
        if is_top {
            self.line("/* verilator lint_off SYMRSVDWORD */");
        }
        self.comment(&module.comment);
        let above = |page: &mut Page, port| annotate(page, &module.nets[port]);
        self.page.annotated_list(&format!("module {} (", module.name), &ports, ",", above);
        if is_top {
            self.line("/* verilator lint_on SYMRSVDWORD */");
        }
        self.indented(|printer| {
            printer.declarations(ports.len());
            module.logic.iter().for_each(|logic| printer.logic(logic));
            module.processes.iter().for_each(|process| printer.clocked(process));
            module.memories.iter().for_each(|memory| printer.memory(memory));
            module.instances.iter().for_each(|instance| printer.instance(instance));
            printer.sink();
        });
        self.page.close_gap();
        self.line("endmodule");
    }

    fn declaration(&self, id: NetId) -> String {
        let net = &self.module.nets[id];
        let drives = |logic: &Logic| matches!(logic, Logic::Process(net, _) if *net == id);
        let kind = if self.module.logic.iter().any(drives) { "reg " } else { "wire" };
        let name = format!("{}{}", range(net.width), identifier(&net.name));
        match net.role {
            Role::Input => format!("input  {kind} {name}"),
            Role::Output => format!("output {kind} {name}"),
            Role::Wire => format!("{kind} {name}"),
            Role::Register if self.initial_values => {
                format!("reg  {name} = {}", literal(net.width, 0))
            }
            Role::Register => format!("reg  {name}"),
        }
    }

    fn declarations(&mut self, ports: usize) {
        for constant in &self.module.constants {
            let (range, value) = (range(constant.width), literal(constant.width, constant.value));
            self.line(&format!("localparam {range}{} = {value};", constant.name));
        }
        let nets = &self.module.nets;
        for role in [Role::Register, Role::Wire] {
            self.page.gap();
            let mut group: Vec<_> =
                (ports..nets.len()).filter(|&id| nets[id].role == role).collect();
            if role == Role::Wire {
                group.sort_by_key(|&id| &nets[id].name);
            }
            for id in group {
                annotate(self.page, &nets[id]);
                self.line(&format!("{};", self.declaration(id)));
            }
        }
        self.page.gap();
        let has_process = self.module.logic.iter().any(|logic| matches!(logic, Logic::Process(..)));
        if has_process && self.initial_values {
            let waker = self.waker();
            self.line(
                "// Runs each `always @*` at time 0, which SystemVerilog's initial values do not.",
            );
            self.line(&format!("reg  {waker};"));
            self.line(&format!("initial {waker} = 1'b1;"));
            self.page.gap();
        }
    }

    /// The name of a variable that changes at time 0 and does nothing else.
    fn waker(&self) -> String {
        let mut name = String::from("time_zero");
        while self.module.nets.iter().any(|net| net.name == name) {
            name.push('_');
        }
        name
    }

    fn logic(&mut self, logic: &Logic) {
        match logic {
            Logic::Continuous(net, value) => {
                let name = identifier(&self.module.nets[*net].name);
                self.line(&format!("assign {name} = {};", self.show(value)));
            }
            Logic::Process(_, body) if !self.initial_values => {
                self.process("always @* begin", body, "=")
            }
            Logic::Process(_, body) => {
                let opening = format!("always @* begin if ({}) begin end", self.waker());
                self.process(&opening, body, "=");
            }
        }
    }

    fn clocked(&mut self, process: &ClockedProcess) {
        let clock = self.show(&process.clock);
        let Some(clear) = &process.clear else {
            return self.process(&format!("always @(posedge {clock}) begin"), &process.body, "<=");
        };
        let signal = self.show(&clear.signal);
        self.page.gap();
        self.line(&format!("always @(posedge {clock} or posedge {signal})"));
        self.indented(|printer| {
            printer.line(&format!("if ({signal}) begin"));
            printer.body(&clear.body, "<=");
            printer.line("end else begin");
            printer.body(&process.body, "<=");
            printer.line("end");
        });
        self.page.gap();
    }

    fn process(&mut self, opening: &str, body: &[Statement], becomes: &str) {
        self.page.gap();
        self.line(opening);
        self.body(body, becomes);
        self.line("end");
        self.page.gap();
    }

    fn body(&mut self, body: &[Statement], becomes: &str) {
        self.indented(|printer| body.iter().for_each(|inner| printer.statement(inner, becomes)));
    }

    fn statement(&mut self, statement: &Statement, becomes: &str) {
        match statement {
            Statement::Assign { target, value } => {
                self.line(&format!("{} {becomes} {};", self.show(target), self.show(value)));
            }
            Statement::If { .. } => self.conditional(statement, becomes),
            Statement::Case { selector, arms } => {
                self.line(&format!("case ({})", self.show(selector)));
                self.indented(|printer| {
                    for (position, (label, body)) in arms.iter().enumerate() {
                        let label = match label.as_ref().map(|label| printer.show(label)) {
                            Some(label) if position + 1 < arms.len() => format!("{label}:"),
                            Some(label) => format!("default: /* {label} */"),
                            None => "default:".to_owned(),
                        };
                        printer.arm(&label, body, becomes);
                    }
                });
                self.line("endcase");
            }
        }
    }

    fn arm(&mut self, opening: &str, body: &[Statement], becomes: &str) {
        match body {
            [] => self.line(&format!("{opening} ;")),
            [Statement::Assign { target, value }] => {
                let (target, value) = (self.show(target), self.show(value));
                self.line(&format!("{opening} {target} {becomes} {value};"));
            }
            _ => {
                self.line(&format!("{opening} begin"));
                self.body(body, becomes);
                self.line("end");
            }
        }
    }

    fn conditional(&mut self, statement: &Statement, becomes: &str) {
        let (mut rest, mut lead) = (std::slice::from_ref(statement), "");
        while let [Statement::If { condition, then, otherwise }] = rest {
            let opening = format!("{lead}if ({})", self.show(condition));
            if lead.is_empty() && otherwise.is_empty() {
                return self.arm(&opening, then, becomes);
            }
            self.line(&format!("{opening} begin"));
            self.body(then, becomes);
            (rest, lead) = (otherwise, "end else ");
        }
        if !rest.is_empty() {
            self.line("end else begin");
            self.body(rest, becomes);
        }
        self.line("end");
    }

    fn memory(&mut self, memory: &Memory) {
        let Memory { name, index, depth, write, read } = memory;
        let width = write.data.width;
        self.page.gap();
        self.line(&format!("(* no_rw_check *) reg {}{name} [0:{}];", range(width), depth - 1));
        if self.initial_values {
            self.line("`ifndef HSC_BLANK_RAM");
            self.line(&format!("integer {index};"));
            self.line(&format!(
                "initial for ({index} = 0; {index} < {depth}; {index} = {index} + 1)"
            ));
            self.indented(|printer| {
                printer.line(&format!("{name}[{index}] = {};", literal(width, 0)))
            });
            self.line("`endif");
        }
        let word = |port: &MemoryPort| format!("{name}[{}]", self.show(&port.address));
        let store = format!("{} <= {}", word(write), self.show(&write.data));
        let load = format!("{} <= {}", self.show(&read.data), word(read));
        for (port, transfer) in [(write, store), (read, load)] {
            self.line(&format!("always @(posedge {})", self.show(&port.clock)));
            let line = match port.enable.value() {
                Some(1) => format!("{transfer};"),
                _ => format!("if ({}) {transfer};", self.show(&port.enable)),
            };
            self.indented(|printer| printer.line(&line));
        }
    }

    fn instance(&mut self, instance: &Instance) {
        let child = &self.modules[instance.module];
        let pairs = child.ports().zip(&instance.connections);
        let connections: Vec<_> =
            pairs.map(|(port, net)| format!(".{}({})", port.name, self.show(net))).collect();
        self.page.gap();
        self.comment(&instance.comment);
        self.page.list(&format!("{} {} (", child.name, instance.name), &connections, ",");
    }

    /// Linters take a net with `unused` in its name as leave to ignore what it reads.
    fn sink(&mut self) {
        let (name, bits) = &self.module.unused;
        if !bits.is_empty() {
            let bits: Vec<_> = bits.iter().map(|bits| self.show(bits)).collect();
            self.page.gap();
            self.line(&format!("wire {name} = &{{1'b0, {}}};", bits.join(", ")));
        }
    }
}

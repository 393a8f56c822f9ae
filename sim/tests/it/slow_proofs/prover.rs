//! Induction with the SAT solver of Yosys's ABC, one fact at a time. See docs/internals/proofs.md.

use std::fs;
use std::ops::Range;
use std::path::Path;

use tempfile::TempDir;

use super::probes;
use crate::export_gates::tool;

/// A proof and a design, joined into one netlist.
pub struct Prover {
    directory: TempDir,
    source: String,
    defines: String,
    /// The proof's named wires in its order, each with the clocks that its induction looks back.
    wires: Vec<(String, usize)>,
    /// The wires that are asked about, in the order of the netlist's outputs.
    queries: Vec<(Question, String)>,
}

/// A file of `proofs/`, with the others that it includes.
fn with_includes(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("proofs").join(name);
    let expand = |line: &str| match line.trim().split('"').collect::<Vec<_>>()[..] {
        ["`include ", name, ""] if name.ends_with(".sv") => with_includes(name),
        _ => format!("{line}\n"),
    };
    fs::read_to_string(path).unwrap().lines().map(expand).collect()
}

/// Each makes an output of the netlist, which is high in the last clock of a run that answers it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Question {
    /// Is the fact false, in a run from power-up?
    Broken,
    /// From any state: all facts hold in the clocks before, and those above it now. Is it false?
    Step,
    /// Is the cover true, in a run from power-up?
    Reached,
    /// Is it true, after clocks in which all facts hold?
    Met,
}

impl Prover {
    /// Joins `proofs/{proof}.sv` to the module `module` of the exported `design`.
    pub fn new(proof: &str, defines: &str, design: &str, module: &str) -> Self {
        let mut prover = Self {
            directory: tempfile::tempdir().unwrap(),
            source: with_includes(&format!("{proof}.sv")),
            defines: defines.to_owned(),
            wires: Vec::new(),
            queries: Vec::new(),
        };
        let file = |name| prover.directory.path().join(name);
        fs::write(file("design.v"), design).unwrap();
        fs::write(file("proof.sv"), &prover.source).unwrap();
        prover.yosys(&format!(
            "read_verilog design.v; hierarchy -top {module}; proc; opt_expr -mux_undef; opt_reduce; \
             opt_clean; memory_collect; memory_map; flatten; write_rtlil design.il"
        ));
        let netlist = fs::read_to_string(file("design.il")).unwrap();
        fs::write(file("probes.vh"), probes::declarations(&netlist, &prover.source)).unwrap();
        // `check` finds a probe that names nothing, which would otherwise be a free input.
        prover.join("flatten", "check -assert", &[]);
        prover
    }

    /// The proof's second half, under `CONSEQUENCES`. The design is left out, which makes the
    /// solver's work small: its signals are free but for the facts that this half assumes.
    pub fn consequences(mut self) -> Self {
        let first_half = std::mem::take(&mut self.wires);
        self.defines += " -DCONSEQUENCES";
        self.join("delete proof/dut; flatten", "", &first_half);
        self
    }

    /// Finds the proof's wires but for those that are `done`, and makes the netlist.
    fn join(&mut self, flatten: &str, check: &str, done: &[(String, usize)]) {
        let defines = &self.defines;
        self.yosys(&format!(
            "read_rtlil design.il; read_verilog -sv -noautowire {defines} proof.sv; \
             hierarchy -top proof; proc; memory_collect; memory_map; {flatten}; \
             expose w:holds_* w:goal_* w:assumes_* w:reaches_* w:meets_*; \
             opt_clean -purge; wreduce -keepdc; opt_clean -purge; {check}\nwrite_rtlil proof.il"
        ));

        let netlist = fs::read_to_string(self.directory.path().join("proof.il")).unwrap();
        let outputs = netlist.lines().filter(|line| line.trim().starts_with("wire output "));
        let outputs: Vec<_> = outputs.filter_map(|line| line.rsplit('\\').next()).collect();
        for (before, after) in self.source.lines().filter_map(|line| line.split_once("wire ")) {
            let name = after.split(' ').next().unwrap();
            let depth = before.split_whitespace().find_map(|word| word.parse().ok()).unwrap_or(1);
            match self.wires.iter_mut().find(|(known, _)| known == name) {
                Some((_, known)) => *known = depth.max(*known),
                None if outputs.contains(&name) => self.wires.push((name.to_owned(), depth)),
                None => {}
            }
        }
        self.wires.retain(|wire| !done.contains(wire));

        let asked = [
            (Question::Broken, "holds_"),
            (Question::Step, "holds_"),
            (Question::Reached, "reaches_"),
            (Question::Met, "meets_"),
        ];
        let each = |(question, prefix)| {
            self.named(prefix).into_iter().map(move |wire| (question, wire.to_owned()))
        };
        self.queries = asked.into_iter().flat_map(each).collect();
        fs::write(self.directory.path().join("queries.v"), self.queries_module()).unwrap();
        // Every register and RAM of an export, and of a proof, is zero at power-up.
        self.yosys(
            "read_rtlil proof.il; read_verilog queries.v; hierarchy -top queries; proc; flatten; \
             setundef -undriven -anyseq; aigmap; techmap; aigmap; setattr -unset init; \
             setundef -zero -init; write_aiger all.aig",
        );
        // This drops the registers that stay zero, or equal to another, in every run.
        self.abc("read all.aig; strash; scleanup; write_aiger proof.aig");
    }

    /// Verilog with one output for each query. The proof's inputs are left open, and so are free.
    fn queries_module(&self) -> String {
        let all =
            |wires: &[&str]| wires.iter().fold("1'b1".to_owned(), |all, it| all + " && " + it);
        let (wires, facts) = (self.named(""), self.named("holds_"));
        let output = |(number, (question, wire)): (usize, &(Question, String))| {
            let given = format!("&history[{}:0]", self.depth(wire) - 1);
            let goal = wire.replace("holds_", "goal_");
            let goal = if wires.contains(&&*goal) { &goal } else { wire };
            let above = &facts[..facts.iter().position(|fact| fact == wire).unwrap_or(0)];
            let answer = match question {
                Question::Broken => format!("!strayed && !{wire}"),
                Question::Step => format!("{given} && {} && !{goal}", all(above)),
                Question::Reached => format!("!strayed && {wire}"),
                Question::Met => format!("{given} && {wire}"),
            };
            format!("assign answers[{number}] = assumed && {answer};\n")
        };
        let connections: Vec<_> = wires.iter().map(|wire| format!(".{wire}({wire})")).collect();
        format!(
            "module queries (input clk, output [{}:0] answers);\nwire {};\nproof proof ({});\n\
             wire assumed = {};\nreg strayed;\nreg [31:0] history;\nalways @(posedge clk) \
             {{strayed, history}} <= {{strayed || !assumed, history[30:0], assumed && {}}};\n{}endmodule\n",
            self.queries.len() - 1,
            wires.join(", "),
            connections.join(", "),
            all(&self.named("assumes_")),
            all(&facts),
            self.queries.iter().enumerate().map(output).collect::<String>(),
        )
    }

    /// The facts that fail at power-up or in their inductive step. None means that all hold always.
    pub fn unproved(&self) -> Vec<&str> {
        let mut facts = self.named("holds_");
        let deepest = facts.iter().map(|fact| self.depth(fact)).max().expect("a fact");
        // The first outputs are those of `Broken`.
        if self.has_answer(0..facts.len(), Some(deepest)) {
            facts.retain(|fact| self.refutes(fact, deepest));
        } else {
            facts.retain(|fact| self.step_fails(fact));
        }
        facts
    }

    /// The covers that cannot be met: `reaches_*` within `clocks` of power-up, and `meets_*` from
    /// a state that the induction assumes.
    pub fn uncovered(&self, clocks: usize) -> Vec<&str> {
        let (mut near, mut deep) = (self.named("reaches_"), self.named("meets_"));
        assert!(near.len() + deep.len() > 0);
        near.retain(|cover| !self.ask(Question::Reached, cover, Some(clocks)));
        deep.retain(|cover| !self.ask(Question::Met, cover, None));
        [near, deep].concat()
    }

    /// Whether a run of `clocks` from power-up breaks the fact, so that no proof of it can pass.
    pub fn refutes(&self, fact: &str, clocks: usize) -> bool {
        self.ask(Question::Broken, fact, Some(clocks))
    }

    /// Whether the fact's inductive step fails.
    pub fn step_fails(&self, fact: &str) -> bool {
        self.ask(Question::Step, fact, None)
    }

    fn ask(&self, question: Question, wire: &str, from_power_up: Option<usize>) -> bool {
        let number = self.queries.iter().position(|query| (query.0, &*query.1) == (question, wire));
        let number = number.unwrap_or_else(|| panic!("the proof has no `{wire}`"));
        self.has_answer(number..number + 1, from_power_up)
    }

    /// Whether one of these outputs can be high: in so many clocks from power-up, or else at its
    /// depth from any state.
    fn has_answer(&self, outputs: Range<usize>, from_power_up: Option<usize>) -> bool {
        let depth = self.depth(&self.queries[outputs.start].1);
        let runs = match from_power_up {
            Some(clocks) => format!("frames -i -F {clocks}; orpos"),
            None => format!("frames -F {}; cone -O {depth}", depth + 1),
        };
        let log = self.abc(&format!(
            "read proof.aig; cone -s -a -O {} -R {}; {runs}; strash; &get -n; &glucose",
            outputs.start,
            outputs.len()
        ));
        assert!(log.contains("SATISFIABLE"), "the solver gave up: {log}");
        !log.contains("UNSATISFIABLE")
    }

    fn named(&self, prefix: &str) -> Vec<&str> {
        let names = self.wires.iter().map(|(name, _)| name.as_str());
        names.filter(|name| name.starts_with(prefix)).collect()
    }

    fn depth(&self, wire: &str) -> usize {
        self.wires.iter().find(|(name, _)| name == wire).unwrap().1
    }

    fn yosys(&self, script: &str) {
        fs::write(self.directory.path().join("script.ys"), script).unwrap();
        tool(self.directory.path(), "yosys", "yosys", &["-q", "-s", "script.ys"]);
    }

    fn abc(&self, script: &str) -> String {
        tool(self.directory.path(), "yosys", "yosys-abc", &["-c", script])
    }
}

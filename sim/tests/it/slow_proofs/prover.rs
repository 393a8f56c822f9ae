//! Induction with Yosys's SAT solver, one fact at a time. See docs/internals/proofs.md.

use std::fs;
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

/// One question for the solver.
struct Query {
    name: String,
    /// From any state, and not only from power-up.
    from_anywhere: bool,
    arguments: String,
}

impl Prover {
    /// Joins `proofs/{proof}.sv` to the module `module` of the exported `design`.
    pub fn new(proof: &str, defines: &str, design: &str, module: &str) -> Self {
        let mut prover = Self {
            directory: tempfile::tempdir().unwrap(),
            source: with_includes(&format!("{proof}.sv")),
            defines: defines.to_owned(),
            wires: Vec::new(),
        };
        let file = |name| prover.directory.path().join(name);
        fs::write(file("design.v"), design).unwrap();
        fs::write(file("proof.sv"), &prover.source).unwrap();
        prover.yosys(&format!(
            "read_verilog design.v; hierarchy -top {module}; proc; memory_collect; memory_map; \
             flatten; write_rtlil design.il"
        ));
        let netlist = fs::read_to_string(file("design.il")).unwrap();
        fs::write(file("probes.vh"), probes::declarations(&netlist, &prover.source)).unwrap();
        // `check` finds a probe that names nothing, which would otherwise be a free input.
        prover.join("flatten", "check -assert");
        prover
    }

    /// The proof's second half, under `CONSEQUENCES`. The design is left out, which makes the
    /// solver's work small: its signals are free but for the facts that this half assumes.
    pub fn consequences(mut self) -> Self {
        let first_half = std::mem::take(&mut self.wires);
        self.defines += " -DCONSEQUENCES";
        let names: String = first_half.iter().map(|(name, _)| format!(" w:{name}")).collect();
        self.join(
            "delete proof/dut; flatten",
            &format!("setattr -unset keep{names}; clean -purge"),
        );
        self.wires.retain(|wire| !first_half.contains(wire));
        self
    }

    /// Makes the netlist, and finds the proof's wires in it.
    fn join(&mut self, flatten: &str, last_step: &str) {
        let defines = &self.defines;
        self.yosys(&format!(
            "read_rtlil design.il; read_verilog -sv -noautowire {defines} proof.sv; \
             hierarchy -top proof; proc; {flatten}; \
             setattr -set keep 1 w:holds_* w:goal_* w:assumes_* w:reaches_* w:meets_*; \
             opt -fast -keepdc -purge; dffunmap; setattr -unset init; {last_step}\nwrite_rtlil proof.il"
        ));

        let netlist = fs::read_to_string(self.directory.path().join("proof.il")).unwrap();
        for (before, after) in self.source.lines().filter_map(|line| line.split_once("wire ")) {
            let name = after.split(' ').next().unwrap().to_owned();
            let depth = before.split_whitespace().find_map(|word| word.parse().ok()).unwrap_or(1);
            match self.wires.iter_mut().find(|(known, _)| *known == name) {
                Some((_, known)) => *known = depth.max(*known),
                None if netlist.contains(&format!("wire \\{name}\n")) => {
                    self.wires.push((name, depth))
                }
                None => {}
            }
        }
    }

    /// The facts that fail at power-up or in their inductive step. None means that all hold always.
    pub fn unproved(&self) -> Vec<String> {
        let facts = self.named("holds_");
        assert!(!facts.is_empty());
        let proofs: String = facts.iter().map(|fact| format!(" -prove {fact} 1")).collect();
        let arguments = format!("-seq {} {}{proofs}", self.deepest(), self.assumptions());
        let base = Query { name: "the base case".into(), from_anywhere: false, arguments };
        let steps = facts.iter().map(|fact| self.step(fact));
        self.with_a_model([base].into_iter().chain(steps).collect())
    }

    /// The covers that cannot be met: `reaches_*` within `clocks` of power-up, and `meets_*` from
    /// a state that the induction assumes.
    pub fn uncovered(&self, clocks: usize) -> Vec<String> {
        let reached = self.named("reaches_").into_iter().map(|cover| self.search(cover, 0, clocks));
        let met = self.named("meets_").into_iter().map(|cover| {
            let clocks = self.depth(cover) + 1;
            let given = self.given(clocks, &self.named("holds_"));
            let arguments = format!("-seq {clocks} {given} -set-at {clocks} {cover} 1");
            Query { name: cover.into(), from_anywhere: true, arguments }
        });
        let queries: Vec<_> = reached.chain(met).collect();
        let mut covers: Vec<_> = queries.iter().map(|query| query.name.clone()).collect();
        assert!(!covers.is_empty());
        let covered = self.with_a_model(queries);
        covers.retain(|cover| !covered.contains(cover));
        covers
    }

    /// Whether a run of `clocks` from power-up breaks the fact, so that no proof of it can pass.
    pub fn refutes(&self, fact: &str, clocks: usize) -> bool {
        !self.with_a_model(vec![self.search(fact, 1, clocks)]).is_empty()
    }

    /// Whether the fact's inductive step fails.
    pub fn step_fails(&self, fact: &str) -> bool {
        !self.with_a_model(vec![self.step(fact)]).is_empty()
    }

    /// Looks for a run from power-up in which the wire is not always `level`.
    fn search(&self, wire: &str, level: u8, clocks: usize) -> Query {
        let arguments = format!("-seq {clocks} {} -prove {wire} {level}", self.assumptions());
        Query { name: wire.into(), from_anywhere: false, arguments }
    }

    /// All facts hold in the clocks before, and those above this one in the last clock too.
    fn step(&self, fact: &str) -> Query {
        let depth = self.depth(fact);
        let facts = self.named("holds_");
        let last = depth + 1;
        let above = facts.iter().take_while(|other| **other != fact);
        let above: String = above.map(|other| format!(" -set-at {last} {other} 1")).collect();
        let goal = fact.replace("holds_", "goal_");
        let goal = if self.named(&goal).is_empty() { fact } else { &goal };
        let given = self.given(depth, &facts);
        let arguments = format!("-seq {last} {given}{above} -prove-skip {depth} -prove {goal} 1");
        Query { name: fact.into(), from_anywhere: true, arguments }
    }

    fn given(&self, clocks: usize, facts: &[&str]) -> String {
        let each = |clock| facts.iter().map(move |fact| format!(" -set-at {clock} {fact} 1"));
        self.assumptions() + &(1..=clocks).flat_map(each).collect::<String>()
    }

    fn assumptions(&self) -> String {
        self.named("assumes_").iter().map(|rule| format!(" -set {rule} 1")).collect()
    }

    fn named(&self, prefix: &str) -> Vec<&str> {
        self.wires
            .iter()
            .map(|(name, _)| name.as_str())
            .filter(|name| name.starts_with(prefix))
            .collect()
    }

    fn depth(&self, wire: &str) -> usize {
        self.wires.iter().find(|(name, _)| name == wire).unwrap().1
    }

    fn deepest(&self) -> usize {
        self.wires.iter().map(|(_, depth)| *depth).max().unwrap()
    }

    /// The queries for which the solver finds a run: a counterexample, or a cover's witness.
    fn with_a_model(&self, queries: Vec<Query>) -> Vec<String> {
        let mut script = String::from("read_rtlil proof.il\n");
        for query in &queries {
            // Every register and RAM of an export, and of a proof, is zero at power-up.
            let start = if query.from_anywhere { "" } else { "-set-init-zero" };
            script += &format!("sat -timeout 600 {start} {}\n", query.arguments);
        }
        let log = self.yosys(&script);
        let verdicts =
            log.lines().filter(|line| line.starts_with("SAT ") && line.contains(" finished - "));
        let found: Vec<_> = verdicts.map(|line| !line.contains("no model found")).collect();
        assert_eq!(found.len(), queries.len(), "the solver gave up on a query");
        queries
            .into_iter()
            .zip(found)
            .filter(|(_, found)| *found)
            .map(|(query, _)| query.name)
            .collect()
    }

    fn yosys(&self, script: &str) -> String {
        fs::write(self.directory.path().join("script.ys"), script).unwrap();
        tool(self.directory.path(), "yosys", "yosys", &["-s", "script.ys"])
    }
}

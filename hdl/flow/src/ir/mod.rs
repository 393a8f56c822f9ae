//! A design in a form that any HDL can print: flat names, plain vectors and exact widths.
//!
//! Every net has one driver, and every combinational process drives one net. So a simulator that
//! orders processes by what they read and write finds a loop only where the logic has one.

mod comment;
mod expression;
mod walk;

pub use expression::{Expression, Kind, Operator, Reduction};
pub use walk::for_each_read;

pub use self::comment::Comment;

/// A position in [`Module::nets`].
pub type NetId = usize;

#[derive(Debug, Default, PartialEq)]
pub struct Module {
    pub name: String,
    pub comment: Comment,
    /// What the file's header says of a top's reset.
    pub notes: Vec<String>,
    /// In capitals, so a language that ignores case must keep them apart from the nets.
    pub constants: Vec<Constant>,
    /// The ports come first. Only a top's ports can be named as keywords are.
    pub nets: Vec<Net>,
    pub logic: Vec<Logic>,
    pub processes: Vec<ClockedProcess>,
    pub memories: Vec<Memory>,
    pub instances: Vec<Instance>,
    /// A free name, and the bits that nothing reads.
    pub unused: (String, Vec<Expression>),
}

#[derive(Debug, PartialEq)]
pub struct Constant {
    pub name: String,
    pub width: usize,
    pub value: u128,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Net {
    pub name: String,
    pub width: usize,
    pub role: Role,
    pub comment: Comment,
    pub attributes: Vec<Attribute>,
}

/// A name and a text, for a vendor's tool.
pub type Attribute = (&'static str, String);

impl Net {
    pub fn new(name: String, width: usize, role: Role) -> Self {
        Self { name, width, role, comment: Comment::default(), attributes: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Input,
    Output,
    Wire,
    /// Holds its value between clock edges.
    Register,
}

/// The combinational driver of one net.
#[derive(Debug, PartialEq)]
pub enum Logic {
    Continuous(NetId, Expression),
    /// Assigns the net on every path. A read of that net sees the assignments above it.
    Process(NetId, Vec<Statement>),
}

/// Runs at each rising edge. Reads see the values from before the edge.
#[derive(Debug, PartialEq)]
pub struct ClockedProcess {
    pub clock: Expression,
    pub body: Vec<Statement>,
    pub clear: Option<Clear>,
}

/// Takes a process's place, with or without an edge, while `signal` is high.
#[derive(Debug, PartialEq)]
pub struct Clear {
    pub signal: Expression,
    pub body: Vec<Statement>,
}

#[derive(Debug, PartialEq)]
pub enum Statement {
    /// `target` is a net or a slice of one.
    Assign {
        target: Expression,
        value: Expression,
    },
    If {
        condition: Expression,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// The last arm also takes every value that no label names.
    Case {
        selector: Expression,
        arms: Vec<(Option<Expression>, Vec<Statement>)>,
    },
}

/// A RAM with a registered read.
#[derive(Debug, PartialEq)]
pub struct Memory {
    pub name: String,
    /// A free name for a loop over the words.
    pub index: String,
    pub depth: usize,
    pub write: MemoryPort,
    /// Its data is the registers that it loads.
    pub read: MemoryPort,
}

#[derive(Debug, PartialEq)]
pub struct MemoryPort {
    pub clock: Expression,
    pub enable: Expression,
    pub address: Expression,
    pub data: Expression,
}

#[derive(Debug, PartialEq)]
pub struct Instance {
    pub name: String,
    pub comment: Comment,
    /// A position in the design's list of modules.
    pub module: usize,
    /// For each of that module's ports: a net, a slice of one, or a constant.
    pub connections: Vec<Expression>,
}

impl Instance {
    pub fn new(name: String, module: usize, connections: Vec<Expression>) -> Self {
        Self { name, comment: Comment::default(), module, connections }
    }
}

impl Module {
    pub fn ports(&self) -> impl Iterator<Item = &Net> {
        self.nets.iter().take_while(|net| matches!(net.role, Role::Input | Role::Output))
    }
}

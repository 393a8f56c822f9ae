//! Verilog compiled by Verilator into a shared library, which is cached and loaded.

mod cache;
mod compile;
mod library;
mod shim;

use std::io;
use std::path::PathBuf;

use hsc_flow::ExportError;
use hsc_hdl::Port;

use self::cache::Entry;
use self::compile::Recipe;
pub(crate) use self::library::Verilated;

/// Why Verilog could not be made to run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum VerilatorError {
    /// The design has no Verilog.
    #[error(transparent)]
    Export(#[from] ExportError),
    /// Verilator or the C++ compiler is not on the `PATH`.
    #[error(
        "`{0}` is not installed: this engine needs Verilator 5 and a C++ compiler \
         (on Debian or Ubuntu, `apt install verilator g++`)"
    )]
    MissingTool(String),
    /// One of them failed.
    #[error("`{tool}` failed:\n{log}")]
    Tool {
        /// The program.
        tool: String,
        /// What it printed.
        log: String,
    },
    /// The user has no cache directory.
    #[error("there is no home directory for the compiled gateware: set HSC_CACHE to a directory")]
    NoCache,
    /// The cache cannot be written.
    #[error(
        "cannot keep the compiled gateware in {} ({cause}): set HSC_CACHE to another directory",
        directory.display()
    )]
    Cache {
        /// The cache.
        directory: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// The system will not load what was compiled.
    #[error("cannot load the compiled gateware ({0}): set HSC_CACHE to another directory")]
    Load(String),
    /// A port does not fit the bench's values.
    #[error("the port `{name}` has {width} bits, and a bench takes 1 to 128")]
    PortWidth {
        /// The port.
        name: String,
        /// Its bits.
        width: usize,
    },
}

/// How to compile, and where to keep the result.
#[derive(Clone, Debug)]
pub struct Verilator {
    cache: Option<PathBuf>,
    flags: Vec<String>,
    optimisation: u8,
    on_compile: fn(),
}

impl Default for Verilator {
    fn default() -> Self {
        Self { cache: None, flags: Vec::new(), optimisation: 2, on_compile: || () }
    }
}

impl Verilator {
    /// Keeps libraries under `directory`, and not under `$HSC_CACHE` or the user's cache.
    #[must_use]
    pub fn with_cache(self, directory: impl Into<PathBuf>) -> Self {
        Self { cache: Some(directory.into()), ..self }
    }

    /// Adds arguments for Verilator. Files that they name are no part of the cache's key, so
    /// other modules belong in the text.
    #[must_use]
    pub fn with_flags(mut self, flags: &[&str]) -> Self {
        self.flags.extend(flags.iter().map(|&flag| flag.to_owned()));
        self
    }

    /// Sets the C++ compiler's `-O` level, which is 2 otherwise.
    #[must_use]
    pub fn with_optimisation(self, optimisation: u8) -> Self {
        Self { optimisation, ..self }
    }

    /// Calls `on_compile` before the wait for a library that is not in the cache.
    #[must_use]
    pub fn on_compile(self, on_compile: fn()) -> Self {
        Self { on_compile, ..self }
    }

    /// Powers up the module `top` of `text`.
    pub(crate) fn start(
        &self,
        text: &str,
        top: &str,
        ports: &[Port],
        clock: &str,
    ) -> Result<Verilated, VerilatorError> {
        let recipe = Recipe::new(text, top, ports, clock, &self.flags, self.optimisation)?;
        let root = self.cache.clone().or_else(cache::default_root);
        let entry = Entry::new(&root.ok_or(VerilatorError::NoCache)?, &recipe.key())?;
        let library = entry.get_or_build(self.on_compile, |directory| recipe.build(directory))?;
        Verilated::load(&library, ports.len())
    }
}

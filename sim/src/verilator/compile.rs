//! Runs Verilator and the C++ compiler.
//!
//! Verilator's makefiles refuse a directory with a space in its path, and would parse its
//! headers once for each file. So everything is compiled as one file, without `make`.

use std::env::{self, consts};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use hsc_hdl::Port;

use super::{VerilatorError, cache, shim};

const VERILATOR_FLAGS: &str = "--cc -O3 --x-assign 0 --x-initial 0 --no-timing -Wno-fatal \
                               -Wno-lint -Wno-style --Mdir generated design.v wrapper.v";

/// `-fwhole-program` drops the unused bulk of the runtime before time is spent optimising it.
const COMPILER_FLAGS: &str = "-std=gnu++17 -w -shared -fPIC -fvisibility=hidden -fwhole-program \
                              -pthread -Igenerated whole.cpp";

const LIBRARY: &str = "library";

/// Everything that decides what a library holds.
pub(super) struct Recipe<'a> {
    installation: String,
    text: &'a str,
    wrapper: String,
    functions: String,
    verilator_flags: Vec<String>,
    compiler_flags: Vec<String>,
}

impl<'a> Recipe<'a> {
    pub(super) fn new(
        text: &'a str,
        top: &str,
        ports: &[Port],
        clock: &str,
        flags: &[String],
        optimisation: u8,
    ) -> Result<Self, VerilatorError> {
        if let Some(port) = ports.iter().find(|port| !(1..=128).contains(&port.width)) {
            return Err(VerilatorError::PortWidth { name: port.name.clone(), width: port.width });
        }
        let words = |line: String| line.split_whitespace().map(String::from).collect::<Vec<_>>();
        let names = format!("--top-module {} --prefix {}", shim::WRAPPER, shim::CLASS);
        Ok(Self {
            installation: installation()?,
            text,
            wrapper: shim::wrapper(top, ports),
            functions: shim::functions(ports, clock),
            verilator_flags: [&words(format!("{VERILATOR_FLAGS} {names}")), flags].concat(),
            compiler_flags: words(format!("{COMPILER_FLAGS} -O{optimisation} -o {LIBRARY}")),
        })
    }

    /// It includes the kind of machine, since several may share a home directory.
    pub(super) fn key(&self) -> String {
        let machine = [consts::OS, consts::ARCH, &self.installation];
        let sources = [self.text, &self.wrapper, &self.functions];
        let flags = self.verilator_flags.iter().chain(&self.compiler_flags).map(String::as_str);
        cache::digest(machine.into_iter().chain(sources).chain(flags).map(str::as_bytes))
    }

    /// Compiles in the empty `directory`, and gives the library's path.
    pub(super) fn build(&self, directory: &Path) -> Result<PathBuf, VerilatorError> {
        let unwritable = |cause| VerilatorError::Cache { directory: directory.to_owned(), cause };
        let write = |name, text: &str| fs::write(directory.join(name), text).map_err(unwritable);
        write("design.v", self.text)?;
        write("wrapper.v", &self.wrapper)?;
        run(Command::new("verilator").args(&self.verilator_flags).current_dir(directory))?;

        let includes = includes(&directory.join("generated")).map_err(unwritable)?;
        write("whole.cpp", &(includes + &self.functions))?;
        let root = run(Command::new("verilator").args(["--getenv", "VERILATOR_ROOT"]))?;
        let runtime = Path::new(root.trim()).join("include");
        let compiler = env::var_os("CXX").filter(|name| !name.is_empty());
        let mut command = Command::new(compiler.unwrap_or(OsString::from("c++")));
        command.arg("-I").arg(runtime.join("vltstd")).arg("-I").arg(runtime);
        run(command.args(&self.compiler_flags).current_dir(directory))?;
        Ok(directory.join(LIBRARY))
    }
}

/// Tells one Verilator from another. Asking for its version takes as long as 100,000 clocks.
fn installation() -> Result<String, VerilatorError> {
    let search = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&search).find_map(|directory| {
        let path = directory.join("verilator").canonicalize().ok()?;
        let file = path.metadata().ok().filter(fs::Metadata::is_file)?;
        Some(format!("{path:?} {:?} {:?}", file.modified().ok()?, env::var_os("VERILATOR_ROOT")))
    });
    found.map_or_else(|| run(Command::new("verilator").arg("--version")), Ok)
}

/// An `#include` for each C++ file of the design and of the runtime, which differ between
/// Verilator's versions. It lists them for `make`, one to an indented line.
fn includes(generated: &Path) -> io::Result<String> {
    let list = fs::read_to_string(generated.join(format!("{}_classes.mk", shim::CLASS)))?;
    let indented = list.lines().filter(|line| line.starts_with([' ', '\t']));
    let names = indented.filter_map(|line| line.split_whitespace().next());
    Ok(names.map(|name| format!("#include \"{name}.cpp\"\n")).collect())
}

/// Gives what the tool printed.
fn run(command: &mut Command) -> Result<String, VerilatorError> {
    let tool = command.get_program().to_string_lossy().into_owned();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
    match command.stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => Ok(text(&output.stdout)),
        Ok(output) => {
            Err(VerilatorError::Tool { tool, log: text(&[output.stdout, output.stderr].concat()) })
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(VerilatorError::MissingTool(tool))
        }
        Err(error) => Err(VerilatorError::Tool { tool, log: error.to_string() }),
    }
}

//! The `hsc` command.

mod bitfile;
#[cfg(feature = "gateware")]
mod build;
mod bus;
mod completions;
mod counter_options;
mod counting;
#[cfg(feature = "gateware")]
mod demo;
mod device;
mod device_counters;
mod diff;
#[cfg(test)]
mod documented;
#[cfg(feature = "gateware")]
mod export_options;
mod failure;
mod files;
#[cfg(feature = "gateware")]
mod generate;
mod harmless;
mod input;
mod interrupt;
mod launcher;
mod link;
mod load;
mod manual;
#[cfg(feature = "gateware")]
mod monitor_options;
mod names;
mod output;
mod overwrite;
mod pack;
mod presentation;
mod progress;
mod record;
#[cfg(feature = "gateware")]
mod regs;
#[cfg(target_os = "linux")]
mod removal;
mod repeat;
mod report;
mod run;
#[cfg(target_os = "linux")]
mod serve;
mod size;
mod top;
mod topo;
mod unpack;
mod values;
mod watching;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// A passive hardware memory monitor: who touched which memory how often.
#[derive(Parser)]
#[command(name = "hsc", version, after_help = "Start with:\n  hsc demo")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a small parallel program through the gateware; keep its waveform and the Verilog
    #[cfg(feature = "gateware")]
    Demo(demo::Args),
    /// Replay a trace through a simulated monitor and report its hot ranges
    Run(Box<run::Args>),
    /// Watch a monitor live: hot ranges, rates, loss and utilisation
    Top(top::Args),
    /// Stream a live monitor into a capture
    Record(record::Args),
    /// Put a simulated board on a pseudo-terminal
    #[cfg(target_os = "linux")]
    Serve(Box<serve::Args>),
    /// Report on a capture, or on the sum of several
    Report(report::Args),
    /// Show what changed between two captures
    Diff(diff::Args),
    /// Find the entries, granularity and profile that a trace needs
    Size(size::Args),
    /// Route, lay out and place an MPI job's ranks on a Tofu network
    #[command(subcommand)]
    Topo(Box<topo::Action>),
    /// Export gateware as one self-contained file
    #[cfg(feature = "gateware")]
    Gen(Box<generate::Args>),
    /// Export the register map for a compiler or another tool
    #[cfg(feature = "gateware")]
    Regs(regs::Args),
    /// Build a bitstream for a board with Yosys and nextpnr
    #[cfg(feature = "gateware")]
    Build(Box<build::Args>),
    /// Print the words that configure a monitor
    #[command(subcommand)]
    Pack(pack::Monitor),
    /// Decode a dump of the ring's records
    Unpack(unpack::Args),
    /// Inspect or convert an FPGA configuration file
    #[command(subcommand)]
    Bitfile(bitfile::Action),
    /// Store bitfiles on a board, and load one into its monitor's FPGA
    Load(load::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
    /// Write the man pages
    Man(manual::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        #[cfg(feature = "gateware")]
        Command::Demo(args) => args.execute(),
        Command::Run(args) => args.execute(),
        Command::Top(args) => args.execute(),
        Command::Record(args) => args.execute(),
        #[cfg(target_os = "linux")]
        Command::Serve(args) => args.execute(),
        Command::Report(args) => args.execute(),
        Command::Diff(args) => args.execute(),
        Command::Size(args) => args.execute(),
        Command::Topo(action) => action.execute(),
        #[cfg(feature = "gateware")]
        Command::Gen(args) => args.execute(),
        #[cfg(feature = "gateware")]
        Command::Build(args) => args.execute(),
        #[cfg(feature = "gateware")]
        Command::Regs(args) => args.execute(),
        Command::Pack(monitor) => monitor.execute(),
        Command::Unpack(args) => args.execute(),
        Command::Bitfile(action) => action.execute(),
        Command::Load(args) => args.execute(),
        Command::Completions(args) => args.execute(Cli::command()),
        Command::Man(args) => args.execute(Cli::command()),
    };
    outcome.map_or_else(failure::report, |()| ExitCode::SUCCESS)
}

//! The options that say how a design is exported, and to which files.

use std::marker::PhantomData;
use std::path::PathBuf;

use anyhow::Result;
use clap::parser::ValueSource;
use clap::{ArgMatches, Command, FromArgMatches};
use hsc_flow::{ConstraintFormat, ExportError, ExportOptions, Language};
use hsc_hdl::Design;

use crate::failure::wrong_call;
use crate::{files, output, values};

type Named<T> = (&'static str, T);

const LANGUAGES: &[Named<Language>] = &[("verilog", Language::Verilog), ("vhdl", Language::Vhdl)];
const CONSTRAINTS: &[Named<ConstraintFormat>] =
    &[("xdc", ConstraintFormat::Xdc), ("sdc", ConstraintFormat::Sdc)];

#[derive(clap::Args)]
#[group(id = "export")]
pub struct Args {
    /// The language [default: vhdl for a FILE that ends in .vhd or .vhdl, else verilog]
    #[arg(long, value_parser = values::one_of(LANGUAGES, |(name, _)| name))]
    lang: Option<Named<Language>>,
    /// The top module's name, which also prefixes the others [default: the block's, with _
    /// for -, or hsc_monitor]
    #[arg(long, value_name = "TOP")]
    name: Option<String>,
    /// For an ASIC: registers and RAM start unknown, and `rst` clears every register
    #[arg(long)]
    no_initial_values: bool,
    /// Give VHDL's ports Vivado's interface attributes, as Verilog's always have
    #[arg(long)]
    port_attributes: bool,
    /// The file to write; `-` is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Also write the timing constraints of the clock crossings: FILE with this extension
    #[arg(long, value_name = "FORMAT", value_parser = values::one_of(CONSTRAINTS, |(name, _)| name))]
    constraints: Option<Named<ConstraintFormat>>,
    /// Also write a FuseSoC core file: FILE with the extension .core
    #[arg(long)]
    fusesoc: bool,
}

impl Args {
    /// Writes `design`, and what was asked for beside it.
    pub fn write(&self, design: &dyn Design, default_name: &str, recipe: &[String]) -> Result<()> {
        let name = self.name.as_deref().unwrap_or(default_name);
        let mut options = self.options(recipe);
        let text = hsc_flow::export_with(design, name, &options).map_err(blame)?;
        let mut beside = Vec::new();
        if let Some((extension, format)) = self.constraints {
            let path = self.beside("--constraints", extension)?;
            options.command =
                options.command.map(|it| format!("{it} --constraints {extension} -o FILE"));
            beside.push((path, hsc_flow::export_constraints(design, name, &options, format)?));
        }
        if self.fusesoc {
            let path = self.beside("--fusesoc", "core")?;
            let file = self.output.file_name().unwrap_or_default().to_string_lossy();
            beside.push((path, hsc_flow::fusesoc_core(name, &file, options.language)));
        }
        output::write_text(&self.output, &text)?;
        beside.iter().try_for_each(|(path, text)| output::write_text(path, text))
    }

    fn options(&self, recipe: &[String]) -> ExportOptions {
        let chosen = self.lang.map(|(_, language)| language);
        let language = chosen.or_else(|| Language::of_file(&self.output));
        let mut options = ExportOptions::new(language.unwrap_or(Language::Verilog));
        options.initial_values = !self.no_initial_values;
        options.port_attributes |= self.port_attributes;
        let lang = if options.language == Language::Vhdl { " --lang vhdl" } else { "" };
        options.command = Some(format!("hsc gen {}{lang}", recipe.join(" ")));
        options
    }

    /// The export's file with another extension.
    fn beside(&self, option: &str, extension: &str) -> Result<PathBuf> {
        let path = self.output.with_extension(extension);
        if files::is_standard(&self.output) || path == self.output {
            return Err(wrong_call(
                option,
                "name the export's file with -o, as in -o hsc_monitor.v",
            ));
        }
        Ok(path)
    }
}

fn blame(error: ExportError) -> anyhow::Error {
    match error {
        ExportError::TopName(_) => wrong_call("--name", error),
        _ => error.into(),
    }
}

/// The arguments of `A` that shape the text, quoted for a shell. They stand in the order of the help, and
/// without those that name files to write, so that one design gives one header.
pub struct Recipe<A>(pub Vec<String>, PhantomData<fn() -> A>);

impl<A: clap::Args> FromArgMatches for Recipe<A> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let command = A::augment_args(Command::new("gen"));
        let mut words = Vec::new();
        for argument in command.get_arguments() {
            let id = argument.get_id().as_str();
            if matches.value_source(id) != Some(ValueSource::CommandLine)
                || ["lang", "output", "constraints", "fusesoc"].contains(&id)
            {
                continue;
            }
            words.extend(argument.get_long().map(|long| format!("--{long}")));
            if argument.get_action().takes_values() {
                let values = matches.get_raw(id).into_iter().flatten();
                let values: Vec<_> = values.map(|value| value.to_string_lossy()).collect();
                words.push(quoted(&values.join(",")));
            }
        }
        Ok(Self(words, PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|recipe| *self = recipe)
    }
}

/// It has no arguments of its own.
impl<A: clap::Args> clap::Args for Recipe<A> {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

/// A list needs no quotes, although `shlex` would give it some.
fn quoted(value: &str) -> String {
    let quote = |item| shlex::try_quote(item).unwrap_or_default();
    value.split(',').map(quote).collect::<Vec<_>>().join(",")
}

//! `hsc bitfile`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use hsc_host::bitfile::Bitfile;
use serde_json::{Map, Value};

use crate::files;
use crate::output::OutputFile;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Check a bitfile and print its design, part and length
    #[command(after_help = "Example:\n  hsc bitfile info top.rbt")]
    Info {
        /// An .rbt, a .bit or a raw binary; `-` is standard input
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a bitfile's image for the loader's RAM, as little-endian words
    #[command(after_help = "Example:\n  hsc bitfile convert top.rbt -o top.bin")]
    Convert {
        /// An .rbt, a .bit or a raw binary; `-` is standard input
        file: PathBuf,
        /// Where the image goes; `-` is standard output
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
}

impl Action {
    pub fn execute(self) -> Result<()> {
        match self {
            Self::Info { file, json } => info(&read(&file)?, json),
            Self::Convert { file, output } => {
                let is_same = |input| output.canonicalize().is_ok_and(|output| output == input);
                if file.canonicalize().is_ok_and(is_same) {
                    let cause = format!("{} is the input: give another name", output.display());
                    return Err(crate::failure::wrong_call("--output", cause));
                }
                convert(&read(&file)?, &output)
            }
        }
    }
}

pub fn read(path: &Path) -> Result<Bitfile> {
    let (name, input) = files::open(path)?;
    Ok(Bitfile::from_reader(input, &name)?)
}

fn info(bitfile: &Bitfile, json: bool) -> Result<()> {
    let fields = [
        ("format", Some(bitfile.format().to_string().into())),
        ("design", bitfile.design().map(Value::from)),
        ("part", bitfile.part().map(Value::from)),
        ("date", bitfile.date().map(Value::from)),
        ("bits", Some(bitfile.bits().into())),
        ("bytes", Some(bitfile.bytes().len().into())),
    ];
    let mut given = fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
    files::print(|out| match json {
        true => writeln!(out, "{:#}", Value::from(Map::from_iter(given))),
        false => given.try_for_each(|(key, value)| match value {
            Value::String(text) => writeln!(out, "{key:<8}{text}"),
            number => writeln!(out, "{key:<8}{number}"),
        }),
    })
}

fn convert(bitfile: &Bitfile, output: &Path) -> Result<()> {
    let words = bitfile.to_ram_words();
    let write =
        |out: &mut dyn Write| words.iter().try_for_each(|word| out.write_all(&word.to_le_bytes()));
    if files::is_standard(output) {
        return files::print_bytes(write);
    }
    OutputFile::create(output)?.fill(write)?.commit()
}

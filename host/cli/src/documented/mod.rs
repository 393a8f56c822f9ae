//! Gives every call of `hsc` in the docs and the examples to the real parser.

mod find;

use std::fs;
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser};
use hsc_analysis::DeviceAddress;

use crate::Cli;
use find::Call;

/// The subcommands that this build lacks.
const ABSENT: &[&str] =
    if cfg!(feature = "gateware") { &[] } else { &["demo", "gen", "regs", "build"] };

fn check(Call { words, is_inline }: &Call) -> Result<(), String> {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    if ABSENT.contains(&words[0]) {
        let devices = words.windows(2).filter(|it| it[0] == "--device" && !is_placeholder(it[1]));
        let parsed =
            devices.into_iter().try_for_each(|it| it[1].parse::<DeviceAddress>().map(drop));
        return parsed.map_err(|error| error.to_string());
    }
    match words.iter().any(|word| is_placeholder(word) || word.contains(['[', '|'])) {
        true => check_synopsis(&words),
        false => parse(&words, *is_inline),
    }
}

/// `FILE`, `CAPTURE...`, `x,y,z,a,b,c` or `$variable`, but not `STAT.toml`.
fn is_placeholder(word: &str) -> bool {
    let is_name = word.starts_with(char::is_uppercase)
        && word.chars().all(|it| !it.is_lowercase() || it == 'x');
    is_name || word.starts_with("x,y,z") || word.contains(['$', '…']) || word == "..."
}

fn parse(words: &[&str], may_be_partial: bool) -> Result<(), String> {
    let Err(error) = Cli::try_parse_from(["hsc"].iter().chain(words)) else { return Ok(()) };
    let is_partial = match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => return Ok(()),
        ErrorKind::InvalidValue => {
            error.get(ContextKind::InvalidValue).is_some_and(|value| value.to_string().is_empty())
        }
        ErrorKind::MissingRequiredArgument
        | ErrorKind::MissingSubcommand
        | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => true,
        _ => false,
    };
    if is_partial && may_be_partial { Ok(()) } else { Err(error.to_string()) }
}

/// A synopsis is no call, so each of its words and options is tried alone, with each alternative.
fn check_synopsis(words: &[&str]) -> Result<(), String> {
    let words = words.iter().map(|word| word.trim_end_matches("...").trim_matches(['[', ']']));
    let mut words = words.filter(|word| !["", "|"].contains(word)).peekable();
    let (mut command, mut path) = (Cli::command(), Vec::new());
    while let Some(word) = words.next() {
        let is_option = word.starts_with('-');
        let values = words.next_if(|next| is_option && !next.starts_with('-')).unwrap_or_default();
        for choice in word.split('|').filter(|it| !is_placeholder(it)) {
            for value in values.split('|') {
                let value = Some(value).filter(|it| !it.is_empty() && !is_placeholder(it));
                parse(&[&path[..], &[choice], value.as_slice()].concat(), true).or_else(
                    |error| {
                        // In `coords RANK|ranks COORDINATES`, the second name is the first's sibling.
                        let parent = path.split_last().filter(|_| !is_option && choice != word);
                        parse(&[parent.ok_or(error)?.1, &[choice]].concat(), true)
                    },
                )?;
            }
        }
        let first = word.split('|').next().unwrap();
        if let Some(inner) = command.find_subcommand(first) {
            command = inner.clone();
            path.push(first);
        }
    }
    Ok(())
}

fn files_at(path: PathBuf) -> Vec<PathBuf> {
    match path.is_dir() {
        true => fs::read_dir(path).unwrap().flat_map(|it| files_at(it.unwrap().path())).collect(),
        false => vec![path],
    }
}

#[test]
fn every_command_in_the_docs_and_the_examples_parses() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let (mut faults, mut found) = (String::new(), [0; 2]);
    for path in ["README.md", "docs", "examples"].into_iter().flat_map(|it| files_at(root.join(it)))
    {
        let Ok(text) = String::from_utf8(fs::read(&path).unwrap()) else { continue };
        let is_page = path.extension().is_some_and(|ending| ending == "md");
        for call in if is_page { find::in_page(&text) } else { find::in_script(&text) } {
            found[usize::from(call.is_inline)] += 1;
            if let Err(error) = check(&call) {
                faults += &format!("{}: hsc {}\n{error}\n", path.display(), call.words.join(" "));
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
    assert!(found[0] >= 50 && found[1] >= 40, "too few in blocks and in sentences: {found:?}");
}

#[test]
fn a_wrong_command_is_caught_wherever_it_stands() {
    let pages = [
        "    hsc demo --device /dev/ttyUSB1",
        "    $ hsc record --device /dev/ttyUSB1 -o a.hsc",
        "    hsc record --device serial:/dev/ttyUSB1",
        "Then `hsc run\n--wrong` does it.",
        "| a |\n|---|\n| `hsc topo wrong` |",
        "```sh\nhsc run a.csv \\\n  --granularity wrong\n```",
        "```sh\n./app | hsc run - --wrong > out\n```",
        "```sh\nmpirun -n 4 hsc run a.csv --wrong\n```",
        "```sh\ncargo run --release -- wrong\n```",
        "```sh\nA=1 target/release/hsc wrong && true\n```",
        "- item\n\n      hsc wrong",
        "    hsc run TRACE [--json]\n        [--csv | --wrong N]",
        "    hsc run TRACE [--window aligned|wrong]",
        "    hsc topo route|wrong JOB",
    ];
    for page in pages {
        let calls = find::in_page(page);
        assert_eq!(calls.len(), 1, "{page}");
        assert!(check(&calls[0]).is_err(), "{page}");
    }
}

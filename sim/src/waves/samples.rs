//! Reads a VCD back as what each rising edge sampled.

use std::io;

use thiserror::Error;
use vcd::{Command, IdCode, ScopeItem, Value, Var};

/// Why a diagram cannot be drawn.
#[derive(Debug, Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DiagramError {
    #[error("cannot write or read the VCD: {0}")]
    Vcd(#[from] io::Error),
    #[error("no signal is named `{name}`; the waveform has {}", known.join(", "))]
    UnknownSignal { name: String, known: Vec<String> },
    #[error("`{name}` could be any of {}; give more of its path", matches.join(", "))]
    AmbiguousSignal { name: String, matches: Vec<String> },
    #[error("none of the waveform's {clocks} clocks is in the range")]
    NoClocks { clocks: usize },
}

#[derive(Clone, PartialEq)]
pub(super) enum Sample {
    Level(bool),
    /// A bus in hexadecimal, or a state's name.
    Word(String),
}

/// For each rising edge of `clock`, the values of `signals` just before its timestamp.
pub(super) fn read(
    vcd: &[u8],
    clock: &str,
    signals: &[&str],
) -> Result<Vec<Vec<Sample>>, DiagramError> {
    let mut parser = vcd::Parser::new(vcd);
    let header = parser.parse_header()?;
    let mut variables = Vec::new();
    for item in &header.items {
        if let ScopeItem::Scope(top) = item {
            list(&top.items, "", &mut variables);
        }
    }
    let clock = find(&variables, clock)?;
    let codes = signals.iter().map(|name| find(&variables, name)).collect::<Result<Vec<_>, _>>()?;

    let mut now = vec![Sample::Word("x".into()); codes.len()];
    let (mut before, mut was_low, mut edges) = (now.clone(), false, Vec::new());
    for command in parser {
        let (code, sample) = match command? {
            Command::Timestamp(_) => {
                before.clone_from(&now);
                continue;
            }
            Command::ChangeScalar(code, Value::V0) => (code, Sample::Level(false)),
            Command::ChangeScalar(code, Value::V1) => (code, Sample::Level(true)),
            Command::ChangeScalar(code, other) => (code, Sample::Word(other.to_string())),
            Command::ChangeVector(code, bits) => (code, Sample::Word(hex(&bits.to_string()))),
            Command::ChangeString(code, name) => (code, Sample::Word(name)),
            _ => continue,
        };
        if code == clock {
            if was_low && sample == Sample::Level(true) {
                edges.push(before.clone());
            }
            was_low = sample == Sample::Level(false);
        }
        for (value, _) in now.iter_mut().zip(&codes).filter(|(_, wanted)| **wanted == code) {
            *value = sample.clone();
        }
    }
    Ok(edges)
}

fn list<'a>(items: &'a [ScopeItem], path: &str, variables: &mut Vec<(String, &'a Var)>) {
    for item in items {
        match item {
            ScopeItem::Var(var) => variables.push((format!("{path}{}", var.reference), var)),
            ScopeItem::Scope(inner) => {
                list(&inner.items, &format!("{path}{}.", inner.identifier), variables);
            }
            _ => {}
        }
    }
}

fn find(variables: &[(String, &Var)], name: &str) -> Result<IdCode, DiagramError> {
    if let Some((_, var)) = variables.iter().find(|(path, _)| path == name) {
        return Ok(var.code);
    }
    let ending = format!(".{name}");
    let found: Vec<_> = variables.iter().filter(|(path, _)| path.ends_with(&ending)).collect();
    let name = name.to_owned();
    match found.as_slice() {
        [(_, var)] => Ok(var.code),
        [] => {
            let known = variables.iter().map(|(path, _)| path.clone()).collect();
            Err(DiagramError::UnknownSignal { name, known })
        }
        _ => {
            let matches = found.iter().map(|(path, _)| path.clone()).collect();
            Err(DiagramError::AmbiguousSignal { name, matches })
        }
    }
}

/// Without leading zeros, and with `x` for a digit that is not known.
fn hex(binary: &str) -> String {
    let digit = |bits: &[u8]| {
        let value = u32::from_str_radix(str::from_utf8(bits).ok()?, 2).ok()?;
        char::from_digit(value, 16)
    };
    let significant = binary.trim_start_matches('0').as_bytes();
    let digits: String = significant.rchunks(4).rev().map(|b| digit(b).unwrap_or('x')).collect();
    if digits.is_empty() { "0".into() } else { digits }
}

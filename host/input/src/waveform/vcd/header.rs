//! The declarations at a VCD's start.

use super::codes::Codes;
use super::{Vcd, syntax};
use crate::waveform::error::WaveformFault;
use crate::waveform::hierarchy::{Hierarchy, limit};
use crate::waveform::paths::plain;

const LONGEST_DECLARATION: usize = 64 << 10;

impl Vcd<'_> {
    pub(super) fn read_header(
        &mut self,
        hierarchy: &mut Hierarchy,
    ) -> Result<Codes, WaveformFault> {
        let mut codes = Codes::default();
        while self.tokens.advance()? {
            match self.tokens.word() {
                b"$scope" => {
                    hierarchy.enter(&self.arguments(0)?.get(1..).unwrap_or(&[]).concat())?
                }
                b"$upscope" => hierarchy.leave(),
                b"$var" => self.declare(&mut codes, hierarchy)?,
                b"$timescale" => self.femtoseconds = femtoseconds(&self.arguments(0)?.concat()),
                b"$enddefinitions" | b"$dumpvars" => return Ok(codes),
                b"$comment" => self.read_comment(hierarchy)?,
                b"$end" => {}
                [b'$', ..] => self.skip_command()?,
                _ => {}
            }
        }
        Err(WaveformFault::CutHeader)
    }

    /// The words up to `$end`, which the first `least` words are never taken for.
    fn arguments(&mut self, least: usize) -> Result<Vec<String>, WaveformFault> {
        let (mut words, mut bytes) = (Vec::new(), 0);
        while self.tokens.advance()? {
            let word = self.tokens.word();
            if word == b"$end" && words.len() >= least {
                return Ok(words);
            }
            bytes += word.len();
            limit(bytes, LONGEST_DECLARATION, "bytes in a declaration")?;
            words.push(String::from_utf8_lossy(word).into_owned());
        }
        Err(WaveformFault::CutHeader)
    }

    /// GHDL writes `NAME is not handled` for a signal that it leaves out.
    fn read_comment(&mut self, hierarchy: &mut Hierarchy) -> Result<(), WaveformFault> {
        let mut words = Vec::new();
        while self.tokens.advance()? && self.tokens.word() != b"$end" {
            let word = self.tokens.word();
            if words.len() <= 4 {
                words.push(String::from_utf8_lossy(&word[..word.len().min(80)]).into_owned());
            }
        }
        if words.get(1..).is_some_and(|rest| rest == ["is", "not", "handled"]) {
            hierarchy.omission.get_or_insert(WaveformFault::RecordsLeftOut(plain(&words[0])));
        }
        Ok(())
    }

    fn declare(
        &mut self,
        codes: &mut Codes,
        hierarchy: &mut Hierarchy,
    ) -> Result<(), WaveformFault> {
        let words = self.arguments(3)?;
        let (kind, width, code, name) = (&words[0], &words[1], &words[2], words[3..].join(" "));
        let net = codes.declare(code.as_bytes(), hierarchy)?;
        if kind == "port" {
            hierarchy.omission = Some(WaveformFault::ExtendedVcd);
        }
        if kind.contains("real") || kind == "string" || kind == "port" {
            return Ok(());
        }
        let width = width.parse().map_err(|_| syntax("a variable's width", width.as_bytes()))?;
        hierarchy.declare(&name, net, width)
    }
}

/// Reads a timescale such as `1ps`, `244ns` or `0.5NS`.
fn femtoseconds(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(|letter: char| letter.is_ascii_alphabetic())?);
    let units = ["fs", "ps", "ns", "us", "ms", "s"];
    let thousands = units.iter().position(|known| known.eq_ignore_ascii_case(unit))?;
    let length = number.parse::<f64>().ok()? * 1000_f64.powi(thousands as i32);
    (length >= 1.0).then_some(length.round() as u64)
}

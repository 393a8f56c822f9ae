//! Readers of users' files. All take what [`Input`] unpacks and decodes.

mod error;
mod hosts;
mod json;
mod matrix;
mod monitoring;
mod nodes;
mod rows;
mod table;
mod traffic;

use std::io::{BufRead, BufReader, Read};
use std::str::FromStr;

pub use error::{ReadError, ReadFault};
pub use traffic::TrafficReader;

use super::value::ValueError;
use super::{Rank, traffic::rank};
use crate::input::Input;

/// Open MPI lists all ranks of a communicator on one line.
const LONGEST_LINE: u64 = 128 << 20;
/// The rest of a line is one field, so that a long line of separators cannot fill memory.
const MOST_FIELDS: usize = 4096;
/// Enough of a file's start to tell its format.
const PEEKED: u64 = 256;

/// An open file.
struct Source<'a> {
    name: &'a str,
    start: Vec<u8>,
    input: Box<dyn BufRead + 'a>,
}

impl<'a> Source<'a> {
    fn open(name: &'a str, input: impl Read + 'a) -> Result<Self, ReadError> {
        let unreadable = |cause| ReadError::new(name, None, cause);
        let (mut input, mut start) = (Input::new(input).map_err(unreadable)?, Vec::new());
        input.by_ref().take(PEEKED).read_to_end(&mut start).map_err(unreadable)?;
        let input = Box::new(BufReader::new(std::io::Cursor::new(start.clone()).chain(input)));
        Ok(Self { name, start, input })
    }

    /// Gives each line that is not blank, trimmed, with its number. LF, CRLF and CR end a line.
    fn for_each_line(
        mut self,
        mut take: impl FnMut(u64, &str) -> Result<(), ReadFault>,
    ) -> Result<(), ReadError> {
        let (mut buffer, mut number) = (Vec::new(), 0);
        loop {
            buffer.clear();
            match self.input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut buffer) {
                Ok(0) => return Ok(()),
                Ok(length) if (length as u64) < LONGEST_LINE => {}
                Ok(_) => {
                    return Err(ReadError::new(self.name, Some(number + 1), ReadFault::LongLine));
                }
                Err(cause) => return Err(ReadError::new(self.name, None, cause)),
            }
            for line in String::from_utf8_lossy(&buffer).trim_end_matches(['\r', '\n']).split('\r')
            {
                number += 1;
                // The marks are those of a file that was appended, and of DOS's end of file.
                let line = line
                    .trim_matches(|it: char| it.is_whitespace() || "\u{feff}\u{1a}".contains(it));
                if !line.is_empty() {
                    take(number, line)
                        .map_err(|fault| ReadError::new(self.name, Some(number), fault))?;
                }
            }
        }
    }
}

fn parse<T: FromStr>(text: &str, wanted: &str) -> Result<T, ValueError> {
    text.trim().parse().map_err(|_| ValueError::new(text, wanted))
}

fn parse_rank(text: &str) -> Result<Rank, ReadFault> {
    Ok(rank(parse(text, "a rank")?)?)
}

/// The part of a line before any comment. A spreadsheet's error is none, or its row would vanish.
fn uncommented(line: &str) -> &str {
    const ERRORS: [&str; 7] = ["REF!", "N/A", "VALUE!", "DIV/0!", "NAME?", "NUM!", "NULL!"];
    let is_error = |rest: &str| ERRORS.iter().any(|error| rest.starts_with(error));
    line.split_once('#').filter(|(_, rest)| !is_error(rest)).map_or(line, |(before, _)| before)
}

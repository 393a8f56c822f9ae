//! A configuration's register writes, for a host that has no HSC driver.

use std::io::{self, Write};

use hsc_host::TableWord;
use serde::Serialize;

use super::{NamedCounter, StaticConfig};
use crate::write::{InOrder, write_line};

#[derive(Serialize)]
struct ListingJson<'a> {
    profile: &'static str,
    counters: InOrder<'a, Vec<usize>>,
    writes: Vec<WriteJson>,
}

#[derive(Serialize)]
struct WriteJson {
    register: &'static str,
    index: u32,
    offset: String,
    value: String,
}

impl StaticConfig {
    /// Writes each register's byte offset and word on a line. All else is a `#` comment.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let profile = self.profile.name;
        writeln!(out, "# Profile {profile}. Write each word while the monitor is disabled.")?;
        for NamedCounter { name, parts } in &self.counters {
            let parts: Vec<String> = parts.iter().map(|part| format!("counter {part}")).collect();
            writeln!(out, "# {name} = {}", parts.join(" + "))?;
        }
        self.words.iter().try_for_each(|write| {
            let WriteJson { register, index, offset, value } = WriteJson::from(write);
            writeln!(out, "{offset} {value}  # {register}[{index}]")
        })
    }

    /// Writes the same as one line of JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let numbers = |counter: &NamedCounter| {
            (counter.name.clone(), counter.parts.iter().map(|part| part.get()).collect())
        };
        let counters: Vec<_> = self.counters.iter().map(numbers).collect();
        let writes = self.words.iter().map(WriteJson::from).collect();
        let profile = self.profile.name;
        write_line(out, &ListingJson { profile, counters: InOrder(&counters), writes })
    }
}

impl From<&TableWord> for WriteJson {
    fn from(write: &TableWord) -> Self {
        Self {
            register: write.register.name,
            index: write.index,
            offset: format!("{:#x}", write.offset()),
            value: format!("{:#010x}", write.word),
        }
    }
}

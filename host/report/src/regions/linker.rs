//! The maps that GNU ld and LLVM's lld write for `-Map`.

use hsc_host::text;

use super::Entry;
use super::table::lines;
use crate::document::error::{Placed, Span};

/// A name, its address and its size.
type Row<'a> = (&'a str, u64, u64, Span);

/// The script's `MEMORY` regions, or without any the output sections. `None` for another file.
pub(super) fn read_gnu(text: &str) -> Option<Result<Vec<Entry>, Placed>> {
    // This row ends the regions. The headings would not do, since ld translates them.
    let (_, default) = lines(text).find(|(line, _)| line.starts_with("*default* "))?;
    let (before, after): (Vec<_>, _) = gnu_rows(text).partition(|row| row.3.start < default.start);
    let sections = after.into_iter().filter(|row| row.3.start > default.start);
    Some(if before.is_empty() { loaded(sections) } else { entries(before.into_iter()) })
}

/// A name starts its line. After a long one, the numbers are on the next.
fn gnu_rows(text: &str) -> impl Iterator<Item = Row<'_>> {
    let next_lines = lines(text).skip(1).map(|(line, _)| line).chain([""]);
    lines(text).zip(next_lines).filter_map(|((line, span), next)| {
        let mut words = line.split_whitespace().peekable();
        let name = words.next().filter(|name| line.starts_with(name))?;
        let rest = if words.peek().is_none() && next.starts_with(' ') { next } else { "" };
        let mut words = words.chain(rest.split_whitespace());
        let mut number = || text::hex(words.next()?.strip_prefix("0x")?.as_bytes());
        Some((name, number()?, number()?, span))
    })
}

/// The output sections, since lld lists no regions. `None` for another file.
pub(super) fn read_lld(text: &str) -> Option<Result<Vec<Entry>, Placed>> {
    let headings = ["VMA", "LMA", "Size", "Align", "Out", "In", "Symbol"];
    lines(text).find(|(line, _)| line.split_whitespace().eq(headings))?;
    Some(loaded(lines(text).filter_map(|(line, span)| {
        let [address, _, size, align, name] = *Vec::from_iter(line.split_whitespace()) else {
            return None;
        };
        // What is inside a section is indented further.
        line.trim_end().strip_suffix(&format!("{align} {name}"))?;
        Some((name, text::hex(address.as_bytes())?, text::hex(size.as_bytes())?, span))
    })))
}

/// Leaves out what takes no memory: the sections at 0 that follow the program, and `.tbss`.
fn loaded<'a>(sections: impl Iterator<Item = Row<'a>>) -> Result<Vec<Entry>, Placed> {
    let sections = sections.filter(|&(name, _, size, _)| size > 0 && name != ".tbss").enumerate();
    entries(sections.filter(|(index, row)| *index == 0 || row.1 > 0).map(|(_, row)| row))
}

fn entries<'a>(rows: impl Iterator<Item = Row<'a>>) -> Result<Vec<Entry>, Placed> {
    rows.filter_map(|(name, first, size, span)| Entry::sized(name, first, size, span).transpose())
        .collect()
}

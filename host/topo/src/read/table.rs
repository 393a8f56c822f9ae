//! The table that the Fujitsu manual's sample program prints, and that we print too.

use std::io::Read;
use std::num::NonZeroU32;

use hsc_host::text::excerpt;

use super::rows::{self, LOGICAL_COORDINATES, Row, Rows};
use super::source::{Limits, Line, Source};
use super::{MOST_FIELDS, ReadError, ReadFault, hosts, json, parse, parse_rank, uncommented};
use crate::layout::Layout;
use crate::shape::Shape;
use crate::value::{ValueError, numbers};

const TOFU: &str = "(x,y,z,a,b,c)";
const LOGICAL: [&str; 3] = ["(x)", "(x,y)", "(x,y,z)"];
/// How the lines that matter start, in lower case and without spaces.
const LEADS: [&str; 5] = ["ranktox", "job:ranks", "machine:name", "fault:node", "fault:link"];

/// A table so far.
#[derive(Default)]
struct Table {
    rows: Rows,
    /// It has the `Job:` line that we write, so it must have our last line too.
    is_ours: bool,
    has_our_end: bool,
    latest_host: String,
}

impl Layout {
    /// Reads a rank table: the sample program's among other output, or [ours](Self::write_table),
    /// or [our JSON](Self::write_json). Messages call the file `name`.
    ///
    /// The ranks must fill the shape evenly, unless `processes` or the table gives their number.
    pub fn import(
        name: &str,
        input: impl Read,
        processes: Option<NonZeroU32>,
    ) -> Result<Self, ReadError> {
        let in_file = |fault| ReadError::new(name, None, fault);
        let source = Source::open(name, input, Limits::LIST)?;
        let mut table = Table::default();
        if source.is_json() {
            table.rows = json::read(source.input).map_err(in_file)?;
        } else {
            source.for_each_line(|line| read_line(&mut table, line))?;
        }
        if table.is_ours && !table.has_our_end {
            return Err(in_file(ReadFault::TableCutOff));
        }
        let mut rows = table.rows;
        rows.processes = processes.map(NonZeroU32::get).or(rows.processes);
        rows.into_layout(name)
    }
}

fn read_line(table: &mut Table, whole: Line) -> Result<(), ReadFault> {
    let (line, rows) = (uncommented(whole.text), &mut table.rows);
    table.has_our_end |= whole.text[line.len()..].to_ascii_lowercase().contains("neighbours");
    let fields = fields(line);
    let field = |key: &str| fields.iter().find(|field| field.0 == key).map(|field| field.1);
    let required = |key| match field(key) {
        // Its last number may be cut short.
        Some(open) if open.starts_with('(') => Err(ValueError::new(open, "closed by a `)`").into()),
        value => value.ok_or(ReadFault::MissingField(key)),
    };
    let lead: String = line.split('=').next().unwrap_or_default().split_whitespace().collect();
    let lead = lead.to_ascii_lowercase();
    let is_stump = !lead.is_empty() && LEADS.iter().any(|it| it.starts_with(&lead));
    if whole.is_open && is_stump && fields.is_empty() {
        return Err(ReadFault::OpenEnd(excerpt(line.as_bytes())));
    }

    if field(TOFU).is_some() || lead.contains("ranktox") {
        let rank = parse_rank(required("rank")?)?;
        let logical =
            LOGICAL.into_iter().find_map(field).ok_or(ReadFault::MissingField("(X,Y,Z)"))?;
        let logical =
            numbers(logical).ok_or_else(|| ValueError::new(logical, LOGICAL_COORDINATES))?;
        let row = Row::new(Some(whole.number), &logical, required(TOFU)?.parse()?)?;
        let hostname = hosts::hostname(field("hostname").unwrap_or_default())?;
        if let Some(hostname) = &hostname {
            hosts::check_whole(whole, hostname, &mut table.latest_host)?;
        }
        return rows.add(rank, row, hostname);
    }
    if lead.ends_with("myshape:x") {
        let lengths = ["x", "y", "z"].into_iter().map_while(field).map(|it| parse(it, "a length"));
        let mut lengths = lengths.collect::<Result<Vec<u32>, _>>()?;
        // A program may print the zeros that the shape query gives for unused axes.
        while lengths.len() > 1 && lengths.pop_if(|length| *length == 0).is_some() {}
        rows.shape = Some(Shape::new(&lengths)?);
    }
    match lead.as_str() {
        "job:ranks" => {
            rows.processes = Some(parse(required("ranks")?, "a number of ranks")?);
            table.is_ours |= field("nodes").is_some() || whole.is_open;
        }
        "machine:name" | "machine:size" => {
            let size = field("size").map(str::parse).transpose()?;
            rows.machine = Some(rows::machine(field("name"), size, field("wrap"))?);
        }
        "fault:node" => rows.faulty_nodes.push(required("node")?.parse()?),
        "fault:link" => rows.faulty_links.push(required("link")?.parse()?),
        _ => {}
    }
    rows.check_fault_count()
}

/// The `key=value` pairs of a line, where each side is a word or is in brackets. Keys come in
/// lower case and without spaces.
fn fields(line: &str) -> Vec<(String, &str)> {
    let is_gap = |letter: char| letter.is_whitespace() || ",;\"".contains(letter);
    let parts: Vec<&str> = line.splitn(MOST_FIELDS, '=').collect();
    let field = |index: usize| {
        let (before, after) = (parts[index - 1].trim_end(), parts[index].trim_start());
        let key = match before.rfind('(') {
            Some(start) if before.ends_with(')') => &before[start..],
            _ => before.rsplit(|it| is_gap(it) || ":)".contains(it)).next().unwrap_or_default(),
        };
        let value = match after.strip_prefix('(') {
            Some(inside) => inside.split_once(')').map_or(after, |(value, _)| value),
            None => after
                .trim_start_matches('"')
                .split(|it| is_gap(it) || it == '(')
                .next()
                .unwrap_or_default(),
        };
        let is_next_key = index + 1 < parts.len() && value == after.trim_end();
        let key = key.split_whitespace().collect::<String>().to_ascii_lowercase();
        (key, if is_next_key { "" } else { value })
    };
    (1..parts.len()).map(field).collect()
}

//! `hsc run` against other programs that compute the same histogram.

use std::env;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::process::{Process, Timing, side_by_side};
use crate::table::{Target, row};
use crate::traces::{self, Locality};

const ROUNDS: usize = 7;
const ROWS: u64 = 10_000_000;
const COLUMNS: [&str; 6] = ["src", "dst", "address", "count", "reads", "writes"];

/// With the columns' types given, which spares DuckDB its guessing. `hex` is faster than `format`.
const QUERY: &str = "
        SELECT src, dst, '0x' || lower(hex(page * 4096)) AS address, count, reads, count - reads AS writes
        FROM (
            SELECT src, dst, address >> 12 AS page, count(*) AS count, sum((type = 'read')::INT) AS reads
            FROM read_csv('trace.csv', header = true, auto_detect = false, columns = {
                'src': 'USMALLINT', 'dst': 'USMALLINT', 'address': 'UBIGINT', 'type': 'VARCHAR'})
            GROUP BY ALL
        )";
const ORDER: &str = "ORDER BY count DESC, page, src, dst";

/// A page is an address without its last three digits, so no number is converted.
const AWK: &str = r#"
    /^ [LSM]/ {
        page = substr($0, 4, index($0, ",") - 7)
        if ($1 != "S") reads[page]++
        if ($1 != "L") writes[page]++
    }
    END {
        print "src,dst,address,count,reads,writes"
        for (page in writes) reads[page] += 0
        for (page in reads) {
            digits = page "000"
            sub(/^0+/, "", digits)
            printf "0,0,0x%s,%d,%d,%d\n", digits, reads[page] + writes[page], reads[page], writes[page]
        }
    }"#;

/// How a rival prints the ranges.
#[derive(PartialEq)]
enum Rows {
    InAnyOrder,
    Sorted,
}

pub fn duckdb(directory: &Path) -> Result<()> {
    for locality in Locality::ALL {
        traces::write_csv(&directory.join("trace.csv"), ROWS, locality)?;
        let hsc = Process::hsc(directory, &["run", "trace.csv", "--csv"]);
        let what = format!("CSV of 10 million rows, {}", locality.name());
        let ours = compare(&what, hsc, ("DuckDB", query(directory, "")), Rows::InAnyOrder, 3.0)?;
        row("its peak memory", ours.peak_mib, "MiB", Target::AtMost(100.0), "");
    }
    Ok(())
}

pub fn many_ranges(directory: &Path) -> Result<()> {
    traces::write_scattered_csv(&directory.join("trace.csv"), ROWS)?;
    let hsc = Process::hsc(directory, &["run", "trace.csv", "--csv"]);
    let what = "CSV of 10 million rows to millions of sorted ranges";
    let ours = compare(what, hsc, ("DuckDB", query(directory, ORDER)), Rows::Sorted, 3.0)?;
    let each = ours.peak_mib * f64::from(1 << 20) / (ours.output.lines().count() - 1) as f64;
    let detail = format!("{:.0} MiB", ours.peak_mib);
    row("its peak memory", each, "bytes a range", Target::AtMost(64.0), detail);
    Ok(())
}

fn query(directory: &Path, order: &str) -> Process {
    let duckdb = env::var("DUCKDB").unwrap_or_else(|_| "duckdb".to_owned());
    Process::new(directory, &[&duckdb, "-c", &format!("COPY ({QUERY} {order}) TO '/dev/stdout'")])
}

pub fn mawk(directory: &Path) -> Result<()> {
    traces::write_lackey(directory, "gzip.lackey")?;
    let megabytes = directory.join("gzip.lackey").metadata()?.len() / 1_000_000;
    let hsc = Process::hsc(directory, &["run", "gzip.lackey", "--csv"]);
    let rival = Process::new(directory, &["mawk", AWK, "gzip.lackey"]);
    let what = format!("lackey trace of gzip, {megabytes} MB");
    compare(&what, hsc, ("mawk", rival), Rows::InAnyOrder, 10.0).map(drop)
}

fn compare(
    what: &str,
    hsc: Process,
    (name, rival): (&str, Process),
    rows: Rows,
    least: f64,
) -> Result<Timing> {
    let [ours, theirs] = side_by_side([hsc, rival], ROUNDS)?;
    let (mut ranges, mut others) =
        (columns(&ours.output, COLUMNS)?, columns(&theirs.output, COLUMNS)?);
    if rows == Rows::InAnyOrder {
        ranges.sort_unstable();
        others.sort_unstable();
    }
    ensure!(!ranges.is_empty() && ranges == others, "{what}: {name} disagrees");
    let detail =
        format!("{:.3} s against {:.3} s; {} ranges", ours.seconds, theirs.seconds, ranges.len());
    let unit = format!("times {name}'s speed");
    row(what, theirs.seconds / ours.seconds, &unit, Target::AtLeast(least), detail);
    Ok(ours)
}

/// The rows of a CSV table, each with the cells under these headings.
pub fn columns<'a, const N: usize>(
    table: &'a str,
    names: [&'static str; N],
) -> Result<Vec<[&'a str; N]>> {
    let mut rows = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = rows.next().context("no output")?;
    let place = |column| header.iter().position(|&name| name == column).context(column);
    let places = names.into_iter().map(place).collect::<Result<Vec<_>>>()?;
    Ok(rows.map(|cells| std::array::from_fn(|column| cells[places[column]])).collect())
}

//! Sources that answer Fujitsu MPI's rank queries under another MPI library.

use std::io::{self, Write};

use crate::layout::Layout;
use crate::span::Span;
use crate::value::joined;

/// A file of the C and Fortran library that answers a layout's rank queries.
#[derive(Clone, Copy, Debug)]
pub struct FjmpiFile {
    name: &'static str,
    /// Only the table has none, as it depends on the layout.
    text: Option<&'static str>,
}

impl FjmpiFile {
    /// Every file. They belong in one directory.
    pub const ALL: &[Self] = &[
        Self { name: "mpi-ext.h", text: Some(include_str!("mpi-ext.h")) },
        Self { name: "fjmpi.c", text: Some(include_str!("fjmpi.c")) },
        Self { name: "fjmpi-layout.h", text: None },
        Self { name: "mpi_ext.f90", text: Some(include_str!("mpi_ext.f90")) },
        Self { name: "mpi_f08_ext.f90", text: Some(include_str!("mpi_f08_ext.f90")) },
    ];

    /// The name that it must have.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Writes it for a job.
    pub fn write(self, layout: &Layout, mut out: impl Write) -> io::Result<()> {
        match self.text {
            Some(text) => out.write_all(text.as_bytes()),
            None => write_table(layout, &mut out),
        }
    }
}

/// Writes what `fjmpi.c` describes. It is numbers alone, so no text of an input can become code.
fn write_table(layout: &Layout, out: &mut impl Write) -> io::Result<()> {
    let Layout { shape, sites, .. } = layout;
    let mut nodes = Vec::from_iter(sites);
    nodes.sort_unstable_by_key(|site| site.node);
    let nodes_by_logical = order(&nodes, |site| site.logical);

    // With runs, the table does not grow with the ranks in a row on each node.
    let (mut runs, mut next_rank) = (Vec::new(), 0);
    for run in layout.site_of_rank.chunk_by(PartialEq::eq) {
        let node = sites[run[0] as usize].node;
        runs.push((next_rank, nodes.partition_point(|site| site.node < node)));
        next_rank += run.len();
    }
    let runs_by_node = order(&runs, |&(_, node)| node);

    writeln!(out, "/* The layout for fjmpi.c, of shape {shape}. Written by hsc topo export. */")?;
    writeln!(out, "#define JOB_RANKS {next_rank}\n#define JOB_NODES {}", nodes.len())?;
    writeln!(out, "#define JOB_RUNS {}\n#define JOB_DIMENSION {}", runs.len(), shape.dimension)?;
    write_array(out, "int shape", (0..3).map(|axis| shape.lengths().get(axis).unwrap_or(&0)))?;
    let span = |Span { first, length, period }| format!("{{{first},{length},{period}}}");
    write_array(out, "struct span spans", layout.spans().map(span))?;
    let rows = nodes.iter().enumerate().map(|(node, site)| {
        let first_run = runs_by_node.partition_point(|&run| runs[run].1 < node);
        format!("{{{{{}}},{{{}}},{first_run}}}", site.node, joined(site.logical, ","))
    });
    write_array(out, "struct node nodes", rows)?;
    write_array(out, "int nodes_by_logical", nodes_by_logical)?;
    let rows = runs.iter().copied().chain([(next_rank, 0)]);
    write_array(out, "struct run runs", rows.map(|(rank, node)| format!("{{{rank},{node}}}")))?;
    write_array(out, "int runs_by_node", runs_by_node)
}

/// The indices of the items, by rising key.
fn order<T, K: Ord>(items: &[T], key: impl Fn(&T) -> K) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..items.len());
    indices.sort_by_key(|&index| key(&items[index]));
    indices
}

fn write_array(
    out: &mut impl Write,
    declaration: &str,
    items: impl IntoIterator<Item = impl std::fmt::Display>,
) -> io::Result<()> {
    writeln!(out, "\nstatic const {declaration}[] = {{")?;
    items.into_iter().try_for_each(|item| writeln!(out, "{item},"))?;
    writeln!(out, "}};")
}

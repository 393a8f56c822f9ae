//! Timing diagrams as text, for snapshots.

use std::ops::RangeBounds;

use super::samples::{self, DiagramError, Sample};

/// A wider diagram goes on in a further panel.
const PANEL_WIDTH: usize = 110;
/// More clocks than this without a change are folded.
const LONGEST_UNFOLDED: usize = 4;

enum Column<'a> {
    Clock(u64, &'a [Sample]),
    /// Stands for clocks that equal the one before.
    Fold,
}

/// Draws `signals` as each rising edge of `clock` among `clocks` sampled them.
///
/// The first edge in the file is clock 0. A signal is named by its dotted path below the top, or
/// by any end of that path that only it has. A bus or a state is written where it changes.
///
/// ```text
/// clock 0     1 2    3 ~ 9
/// start ______‾‾_______~ __
/// state |IDLE   |RUN   ~ |IDLE
/// ```
pub fn diagram(
    vcd: &[u8],
    clock: &str,
    signals: &[&str],
    clocks: impl RangeBounds<u64>,
) -> Result<String, DiagramError> {
    let edges = samples::read(vcd, clock, signals)?;
    let chosen: Vec<_> = (0..).zip(&edges).filter(|(clock, _)| clocks.contains(clock)).collect();
    if chosen.is_empty() {
        return Err(DiagramError::NoClocks { clocks: edges.len() });
    }
    let mut columns = Vec::new();
    for run in chosen.chunk_by(|a, b| a.1 == b.1) {
        let mut clocks = run.iter().map(|(clock, samples)| Column::Clock(*clock, samples));
        if run.len() > LONGEST_UNFOLDED {
            columns
                .extend(clocks.next().into_iter().chain([Column::Fold]).chain(clocks.next_back()));
        } else {
            columns.extend(clocks);
        }
    }
    Ok(draw(signals, &columns))
}

fn draw(signals: &[&str], columns: &[Column]) -> String {
    let labels: Vec<_> = ["clock"].iter().chain(signals).collect();
    let margin = labels.iter().map(|label| label.len() + 1).max().unwrap_or(0);
    let blank: Vec<_> = labels.iter().map(|label| format!("{label:margin$}")).collect();
    let (mut panels, mut rows, mut previous) = (Vec::new(), blank.clone(), None);
    for column in columns {
        let mut cells = vec!["~ ".to_owned(); rows.len()];
        if let Column::Clock(clock, samples) = column {
            cells = clock_cells(*clock, samples, previous);
            if previous.is_some() && rows[0].len() + cells[0].len() > PANEL_WIDTH {
                panels.push(std::mem::replace(&mut rows, blank.clone()));
                cells = clock_cells(*clock, samples, None);
            }
            previous = Some(samples);
        }
        rows.iter_mut().zip(cells).for_each(|(row, cell)| *row += &cell);
    }
    panels.push(rows);
    let text =
        |rows: &Vec<String>| rows.iter().map(|row| format!("{}\n", row.trim_end())).collect();
    panels.iter().map(text).collect::<Vec<String>>().join("\n")
}

/// The clock's number, then one cell for each signal, all equally wide.
fn clock_cells(clock: u64, samples: &[Sample], previous: Option<&[Sample]>) -> Vec<String> {
    let mut cells = vec![(clock.to_string(), ' ')];
    cells.extend(samples.iter().enumerate().map(|(row, sample)| match sample {
        Sample::Level(high) => (String::new(), if *high { '‾' } else { '_' }),
        Sample::Word(_) if previous.is_some_and(|old| old[row] == *sample) => (String::new(), ' '),
        Sample::Word(word) => (format!("|{word}"), ' '),
    }));
    let width = cells.iter().map(|(text, _)| text.len() + 1).max().unwrap_or(0);
    let pad = |(text, fill): &(String, char)| {
        text.chars().chain(std::iter::repeat(*fill)).take(width).collect()
    };
    cells.iter().map(pad).collect()
}

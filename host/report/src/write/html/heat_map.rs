//! Draws address against time as SVG.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::grid::{Band, Grid};
use super::scale::Scale;
use super::text::{Escaped, grouped, rounded_size, shortened};
use crate::Report;

// In pixels, on a page of full width.
const WIDTH: usize = 1120;
const LEFT: usize = 136;
const PLOT_WIDTH: usize = 800;
const PLOT_HEIGHT: usize = 384;
const TALLEST_BAND: usize = 28;
const TOP: usize = 6;
const LINE: usize = 12;
const NARROW_GAP: usize = 3;
const AXIS_HEIGHT: usize = 36;

/// Only the widest gaps get room for their size.
const LABELLED_GAPS: usize = 8;
const LABEL_CHARACTERS: usize = 26;
const TICKS: usize = 5;

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let grid = Grid::of(report);
    let counts = grid.bands.iter().flat_map(|band| &band.counts).copied();
    let scale = Scale::fitting(counts.filter(|&count| count > 0));
    let advice = if report.timeline.is_some() { "" } else { " Run with --epoch for a time axis." };
    writeln!(
        out,
        "<h2>Address against time</h2><p>A row is {}. A dashed line stands for addresses that \
         nothing touched. Point at a cell for its count.{advice}</p>",
        rounded_size(grid.band_bytes)
    )?;
    let map = Map::lay_out(&grid);
    writeln!(
        out,
        "<svg viewBox=\"0 0 {WIDTH} {}\" role=img aria-label=\"Accesses by address and time\">",
        map.bottom() + AXIS_HEIGHT
    )?;
    let name_of = |band: &Band| report.symbols.as_ref()?.name(band.address, grid.band_bytes);
    let names: Vec<Option<String>> = grid.bands.iter().map(name_of).collect();
    map.write_cells(&scale, &names, out)?;
    map.write_addresses(out)?;
    map.write_names(&names, out)?;
    map.write_time_axis(out)?;
    writeln!(out, "</svg>")?;
    scale.write_legend("Accesses in a cell", out)
}

struct Map<'a> {
    grid: &'a Grid,
    band_height: usize,
    /// For each band, the bytes that are skipped above it and the room that their mark takes.
    gaps: Vec<(u64, usize)>,
    tops: Vec<usize>,
}

impl<'a> Map<'a> {
    fn lay_out(grid: &'a Grid) -> Self {
        let between = |pair: &[Band]| pair[1].address - pair[0].address - grid.band_bytes;
        let skipped = [0].into_iter().chain(grid.bands.windows(2).map(between));
        let mut gaps: Vec<_> =
            skipped.map(|bytes| (bytes, if bytes > 0 { NARROW_GAP } else { 0 })).collect();
        let mut widest: Vec<_> = gaps.iter_mut().filter(|(bytes, _)| *bytes > 0).collect();
        widest.sort_by_key(|(bytes, _)| Reverse(*bytes));
        widest.into_iter().take(LABELLED_GAPS).for_each(|(_, room)| *room = LINE);

        let band_height = (PLOT_HEIGHT / grid.bands.len().max(1)).min(TALLEST_BAND);
        let place = |next: &mut usize, &(_, room): &(u64, usize)| {
            let top = *next + room;
            *next = top + band_height;
            Some(top)
        };
        let tops = gaps.iter().scan(TOP, place).collect();
        Self { grid, band_height, gaps, tops }
    }

    fn bottom(&self) -> usize {
        self.tops.last().map_or(TOP, |top| top + self.band_height)
    }

    fn left_of(&self, column: usize) -> usize {
        LEFT + column * PLOT_WIDTH / self.grid.columns()
    }

    /// Where a label's baseline goes to be level with a band.
    fn baseline(&self, band: usize) -> usize {
        self.tops[band] + self.band_height / 2 + LINE / 3
    }

    fn write_cells(
        &self,
        scale: &Scale,
        names: &[Option<String>],
        out: &mut impl Write,
    ) -> io::Result<()> {
        let (grid, height) = (self.grid, self.band_height);
        for ((band, y), name) in grid.bands.iter().zip(&self.tops).zip(names) {
            let name =
                name.as_deref().map(|name| format!(" {}", shortened(name, LABEL_CHARACTERS)));
            let place = format!("{:#x}{}", band.address, Escaped(&name.unwrap_or_default()));
            write!(
                out,
                "<rect class=ground x={LEFT} y={y} width={PLOT_WIDTH} height={height} />\
                 <g class=cells>"
            )?;
            for (column, &count) in band.counts.iter().enumerate().filter(|(_, count)| **count > 0)
            {
                let x = self.left_of(column);
                write!(
                    out,
                    "<rect class=h{} x={x} y={y} width={} height={height}>\
                     <title>{} at {place}\n{} {} to {}</title></rect>",
                    scale.shade(count),
                    self.left_of(column + 1) - x,
                    grouped(count),
                    grid.unit,
                    grid.spans[column][0],
                    grid.spans[column][1],
                )?;
            }
            writeln!(out, "</g>")?;
        }
        Ok(())
    }

    /// Marks each gap, and labels the band after it; other bands get a label now and then.
    fn write_addresses(&self, out: &mut impl Write) -> io::Result<()> {
        let mut last_label = None;
        for (index, (band, &(skipped, room))) in self.grid.bands.iter().zip(&self.gaps).enumerate()
        {
            let middle = self.tops[index] as f64 - room as f64 / 2.0;
            if room == LINE {
                let (label, x) = (rounded_size(skipped), LEFT + PLOT_WIDTH / 2);
                let (dashes, words) = (PLOT_WIDTH / 2 - 70, 140);
                writeln!(
                    out,
                    "<path class=gap d=\"M{LEFT} {middle}h{dashes}m{words} 0h{dashes}\"/>\
                     <text class=middle x={x} y={}>{label} skipped</text>",
                    middle + 4.0
                )?;
            } else if room > 0 {
                writeln!(out, "<path class=gap d=\"M{LEFT} {middle}h{PLOT_WIDTH}\"/>")?;
            }
            let y = self.baseline(index);
            let spacing = if room > 0 || self.band_height >= LINE { LINE } else { 3 * LINE };
            if last_label.is_none_or(|last| y >= last + spacing) {
                writeln!(out, "<text class=end x={} y={y}>{:#x}</text>", LEFT - 8, band.address)?;
                last_label = Some(y);
            }
        }
        Ok(())
    }

    /// Brackets each run of bands with one name. Where labels would collide, the busier wins.
    fn write_names(&self, names: &[Option<String>], out: &mut impl Write) -> io::Result<()> {
        let indices: Vec<usize> = (0..names.len()).collect();
        let mut runs: Vec<&[usize]> = indices.chunk_by(|&a, &b| names[a] == names[b]).collect();
        let count = |&band: &usize| self.grid.bands[band].counts.iter().sum::<u64>();
        runs.sort_by_cached_key(|run| Reverse(run.iter().map(count).sum::<u64>()));
        let mut taken: Vec<usize> = Vec::new();
        for run in runs {
            let (first, last) = (run[0], run[run.len() - 1]);
            let y = (self.baseline(first) + self.baseline(last)) / 2;
            let has_room = taken.iter().all(|other| other.abs_diff(y) >= LINE);
            let Some(name) = names[first].as_deref().filter(|_| has_room) else { continue };
            taken.push(y);
            let (x, top) = (LEFT + PLOT_WIDTH + 4, self.tops[first] + 1);
            writeln!(
                out,
                "<rect class=bracket x={x} y={top} width=2 height={} />\
                 <text class=name x={} y={y}>{}<title>{}</title></text>",
                self.tops[last] + self.band_height - 1 - top,
                x + 6,
                Escaped(&shortened(name, LABEL_CHARACTERS)),
                Escaped(name),
            )?;
        }
        Ok(())
    }

    fn write_time_axis(&self, out: &mut impl Write) -> io::Result<()> {
        let (columns, bottom) = (self.grid.columns(), self.bottom());
        let ticks = TICKS.min(columns);
        for column in (0..=ticks).map(|tick| tick * columns / ticks) {
            let x = self.left_of(column);
            writeln!(
                out,
                "<rect class=bracket x={x} y={bottom} width=1 height=4 />\
                 <text class=middle x={x} y={}>{}</text>",
                bottom + 16,
                self.grid
                    .spans
                    .get(column)
                    .map_or(&self.grid.spans[columns - 1][1], |span| &span[0])
            )?;
        }
        let x = LEFT + PLOT_WIDTH / 2;
        writeln!(out, "<text class=middle x={x} y={}>{}</text>", bottom + 31, self.grid.unit)
    }
}

//! Draws address against time as SVG.

use std::cmp::Reverse;

use hsc_host::Link;
use maud::{Markup, html};

use super::grid::{Band, Grid};
use super::scale::Scale;
use super::text::{grouped, shortened};
use crate::Report;
use crate::write::metrics::rounded_size;

// In pixels, on a page of full width.
const WIDTH: usize = 1120;
const LEFT: usize = 136;
const PLOT_WIDTH: usize = 800;
const CENTRE: usize = LEFT + PLOT_WIDTH / 2;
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

pub(super) fn section(report: &Report) -> Markup {
    let grid = Grid::of(report);
    let counts = grid.bands.iter().flat_map(|band| &band.counts).copied();
    let scale = Scale::fitting(counts.filter(|&count| count > 0));
    let advice = match report.timeline {
        Some(_) => "",
        None if report.facts.notes.iter().any(|note| Link::is_in(note)) => {
            " A replay with --link has no time axis."
        }
        None => " Run with --epoch for a time axis.",
    };
    let coarse = if report.coarse.is_empty() { "" } else { " Coarse counts are not drawn." };
    let map = Map::lay_out(&grid);
    let view = format!("0 0 {WIDTH} {}", map.bottom() + AXIS_HEIGHT);
    let name_of = |band: &Band| report.symbols.as_ref()?.name(band.address, grid.band_bytes);
    let names: Vec<Option<String>> = grid.bands.iter().map(name_of).collect();
    html! {
        h2 { "Address against time" }
        p {
            "A row is " (rounded_size(grid.band_bytes)) ". A dashed line stands for addresses "
            "that no range holds. Point at a cell for its count." (coarse) (advice)
        }
        svg viewBox=(view) role="img" aria-label="Accesses by address and time" {
            @for ((band, &y), name) in grid.bands.iter().zip(&map.tops).zip(&names) {
                (map.cells(band, y, name.as_deref(), &scale))
            }
            (map.addresses()) (map.names(&names)) (map.time_axis())
        }
        (scale.legend("Accesses in a cell"))
    }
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
        LEFT + column * PLOT_WIDTH / self.grid.spans.len()
    }

    /// Where a label's baseline goes to be level with a band.
    fn baseline(&self, band: usize) -> usize {
        self.tops[band] + self.band_height / 2 + LINE / 3
    }

    fn cells(&self, band: &Band, y: usize, name: Option<&str>, scale: &Scale) -> Markup {
        let (grid, height) = (self.grid, self.band_height);
        let name = name.map(|name| format!(" {}", shortened(name, LABEL_CHARACTERS)));
        let place = format!("{:#x}{}", band.address, name.unwrap_or_default());
        html! {
            rect.ground x=(LEFT) y=(y) width=(PLOT_WIDTH) height=(height) {}
            g.cells {
                @for (column, &count) in band.counts.iter().enumerate().filter(|it| *it.1 > 0) {
                    @let (x, right) = (self.left_of(column), self.left_of(column + 1));
                    @let [from, to] = &grid.spans[column];
                    rect class=(scale.class(count)) x=(x) y=(y) width=(right - x) height=(height) {
                        title {
                            (grouped(count)) " at " (place) "\n" (grid.unit) " " (from) " to " (to)
                        }
                    }
                }
            }
        }
    }

    /// Marks each gap, and labels the band after it; other bands get a label now and then.
    fn addresses(&self) -> Markup {
        let (dashes, words) = (PLOT_WIDTH / 2 - 70, 140);
        let mut last_label = None;
        let mut takes_label = |y: usize, room: usize| {
            let spacing = if room > 0 || self.band_height >= LINE { LINE } else { 3 * LINE };
            let fits = last_label.is_none_or(|last| y >= last + spacing);
            last_label = if fits { Some(y) } else { last_label };
            fits
        };
        html! {
            @for (index, &(skipped, room)) in self.gaps.iter().enumerate() {
                @let middle = self.tops[index] as f64 - room as f64 / 2.0;
                @if room == LINE {
                    path.gap d=(format!("M{LEFT} {middle}h{dashes}m{words} 0h{dashes}")) {}
                    text.middle x=(CENTRE) y=(middle + 4.0) { (rounded_size(skipped)) " skipped" }
                } @else if room > 0 {
                    path.gap d=(format!("M{LEFT} {middle}h{PLOT_WIDTH}")) {}
                }
                @let y = self.baseline(index);
                @if takes_label(y, room) {
                    text.end x=(LEFT - 8) y=(y) { (format!("{:#x}", self.grid.bands[index].address)) }
                }
            }
        }
    }

    /// Brackets each run of bands with one name. Where labels would collide, the busier wins.
    fn names(&self, names: &[Option<String>]) -> Markup {
        let indices: Vec<usize> = (0..names.len()).collect();
        let mut runs: Vec<&[usize]> = indices.chunk_by(|&a, &b| names[a] == names[b]).collect();
        let count = |&band: &usize| self.grid.bands[band].counts.iter().sum::<u64>();
        runs.sort_by_cached_key(|run| Reverse(run.iter().map(count).sum::<u64>()));
        let mut taken: Vec<usize> = Vec::new();
        let brackets = runs.into_iter().filter_map(|run| {
            let (first, last) = (run[0], run[run.len() - 1]);
            let y = (self.baseline(first) + self.baseline(last)) / 2;
            let has_room = taken.iter().all(|other| other.abs_diff(y) >= LINE);
            let name = names[first].as_deref().filter(|_| has_room)?;
            taken.push(y);
            let (x, top) = (LEFT + PLOT_WIDTH + 4, self.tops[first] + 1);
            let height = self.tops[last] + self.band_height - 1 - top;
            Some(html! {
                rect.bracket x=(x) y=(top) width="2" height=(height) {}
                text.name x=(x + 6) y=(y) { (shortened(name, LABEL_CHARACTERS)) title { (name) } }
            })
        });
        html! { @for bracket in brackets { (bracket) } }
    }

    fn time_axis(&self) -> Markup {
        let (spans, columns, bottom) = (&self.grid.spans, self.grid.spans.len(), self.bottom());
        let ticks = TICKS.min(columns);
        html! {
            @for column in (0..=ticks).map(|tick| tick * columns / ticks) {
                @let x = self.left_of(column);
                @let label = spans.get(column).map_or(&spans[columns - 1][1], |span| &span[0]);
                rect.bracket x=(x) y=(bottom) width="1" height="4" {}
                text.middle x=(x) y=(bottom + 16) { (label) }
            }
            text.middle x=(CENTRE) y=(bottom + 31) { (self.grid.unit) }
        }
    }
}

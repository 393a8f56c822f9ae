//! Each panel's text.

use hsc_analysis::{Activity, Period, Sweep, WatchedRange, printable, source_label};
use hsc_host::Totals;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Paragraph, Row, Table};

use super::notes::{SKEWED, resolved};
use super::view::{Order, View};

/// The rows of a panel's title and of its columns' heads.
const HEAD: u16 = 2;
/// The most columns for a source's name.
const LONGEST_NAME: usize = 20;

pub fn events(period: &Period) -> Paragraph<'static> {
    let law = |label: &str, totals: Totals, show: &dyn Fn(u64) -> String| {
        let [seen, counted, filtered, lost] =
            [totals.seen, totals.counted, totals.filtered, totals.lost].map(show);
        let sum =
            format!("{label:<12}seen {seen:>6} = counted {counted:>6} + filtered {filtered:>6} + ");
        let lost = format!("lost {lost:>6}");
        Line::from(vec![
            sum.into(),
            if totals.is_exact() { lost.into() } else { lost.red().bold() },
        ])
    };
    let (peak, depth) = (period.ring_peak, period.capabilities.ring_depth);
    let fill = bar(peak as f64 / f64::from(depth), 10);
    let records = short(period.rate(period.records));
    let mut ring =
        Line::from(format!("ring        {fill} peak {peak} of {depth}, {records} records/s"));
    if let Some(sweep) = period.sweep.as_ref().filter(|sweep| sweep.time > period.elapsed * 3 / 2) {
        ring.push_span(format!(", a sweep in {:.1} s", sweep.time.as_secs_f64()));
    }
    if !period.events.is_exact() {
        let percent = 100.0 * period.events.lost as f64 / period.events.seen as f64;
        let losing = period.taps.iter().filter(|tap| tap.lost > Some(0));
        let losing = Vec::from_iter(losing.map(|tap| printable(&tap.name))).join(", ");
        let place = if losing.is_empty() { "" } else { " at " };
        ring.push_span(format!("  LOSING {percent:.1}%{place}{losing}").red().bold());
    }
    let rates = law("per second", period.events, &|count| short(period.rate(count)));
    let totals = law("since reset", period.totals, &|count| short(count as f64));
    Paragraph::new(vec![rates, totals, ring]).block(titled("Events".into()))
}

pub fn units(period: &Period, area: Rect) -> Table<'static> {
    let width = area.width.saturating_sub(15);
    let rows = period.units.iter().map(|&(name, busy)| {
        let share = period.share(busy);
        Row::new([name.replace('_', " "), format!("{:>3.0}%", 100.0 * share), bar(share, width)])
    });
    Table::new(rows, [Length(9), Length(4), Fill(1)])
        .block(titled(format!("Units, {} samples", period.samples)))
}

pub fn sources(period: &Period, area: Rect) -> Table<'static> {
    let known = |figure: Option<String>| figure.unwrap_or_else(|| "-".to_owned());
    let rows = period.sources.iter().map(|&(src, Activity { count, total, .. })| {
        let latency = period.usage(src).and_then(|usage| usage.mean_latency());
        vec![
            label(period, src),
            short(period.range_rate(count)),
            short(total as f64),
            known(period.byte_rate(src).map(short)),
            known(latency.map(|it| if it < 1000.0 { format!("{it:.1}") } else { short(it) })),
        ]
    });
    let heads = ["src", "per s", "total", "bytes/s", "latency"];
    let heads = &heads[..3 + metric_columns(period)];
    let mixes_clocks = heads.contains(&"latency") && period.facts.has_several_clocks();
    figures(if mixes_clocks { "Sources, in own clocks" } else { "Sources" }, heads, rows, area)
}

/// A source's name, or else its number. A long name keeps its end, where its like differ.
fn label(period: &Period, src: u16) -> String {
    let label = source_label(&period.facts.names, period.source_number(src));
    match label.chars().count() {
        ..=LONGEST_NAME => label,
        length => ['…'].into_iter().chain(label.chars().skip(length + 1 - LONGEST_NAME)).collect(),
    }
}

/// The columns of the longest name, or 0 without names.
pub fn name_width(period: &Period) -> u16 {
    let widths = period.facts.names.keys().map(|&src| label(period, src).chars().count());
    widths.max().unwrap_or(0) as u16
}

/// The columns that the sources have for bytes and latency.
pub fn metric_columns(period: &Period) -> usize {
    let metrics = period.map.map(|_| period.capabilities.metrics).unwrap_or_default();
    usize::from(metrics.has_bytes()) + usize::from(metrics.has_latency())
}

pub fn counters(period: &Period, area: Rect) -> Table<'static> {
    let rows = period.counters.iter().map(|(name, Activity { count, total, .. })| {
        vec![printable(name), short(period.rate(*count)), short(*total as f64)]
    });
    let title = if period.has_exact_counters() { "Counters" } else { "Counters, NOT exact" };
    figures(title, &["name", "per s", "total"], rows, area)
}

/// A name, and a number under each further head.
fn figures(
    title: &str,
    heads: &[&str],
    rows: impl ExactSizeIterator<Item = Vec<String>>,
    area: Rect,
) -> Table<'static> {
    let title = counted_title(title, rows.len(), area);
    let row = |cells: Vec<String>| {
        let cell =
            |(index, text): (usize, String)| if index == 0 { text.into() } else { right(text) };
        Row::new(cells.into_iter().take(heads.len()).enumerate().map(cell))
    };
    let widths = heads[1..].iter().map(|head| Length(head.len().max(6) as u16));
    Table::new(rows.take(area.height.into()).map(row), [Fill(1)].into_iter().chain(widths))
        .header(row(heads.iter().map(|&head| head.to_owned()).collect()).underlined())
        .block(titled(title))
}

pub fn ranges(view: &View, period: &Period, area: Rect) -> Table<'static> {
    let mut ranges = view.sorted(period);
    let mut title = counted_title("Hot ranges", ranges.len(), area);
    if period.awaits_sweep() {
        title += ", waiting for the first sweep";
    } else if !period.has_exact_ranges() {
        title += &format!(", NOT exact: {}", resolved(period).as_deref().unwrap_or(SKEWED));
    }
    let counted = period.sweep.as_ref().map_or(period.events.counted, Sweep::counted);
    if period.forgotten > 0 {
        title += &format!(", {} cold ones forgotten", period.forgotten);
    }
    ranges.truncate(area.height.saturating_sub(HEAD).into());
    let sources = ranges.iter().map(|range| label(period, range.src).chars().count());
    let widest_source = sources.fold(5, usize::max);
    let widest = ranges.iter().map(|range| range.address.to_string().len()).fold(10, usize::max);

    let row = |range: &WatchedRange| {
        let Activity { count, total, .. } = range.activity;
        let percent = |part: u64, whole: u64| match whole {
            0 => "-".to_owned(),
            _ => format!("{:.0}%", 100.0 * (part as f64 / whole as f64).min(1.0)),
        };
        let symbols = view.symbols.as_ref();
        let symbol = symbols.and_then(|all| all.name(range.address.get(), period.range_bytes));
        Row::new([
            right(range.address.to_string()),
            right(label(period, range.src)),
            right(range.dst.to_string()),
            right(short(period.range_rate(count))),
            right(percent(count, counted)),
            right(percent(range.writes, range.reads + range.writes + range.locks)),
            right(short(total as f64)),
            printable(&symbol.unwrap_or_default()).into(),
        ])
    };
    let head = |name: &str, order: Order| {
        let falling = matches!(order, Order::Rate | Order::Total) != view.reversed;
        let arrow = if falling { '▼' } else { '▲' };
        right(if view.order == order { format!("{arrow}{name}") } else { name.to_owned() })
    };
    let heads = [
        head("address", Order::Address),
        head("src", Order::Source),
        right("dst"),
        head("per s", Order::Rate),
        right("share"),
        right("write"),
        head("total", Order::Total),
        if view.symbols.is_some() { "symbol" } else { "" }.into(),
    ];
    let widths = [widest as u16, widest_source as u16, 5, 7, 5, 5, 7]
        .map(Length)
        .into_iter()
        .chain([Fill(1)]);
    Table::new(ranges.into_iter().map(row), widths)
        .header(Row::new(heads).underlined())
        .block(titled(title))
}

/// Says so if some rows do not fit.
fn counted_title(name: &str, rows: usize, area: Rect) -> String {
    match area.height.saturating_sub(HEAD).into() {
        room if rows > room => format!("{name}, {room} of {rows}"),
        _ => name.to_owned(),
    }
}

fn titled(title: String) -> Block<'static> {
    Block::new().borders(Borders::TOP).title(format!("{title} ").bold())
}

fn right(text: impl Into<String>) -> Line<'static> {
    Line::from(text.into()).right_aligned()
}

fn bar(share: f64, width: u16) -> String {
    let filled = (share * f64::from(width)).ceil() as u16;
    (0..width).map(|cell| if cell < filled { '█' } else { '·' }).collect()
}

/// A number in at most six columns. Only zero reads as 0.
pub fn short(mut number: f64) -> String {
    if number > 0.0 && number < 0.95 {
        return format!("{:.2}", number.max(0.01));
    }
    if number < 99_999.5 {
        return format!("{number:.0}");
    }
    let mut prefixes = "kMGTP".chars();
    loop {
        number /= 1000.0;
        let prefix = prefixes.next().unwrap_or('E');
        if number < 999.95 {
            return format!("{number:.1}{prefix}");
        }
    }
}

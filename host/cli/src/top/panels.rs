//! Each panel's text.

use hsc_analysis::{Activity, Period, WatchedRange, printable};
use hsc_host::Totals;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Paragraph, Row, Table};

use super::notes::SKEWED;
use super::view::{Order, View};

/// The rows of a panel's title and of its columns' heads.
const HEAD: u16 = 2;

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
    if !period.events.is_exact() {
        let percent = 100.0 * period.events.lost as f64 / period.events.seen as f64;
        ring.push_span(format!("  LOSING {percent:.1}%").red().bold());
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
    let rows = period
        .sources
        .iter()
        .map(|(src, activity)| (period.source_number(*src).to_string(), *activity));
    activities(["Sources", "src"], rows, period, area)
}

pub fn counters(period: &Period, area: Rect) -> Table<'static> {
    let rows = period.counters.iter().map(|(name, activity)| (printable(name), *activity));
    activities(["Counters", "name"], rows, period, area)
}

fn activities(
    [title, head]: [&str; 2],
    rows: impl ExactSizeIterator<Item = (String, Activity)>,
    period: &Period,
    area: Rect,
) -> Table<'static> {
    let title = counted_title(title, rows.len(), area);
    let rows = rows.take(area.height.into()).map(|(name, Activity { count, total, .. })| {
        Row::new([name.into(), right(short(period.rate(count))), right(short(total as f64))])
    });
    Table::new(rows, [Fill(1), Length(6), Length(6)])
        .header(Row::new([head.to_owned().into(), right("per s"), right("total")]).underlined())
        .block(titled(title))
}

pub fn ranges(view: &View, period: &Period, area: Rect) -> Table<'static> {
    let mut ranges = view.sorted(period);
    let mut title = counted_title("Hot ranges", ranges.len(), area);
    if !period.is_exact() {
        title += &format!(", NOT exact: {SKEWED}");
    }
    if period.forgotten > 0 {
        title += &format!(", {} cold ones forgotten", period.forgotten);
    }
    ranges.truncate(area.height.saturating_sub(HEAD).into());
    let sources = ranges.iter().map(|range| period.source_number(range.src).to_string().len());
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
            right(period.source_number(range.src).to_string()),
            right(range.dst.to_string()),
            right(short(period.rate(count))),
            right(percent(count, period.events.counted)),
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

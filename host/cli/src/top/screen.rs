//! Lays the panels out.

use hsc_analysis::{Period, Size, printable};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length, Min};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};

use super::panels;
use super::view::{Panel, View};

pub fn draw(frame: &mut Frame, view: &View) {
    // The newest, so that they leave room for the panels.
    let room = usize::from(frame.area().height / 4);
    let shown = &view.notes[view.notes.len().saturating_sub(room)..];
    let rows = [Length(1), Length(shown.len() as u16), Fill(1), Length(1)];
    let [title, notes, body, footer] = Layout::vertical(rows).areas(frame.area());
    frame.render_widget(heading(view), title);
    frame.render_widget(Text::from_iter(shown.iter().map(|note| printable(note))).dim(), notes);
    frame.render_widget(keys(view), footer);
    match &view.period {
        Some(period) => draw_panels(frame, body, view, period),
        // A bare string would be drawn even into an area that has no row.
        None => frame.render_widget(Line::from("Sampling the first period..."), body),
    }
}

fn draw_panels(frame: &mut Frame, area: Rect, view: &View, period: &Period) {
    let has_counters = period.capabilities.monitors.has_static();
    let small: Vec<Panel> = [Panel::Units, Panel::Sources, Panel::Counters]
        .into_iter()
        .filter(|&panel| view.shows(panel) && (panel != Panel::Counters || has_counters))
        .collect();
    let shows_ranges = view.shows(Panel::Ranges) && period.capabilities.counts_ranges();
    let longest = period.sources.len().max(period.counters.len()).min(16) as u16;
    let least = (period.units.len() as u16 + 1).max(7);
    let [events, middle, ranges] = Layout::vertical([
        Length(if view.shows(Panel::Events) { 4 } else { 0 }),
        match (small.is_empty(), shows_ranges) {
            (true, _) => Length(0),
            (_, true) => Length((longest + 2).min(area.height / 3).max(least).min(area.height / 2)),
            (_, false) => Fill(1),
        },
        if shows_ranges || small.is_empty() { Fill(1) } else { Length(0) },
    ])
    .areas(area);

    frame.render_widget(panels::events(period), events);
    let width =
        |panel: &Panel| match (panels::metric_columns(period) as u16, panels::name_width(period)) {
            (more, name) if *panel == Panel::Sources && more + name > 0 => {
                Min(14 + name.max(6) + 8 * more)
            }
            _ => Fill(1),
        };
    let columns = Layout::horizontal(small.iter().map(width)).spacing(1).split(middle);
    for (panel, &area) in small.iter().zip(columns.iter()) {
        let table = match panel {
            Panel::Units => panels::units(period, area),
            Panel::Sources => panels::sources(period, area),
            _ => panels::counters(period, area),
        };
        frame.render_widget(table, area);
    }
    if shows_ranges {
        frame.render_widget(panels::ranges(view, period, ranges), ranges);
    }
}

fn heading(view: &View) -> Line<'static> {
    let mut line = Line::from("hsc top".bold());
    if view.paused {
        line.extend(["  ".into(), "PAUSED".yellow().reversed()]);
    }
    if view.period.as_ref().is_some_and(|period| !period.settings.init.enable()) {
        line.extend(["  ".into(), "DISABLED".red().reversed()]);
    }
    if view.period.as_ref().is_some_and(|period| period.trace_ended == Some(true)) {
        line.extend(["  ".into(), "TRACE ENDED".yellow().reversed()]);
    }
    line.push_span(format!("  every {} ms", view.milliseconds));
    if let Some(period) = &view.period {
        let (profile, types) = (period.capabilities.profile.name, period.settings.init.types());
        let size = Size(period.range_bytes);
        line.push_span(format!("  profile {profile}  ranges of {size}  types {types}"));
    }
    line
}

fn keys(view: &View) -> Line<'static> {
    let panels = Panel::ALL.map(|(panel, key, rest)| (key.to_string(), rest, view.shows(panel)));
    let actions = [("o", "rder"), ("r", "ev"), ("p", "ause"), ("+-", "ms"), ("q", "uit")]
        .map(|(key, rest)| (key.to_owned(), rest, true));
    let spans = panels.into_iter().chain(actions).flat_map(|(key, rest, on)| {
        let rest = Span::from(format!("{rest} "));
        [format!("[{key}]").cyan().bold(), if on { rest } else { rest.dim() }]
    });
    spans.collect()
}

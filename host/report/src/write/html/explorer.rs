//! The controls and the empty frames that the page's script fills.

use hsc_host::{Kind, Link};
use maud::{Markup, html};

use super::lanes::Lanes;
use crate::{Order, Report};

const KINDS: [(Kind, &str); 4] = [
    (Kind::Read, "reads"),
    (Kind::Write, "writes"),
    (Kind::Lock, "locks"),
    (Kind::Unknown, "no kind"),
];
const POINTER: &str = "Drag or Ctrl+wheel to zoom, Shift+drag to move, double-click for all.";
const KEYS: [(&[&str], &str); 7] = [
    (&["←", "↑", "↓", "→"], "read"),
    (&["Shift"], "and arrows move"),
    (&["+", "−"], "zoom"),
    (&["a", "A"], "in address"),
    (&["t", "T"], "in time"),
    (&["0"], "all"),
    (&["/"], "search"),
];

pub(super) fn figure(report: &Report, lanes: &Lanes) -> Markup {
    html! {
        noscript { p.note { "The picture, and the search of all ranges, need the page's script." } }
        section #explorer hidden aria-label="Accesses by address and time" {
            (controls(report, lanes))
            div.caption { p #selection role="status" {} (zooms()) }
            div #figure tabindex="0" role="application" aria-label="Picture" aria-describedby="keys" {
                svg #plot aria-hidden="true" {}
                p #scale.legend {}
                div #cursor hidden {} div #drag hidden {}
                div #readout aria-live="polite" hidden {}
            }
            p #keys.small {
                (POINTER)
                @for (keys, effect) in KEYS { span { @for key in keys { kbd { (key) } } " " (effect) } }
            }
            @for remark in remarks(report) { p.small { (remark) } }
        }
    }
}

fn controls(report: &Report, lanes: &Lanes) -> Markup {
    let has = |&&(kind, _): &&(Kind, _)| report.usage_of_all().count_of(kind) > 0;
    html! {
        // A browser would bring back the old choices on a reload.
        form #controls autocomplete="off" {
            fieldset aria-label="Metric" {
                @for &order in Order::ALL {
                    @let is_unknown = order.needs() > report.metrics();
                    label title=[is_unknown.then_some("Not measured")] {
                        input type="radio" name="metric" value=(order.name())
                            checked[order == report.order] disabled[is_unknown];
                        (order.name())
                    }
                }
            }
            fieldset aria-label="Kinds" {
                @for &(kind, name) in KINDS.iter().filter(has) {
                    label { input type="checkbox" name="kind" value=(kind as u8) checked; (name) }
                }
            }
            fieldset #lanes aria-label="Sources" {
                @for (lane, label) in lanes.labels.iter().enumerate() {
                    label title=(label) {
                        input type="checkbox" name="lane" value=(lane) checked;
                        span { (label) } small {}
                    }
                }
            }
            fieldset {
                @for name in ["all", "none"].into_iter().filter(|_| lanes.labels.len() > 2) {
                    button type="button" id={ (name) "-lanes" } { (name) }
                }
            }
        }
    }
}

fn zooms() -> Markup {
    html! {
        fieldset.zoom aria-label="Zoom" {
            @for (axis, name) in [("address", "Address"), ("time", "Time")] {
                span id={ (axis) "-zoom" } {
                    (name)
                    @for (way, sign) in [("out", "−"), ("in", "+")] {
                        @let label = format!("Zoom {way} in {axis}");
                        button type="button" id={ (axis) "-" (way) } aria-label=(label) { (sign) }
                    }
                }
            }
            button #reset type="button" { "Show all" }
        }
    }
}

fn remarks(report: &Report) -> impl Iterator<Item = &'static str> {
    let time = match report.timeline {
        Some(_) => None,
        None if report.facts.notes.iter().any(|note| Link::is_in(note)) => {
            Some("A replay with --link has no time axis.")
        }
        None => Some("Run with --epoch for a time axis."),
    };
    let coarse =
        (!report.coarse.is_empty()).then_some("Coarse counts are not drawn at any address.");
    let mixes_clocks = report.metrics().has_latency() && report.facts.has_several_clocks();
    let clocks =
        mixes_clocks.then_some("A latency over several sources mixes their buses' clocks.");
    [time, coarse, clocks].into_iter().flatten()
}

/// It takes the place of the hottest ranges' table.
pub(super) fn table() -> Markup {
    html! {
        section #ranges hidden {
            div.caption {
                h2 { "Ranges" }
                input #search type="search" autocomplete="off" aria-label="Search the ranges"
                    placeholder="Name, source or 0x address; Enter zooms to it";
                p #found role="status" {}
            }
            div #scroller tabindex="0" role="group" aria-label="Ranges" {
                div #extent { table { thead { tr #headings {} } tbody #rows {} } }
            }
        }
    }
}

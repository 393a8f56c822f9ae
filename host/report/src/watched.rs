//! What a monitor was told to watch, in words and as options.

use std::collections::BTreeMap;

use hsc_host::{Cue, Scope, Sources, WordAddress};

use crate::Plan;
use crate::names::label;

/// FRL_dyn watches everything.
pub fn scope_of(plan: &Plan) -> Scope {
    plan.map().map(|map| map.scope).unwrap_or_default()
}

/// The first and the last byte.
pub(crate) fn window(scope: &Scope) -> Option<(u64, u64)> {
    let bytes = |word: WordAddress| word.to_bytes().get();
    scope.window.map(|(first, last)| (bytes(first), bytes(last) + (WordAddress::BYTES - 1)))
}

/// The ids, unless all are watched.
pub(crate) fn sources(scope: &Scope) -> Option<Vec<u16>> {
    let ids = (0..=u8::MAX.into()).filter(|&id| scope.sources.contains(id));
    (scope.sources != Sources::default()).then(|| ids.collect())
}

/// An address, or `pin`.
pub(crate) fn cue(cue: Cue) -> String {
    match cue {
        Cue::Address(word) => word.to_bytes().to_string(),
        _ => "pin".to_owned(),
    }
}

/// The options that choose this scope. No value has a character that a shell would read.
pub(crate) fn options(scope: &Scope) -> String {
    let addresses = window(scope).map(|(first, last)| {
        format!("--addresses {first:#x}+{:#x}", u128::from(last.saturating_sub(first)) + 1)
    });
    let sources = sources(scope).map(|ids| format!("--sources {}", list(&ids, ",")));
    let start = scope.start.map(|start| format!("--start-at {}", cue(start)));
    let stop = scope.stop.map(|stop| format!("--stop-at {}", cue(stop)));
    Vec::from_iter([addresses, sources, start, stop].into_iter().flatten()).join(" ")
}

/// A part of a sentence.
#[doc(hidden)]
pub fn words(scope: &Scope, names: &BTreeMap<u16, String>) -> String {
    let at = |at: Cue, pin: &str| match at {
        Cue::Address(_) => format!("an access to {}", cue(at)),
        _ => format!("the pin {pin}"),
    };
    let parts = [
        window(scope).map(|(first, last)| format!("addresses {first:#x} to {last:#x}")),
        sources(scope).map(|ids| match &ids[..] {
            [] => "no source".to_owned(),
            ids if !names.is_empty() => {
                let labels = Vec::from_iter(ids.iter().map(|&id| label(names, id.into())));
                format!("source{} {}", if ids.len() == 1 { "" } else { "s" }, labels.join(", "))
            }
            [only] => format!("source id {only}"),
            ids => format!("source ids {}", list(ids, ", ")),
        }),
        scope.start.map(|start| format!("from {}", at(start, "map_start"))),
        scope.stop.map(|stop| format!("until {}", at(stop, "map_stop"))),
    ];
    match Vec::from_iter(parts.into_iter().flatten()).join("; ") {
        words if words.is_empty() => "everything".to_owned(),
        words => words,
    }
}

fn list(ids: &[u16], separator: &str) -> String {
    ids.iter().map(u16::to_string).collect::<Vec<_>>().join(separator)
}

//! What a period has to tell beside its figures.

use hsc_analysis::{Period, percent_resolved, watched_words};
use hsc_host::Scope;

pub const SKEWED: &str = "shares may be skewed";

/// How much is in the ranges, if some is not.
pub fn resolved(period: &Period) -> Option<String> {
    let sweep = period.sweep.as_ref().filter(|sweep| sweep.coarse > 0)?;
    Some(format!("{} resolved", percent_resolved(sweep.resolved(), sweep.counted())))
}

/// Gives each piece of news once.
#[derive(Default)]
pub struct Notes {
    resets: u64,
    trace_notes: Vec<String>,
    trace_ended: bool,
    scope: Scope,
}

impl Notes {
    pub fn of(&mut self, period: &Period) -> Vec<String> {
        let is_new = |note: &&String| !self.trace_notes.contains(note);
        let mut notes: Vec<_> = period.facts.notes.iter().filter(is_new).cloned().collect();
        self.trace_notes.clone_from(&period.facts.notes);
        let scope = period.map.map(|map| map.scope).unwrap_or_default();
        if std::mem::replace(&mut self.scope, scope) != scope {
            notes.push(format!("watching {}", watched_words(&scope, &period.facts.names)));
        }
        if period.was_reset {
            self.resets += 1;
            let again =
                if self.resets > 1 { format!(" ({} times)", self.resets) } else { String::new() };
            notes.push(format!("the monitor was reset or reloaded{again}: all totals start again"));
        }
        let has_ended = period.trace_ended == Some(true);
        if !std::mem::replace(&mut self.trace_ended, has_ended) && has_ended {
            notes.push("the trace has ended: these totals are final".to_owned());
        }
        notes
    }
}

//! Counts the beats of a channel's messages, which have no flag for the last.

use crate::waveform::evidence::Findings;
use crate::waveform::protocol::follower::differ;

/// What stays the same through a message.
pub type Fields = [Option<u64>; 4];

#[derive(Clone, Copy)]
pub struct Place {
    pub is_first: bool,
    pub is_last: bool,
    /// The message before it lacks beats.
    pub breaks: bool,
    /// Its message may have begun before the waveform did.
    pub may_be_rest: bool,
}

#[derive(Default)]
pub struct Beats {
    fields: Option<Fields>,
    left: u64,
    /// The start of a message has been seen for what it is.
    is_in_step: bool,
}

impl Beats {
    pub fn is_amid(&self) -> bool {
        self.left > 0
    }

    /// Whether a beat with these fields would belong to the message that is under way.
    pub fn goes_on(&self, fields: Fields) -> bool {
        self.is_amid() && self.fields.is_some_and(|before| !differ(before, fields))
    }

    /// Takes a beat, whose message has so many if it is the first.
    pub fn take(&mut self, fields: Fields, beats: u64, findings: &Findings) -> Place {
        let is_new = self.fields.replace(fields).is_some_and(|before| differ(before, fields));
        let breaks = is_new && self.is_amid() && self.is_in_step;
        let is_first = is_new || !self.is_amid();
        if is_first {
            self.left = beats;
            self.is_in_step |= is_new || beats == 1 || !findings.may_be_amid();
        }
        self.left -= 1;
        Place { is_first, is_last: self.left == 0, breaks, may_be_rest: !self.is_in_step }
    }
}

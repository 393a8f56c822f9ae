//! OBI.

use super::Agents;

impl Agents {
    pub(super) fn obi(&mut self, running: bool) {
        // An answer comes at least a clock after its request.
        let (answers, ready) = (self.answering(0).is_some(), self.chance(0.8));
        let is_stray = answers && self.channels[0].in_flight.is_empty();
        self.set("obi_", [("rvalid", answers.into()), ("rready", ready.into())]);
        if answers && ready {
            self.end(0, 0, true);
        }

        let offered = self.offer(0, running, |_, _| ());
        let request = offered.unwrap_or(self.noise());
        let granted = self.chance(self.habits.take) && !is_stray;
        self.set("obi_", [("req", offered.is_some().into()), ("gnt", granted.into())]);
        self.set("obi_", [("addr", request.transfer.word * 4), ("aid", request.id)]);
        self.set("obi_", [("we", request.transfer.write.into()), ("be", request.selects)]);
        if granted {
            self.take(0);
        }
    }
}

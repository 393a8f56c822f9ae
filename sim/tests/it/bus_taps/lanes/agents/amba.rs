//! AHB and APB.

use super::Agents;

impl Agents {
    pub(super) fn ahb(&mut self, running: bool) {
        // With no data phase here, it is another subordinate that makes the bus wait.
        let is_busy = !self.channels[0].in_flight.is_empty();
        let ready = self.chance(if is_busy { self.habits.answer } else { self.habits.take });
        if ready {
            self.end(0, 0, true);
        }
        let offered = self.offer(0, running, |_, request| {
            request.transfer.bytes = 1 << request.size;
            request.transfer.lock = request.length % 8 < 2;
            request.transfer.write &= !request.transfer.lock;
        });
        let request = offered.unwrap_or(self.noise());
        let selected = offered.is_some() || self.random.bool();
        let transfers = offered.is_some() || !selected && self.random.bool();
        let htrans = 2 * u64::from(transfers) + request.length / 128;
        self.set("ahb_h", [("sel", selected.into()), ("trans", htrans), ("ready", ready.into())]);
        self.set("ahb_h", [("addr", request.transfer.word * 4), ("size", request.size)]);
        self.set("ahb_h", [("write", request.transfer.write.into()), ("master", request.id)]);
        let [locks, excludes] = [0, 1].map(|rest| (request.length % 8 == rest).into());
        self.set("ahb_h", [("mastlock", locks), ("excl", excludes)]);
        if ready {
            self.take(0);
        }
    }

    pub(super) fn apb(&mut self, running: bool) {
        let offered = self.offer(0, running, |agents, request| {
            if !request.transfer.write {
                (request.selects, request.transfer.bytes) = (0, agents.word_bytes());
            }
        });
        let (request, ready) = (offered.unwrap_or(self.noise()), self.chance(self.habits.take));
        // PENABLE is shared with the other completers.
        let enabled = offered.map_or(self.random.bool(), |request| request.offered < self.now);
        self.set("apb_p", [("sel", offered.is_some().into()), ("enable", enabled.into())]);
        self.set("apb_p", [("ready", ready.into()), ("write", request.transfer.write.into())]);
        self.set("apb_p", [("addr", request.transfer.word * 4), ("strb", request.selects)]);
        self.set("", [("tag", request.id)]);
        if enabled && ready {
            self.take(0);
            self.end(0, 0, true);
        }
    }
}

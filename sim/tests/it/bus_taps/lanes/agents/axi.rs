//! AXI4 and AXI4-Lite.

use hsc_regmap::Tap;

use super::Agents;

impl Agents {
    pub(super) fn axi(&mut self, channel: usize, running: bool) {
        let (address, data) = [("axi_ar", "axi_r"), ("axi_aw", "axi_b")][channel];
        let is_lite = self.build.tap == Tap::AxiLite;
        let offered = self.offer(channel, running, |agents, request| {
            request.transfer.write = channel == 1;
            request.transfer.bytes = (request.length + 1) << request.size;
            if is_lite {
                (request.transfer.bytes, request.id) = (agents.word_bytes(), 0);
            }
        });
        let (request, ready) = (offered.unwrap_or(self.noise()), self.chance(self.habits.take));
        self.set(address, [("valid", offered.is_some().into()), ("ready", ready.into())]);
        self.set(address, [("addr", request.transfer.word * 4), ("id", request.id)]);
        self.set(address, [("len", request.length), ("size", request.size)]);
        if ready {
            self.take(channel);
        }

        // Against the rules, the answer may be to this clock's request.
        let (ready, last) = (self.chance(0.8), channel == 1 || is_lite || self.chance(0.7));
        let id = self.answering(channel);
        self.set(data, [("valid", id.is_some().into()), ("ready", ready.into())]);
        self.set(data, [("last", last.into()), ("id", id.unwrap_or(0))]);
        if let Some(id) = id.filter(|_| ready && last) {
            self.end(channel, id, true);
        }
    }
}

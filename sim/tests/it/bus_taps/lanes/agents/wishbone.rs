//! Classic and pipelined Wishbone.

use hsc_regmap::Tap;

use super::Agents;

impl Agents {
    pub(super) fn wishbone(&mut self, running: bool) {
        let offered = self.offer(0, running, |_, _| ());
        let request = offered.unwrap_or(self.noise());
        let (ready, refused) = (self.chance(self.habits.take), self.chance(self.habits.refuse));
        let is_classic = self.build.tap == Tap::Wishbone;
        if ready && is_classic && refused {
            self.channels[0].request = None;
        } else if ready {
            self.take(0);
        }
        let answers =
            if is_classic { ready && offered.is_some() } else { self.answering(0).is_some() };
        if answers {
            self.end(0, 0, !refused);
        }
        let retry = self.random.bool();
        let flags = [
            ("cyc", running),
            ("stb", offered.is_some()),
            ("we", request.transfer.write),
            ("stall", !ready),
            ("ack", answers && !refused),
            ("err", answers && refused && !retry),
            ("rty", answers && refused && retry),
        ];
        self.set("wb_", flags.map(|(name, level)| (name, level.into())));
        self.set("wb_", [("adr", request.transfer.word * 4), ("sel", request.selects)]);
        self.set("", [("tag", request.id)]);
    }
}

//! Avalon-MM. Channel 0 holds the one request and the reads in flight, and channel 1 the writes.

use super::Agents;

impl Agents {
    pub(super) fn avalon(&mut self, running: bool) {
        let is_room = self.channels[1].in_flight.len() < self.habits.depth;
        let offered = self.offer(0, running && is_room, |agents, request| {
            request.length = [1, 1, 2, 5][request.length as usize % 4];
            (request.transfer.bytes, request.held) = (request.length * agents.word_bytes(), true);
            if request.transfer.write {
                (request.transfer.bytes, request.beats) = (0, request.length);
            }
        });
        // A write burst may pause, and only its first beat has an address and a count.
        let beat = offered.filter(|request| request.held || self.chance(0.8));
        let (noise, waits) = (self.noise(), !self.chance(self.habits.take));
        let first = beat.filter(|request| request.begun.is_none()).unwrap_or(noise);
        let [read, write] = [false, true].map(|it| beat.is_some_and(|b| b.transfer.write == it));
        self.set("avm_", [("read", read.into()), ("write", write.into())]);
        self.set("avm_", [("address", first.transfer.word * 4), ("burstcount", first.length)]);
        self.set("avm_", [("waitrequest", waits.into())]);
        self.set("avm_", [("byteenable", beat.unwrap_or(noise).selects)]);
        self.set("", [("tag", first.id)]);

        if let Some(mut request) = beat {
            request.held = waits;
            if write && !waits {
                request.transfer.bytes += u64::from(request.selects.count_ones());
                (request.selects, request.beats) = (noise.selects, request.beats - 1);
                request.begun.get_or_insert(self.now);
            }
            self.channels[0].request = Some(request);
            if read && !waits {
                self.take(0);
            } else if request.beats == 0 {
                self.channels[1].request = self.channels[0].request.take();
                self.take(1);
            }
        }
        self.avalon_answers();
    }

    fn avalon_answers(&mut self) {
        let (data, response) = (self.answering(0).is_some(), self.answering(1).is_some());
        let response = response || !self.answers_writes;
        self.set("avm_", [("readdatavalid", data.into()), ("writeresponsevalid", response.into())]);
        if let Some(oldest) = self.channels[0].in_flight.first_mut().filter(|_| data) {
            oldest.answers += 1;
            if oldest.answers == oldest.request.length {
                self.end(0, 0, true);
            }
        }
        if response {
            self.end(1, 0, true);
        }
    }
}

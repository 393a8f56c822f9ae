//! TileLink UH, with the Acquires of TL-C. A request's `length` is its opcode.

use super::{Agents, InFlight, Request};

const PUT_PARTIAL: u64 = 1;
const HINT: u64 = 5;
const ACQUIRE_PERMISSION: u64 = 7;
/// The opcode on channel D that answers each on channel A.
const ANSWERS: [u64; 8] = [0, 0, 1, 1, 1, 2, 5, 4];

impl Agents {
    fn beats(&self, size: u64, has_data: bool) -> u64 {
        if has_data { ((1 << size) / self.word_bytes()).max(1) } else { 1 }
    }

    pub(super) fn tilelink(&mut self, running: bool) {
        // A source has one request in flight.
        let id = self.noise().id;
        let is_free = self.channels[0].in_flight.iter().all(|it| it.id != id);
        let offered = self.offer(0, running && is_free, |agents, request| {
            let opcode = [0, 1, 1, 1, 2, 3, 4, 4, 4, 4, 5, 6, 7][request.length as usize % 13];
            (request.id, request.length, request.size) = (id, opcode, request.size % 5);
            (request.transfer.write, request.transfer.lock) = (opcode < 2, opcode / 2 == 1);
            request.transfer.bytes = if opcode == PUT_PARTIAL { 0 } else { 1 << request.size };
            (request.beats, request.held) = (agents.beats(request.size, opcode < 4), true);
        });
        let beat = offered.filter(|request| request.held || self.chance(0.8));
        let (noise, ready) = (self.noise(), self.chance(self.habits.take));
        let shown = beat.unwrap_or(noise);
        self.set("tl_a_", [("valid", beat.is_some().into()), ("ready", ready.into())]);
        self.set(
            "tl_a_",
            [("opcode", shown.length % 8), ("size", shown.size), ("source", shown.id)],
        );
        self.set("tl_a_", [("address", shown.transfer.word * 4), ("mask", shown.selects)]);
        if let Some(request) = beat {
            self.channels[0].request = Some(Request { held: !ready, ..request });
            if ready {
                self.take_beat(Request { held: false, ..request }, noise.selects);
            }
        }
        self.tilelink_answer();
    }

    fn take_beat(&mut self, mut request: Request, next_mask: u64) {
        let (is_first, is_partial) = (request.begun.is_none(), request.length == PUT_PARTIAL);
        request.begun.get_or_insert(self.now);
        request.transfer.bytes += u64::from(is_partial) * u64::from(request.selects.count_ones());
        (request.beats, request.selects) = (request.beats - 1, next_mask);
        let channel = &mut self.channels[0];
        channel.request = Some(request).filter(|request| request.beats > 0);
        if is_first {
            channel.in_flight.push(InFlight { index: None, id: request.id, request, answers: 0 });
            self.deepest = self.deepest.max(channel.in_flight.len());
        }
        let happens = if is_partial { request.beats == 0 } else { is_first };
        if happens && ![HINT, ACQUIRE_PERMISSION].contains(&request.length) {
            // It may have been answered already.
            let own = channel.in_flight.iter_mut().filter(|it| it.id == request.id);
            own.for_each(|it| it.index = Some(self.taken.len()));
            self.taken.push((self.now, request.transfer));
        }
    }

    /// An answer's beats are not interleaved with another's. Only an atomic's waits for all of it.
    fn tilelink_answer(&mut self) {
        let sending = self.channels[0].request.filter(|it| it.begun.is_some() && it.transfer.lock);
        let in_flight = &self.channels[0].in_flight;
        let is_due = |at: &usize| sending.is_none_or(|it| it.id != in_flight[*at].id);
        let due: Vec<_> = (0..in_flight.len()).filter(is_due).collect();
        let chosen = in_flight.iter().position(|it| it.answers > 0).or(self.random.choice(due));
        let chosen = chosen.filter(|_| self.chance(self.habits.answer));
        let (noise, ready) = (self.noise(), self.chance(0.8));
        let request = chosen.map_or(noise, |at| self.channels[0].in_flight[at].request);
        let opcode = ANSWERS[request.length as usize % 8];
        self.set("tl_d_", [("valid", chosen.is_some().into()), ("ready", ready.into())]);
        self.set("tl_d_", [("opcode", opcode), ("size", request.size), ("source", request.id)]);
        if let Some(at) = chosen.filter(|_| ready) {
            self.channels[0].in_flight[at].answers += 1;
            if self.channels[0].in_flight[at].answers == self.beats(request.size, opcode % 2 == 1) {
                self.end(0, request.id, true);
            }
        }
    }
}

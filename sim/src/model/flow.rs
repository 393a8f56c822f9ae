//! How events and commands reach the counters.
//!
//! The FIFO feeds FRL_dyn, or FRL_stat where that is alone. FRL_map, and FRL_stat beside another
//! counter, take both as they arrive.

use hsc_host::{Costs, Event, Settings};
use hsc_regmap::Monitors;
use hsc_regmap::code::opcode;
use hsc_regmap::reg::command;

use super::{Model, Pending, fits};

impl Model {
    /// Takes events, and returns how many: all, unless the source `waits` and one would be lost or
    /// coarsened.
    pub(super) fn arrive(&mut self, events: &[Event], costs: Costs<'_>, waits: bool) -> usize {
        let is_beside = !self.is_stat_alone();
        let Some(mut stat) = self.stat.take_if(|stat| is_beside && stat.enabled) else {
            return self.count(events, costs, waits);
        };
        let mut taken = 0;
        while let Some(event) = events.get(taken)
            && (stat.has_room(self.build.fifo_depth) || !waits)
            && self.count(&[*event], costs.skip(taken), waits) == 1
        {
            if stat.has_room(self.build.fifo_depth) && fits(event, &self.build) {
                stat.take(event);
                stat.emit(&mut self.ring);
            } else {
                stat.lost += 1;
            }
            taken += 1;
        }
        self.stat = Some(stat);
        taken
    }

    /// Takes a command other than RESET.
    pub(super) fn begin(&mut self, word: u32) {
        self.pending = Some(Pending { word: Some(word), events_ahead: self.fifo.len() });
        self.advance();
        let (settings, is_beside) = (self.written_settings(), !self.is_stat_alone());
        match (command::OPCODE.get(word), &mut self.map) {
            (opcode::INIT, Some(map)) => map.configure(settings),
            (opcode::SWAP_ALL, Some(map)) => map.start_sweep(),
            _ => {}
        }
        if let Some(stat) = self.stat.as_mut().filter(|_| is_beside) {
            stat.execute(word, settings.init.enable());
            self.pending.get_or_insert(Pending { word: None, events_ahead: 0 });
        }
    }

    /// Works through events and commands in order of arrival, until done or the ring is in the way.
    pub(super) fn advance(&mut self) {
        loop {
            if let Some(stat) = &mut self.stat {
                stat.emit(&mut self.ring);
            }
            if let Some(map) = &mut self.map {
                map.emit(&mut self.ring);
            }
            match self.pending {
                _ if self.is_stalled() => return,
                Some(Pending { word: None, .. }) if !self.is_stat_blocked() => self.pending = None,
                Some(Pending { word: Some(word), events_ahead: 0 }) => self.execute(word),
                Some(Pending { word: word @ Some(_), events_ahead }) => {
                    let events_ahead = events_ahead - self.run_queued(events_ahead);
                    self.pending = Some(Pending { word, events_ahead });
                }
                _ if self.fifo.is_empty() => return,
                _ => _ = self.run_queued(self.fifo.len()),
            }
        }
    }

    fn is_stat_alone(&self) -> bool {
        self.build.monitors == Monitors::Static
    }

    /// Whether the counter behind the FIFO waits for the ring.
    fn is_stalled(&self) -> bool {
        self.ring.is_blocked() || (self.is_stat_alone() && self.is_stat_blocked())
    }

    fn written_settings(&self) -> Settings {
        Settings::unpack(self.registers.init, self.registers.mode)
    }

    /// Gives events to the counter that keeps the totals.
    fn count(&mut self, events: &[Event], costs: Costs<'_>, waits: bool) -> usize {
        if let Some(map) = self.map.as_mut().filter(|map| map.is_selected()) {
            return map.run(events, costs, waits, &mut self.ring, &mut self.totals);
        }
        // Anything queued means a blocked ring, so these events cannot overtake it.
        let direct = self.run(events);
        let mut rest = &events[direct..];
        if waits {
            let queued = self.fifo_room().min(rest.len());
            self.fifo.extend(&rest[..queued]);
            return direct + queued;
        }
        let (offered, before) = (rest.len(), self.fifo.len());
        while self.fifo_room() > 0
            && let Some(event) = rest.split_off_first()
        {
            self.fifo.extend(fits(event, &self.build).then_some(event));
        }
        if self.dynamic.settings().init.enable() {
            let lost = (offered - (self.fifo.len() - before)) as u64;
            self.totals.seen += lost;
            self.totals.lost += lost;
        }
        events.len()
    }

    fn run_queued(&mut self, most: usize) -> usize {
        let mut fifo = std::mem::take(&mut self.fifo);
        let (front, _) = fifo.as_slices();
        let taken = self.run(&front[..most.min(front.len())]);
        fifo.drain(..taken);
        self.fifo = fifo;
        taken
    }

    /// Gives the counter behind the FIFO events until a record has to wait, and returns how many.
    fn run(&mut self, events: &[Event]) -> usize {
        if self.is_stalled() {
            return 0;
        }
        let is_alone = self.is_stat_alone();
        let Some(stat) = self.stat.as_mut().filter(|stat| is_alone && stat.enabled) else {
            return self.dynamic.run(events, &mut self.ring, &mut self.totals);
        };
        for (event, taken) in events.iter().zip(1..) {
            self.totals.seen += 1;
            match fits(event, &self.build).then(|| stat.take(event)) {
                Some(true) => self.totals.counted += 1,
                Some(false) => self.totals.filtered += 1,
                None => self.totals.lost += 1,
            }
            stat.emit(&mut self.ring);
            if stat.is_blocked() {
                return taken;
            }
        }
        events.len()
    }

    /// Gives a command to the counter behind the FIFO.
    fn execute(&mut self, word: u32) {
        let (settings, is_alone) = (self.written_settings(), self.is_stat_alone());
        match command::OPCODE.get(word) {
            opcode::INIT => self.dynamic.configure(settings),
            opcode::SWAP_ALL => self.dynamic.flush(&mut self.ring),
            _ => {}
        }
        if self.ring.is_blocked() {
            return;
        }
        if let Some(stat) = self.stat.as_mut().filter(|_| is_alone) {
            stat.execute(word, settings.init.enable());
        }
        self.pending = Some(Pending { word: None, events_ahead: 0 });
    }
}

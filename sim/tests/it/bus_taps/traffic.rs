//! Random activity on a watched bus, and its tally by the bus's own rules.

use fastrand::Rng;
use hsc_host::Kind;
use hsc_regmap::{AddressUnit, Build, Tap, WatchedBus};

use super::Histogram;

#[derive(Clone, Copy, Default)]
pub struct Load {
    /// The bus's clocks that are left.
    pub clocks: u32,
    /// The chance that each handshake signal is high.
    pub busy: f32,
    pub sources: u64,
    /// Whether half of the addresses have the bus's top bit set.
    pub top_bit: bool,
}

pub struct Traffic {
    pub load: Load,
    pub tally: Histogram,
    build: Build,
    random: Rng,
}

impl Traffic {
    pub fn new(build: Build, seed: u64) -> Self {
        Self { load: Load::default(), tally: Histogram::new(), build, random: Rng::with_seed(seed) }
    }

    /// The levels of the tap's ports in the next clock.
    pub fn clock(&mut self) -> Vec<(String, u64)> {
        let mut levels = Vec::new();
        let tag = self.source();
        if self.build.tap != Tap::Axi {
            levels.push(("mon_tag".into(), tag));
        }
        let mut set = |name: String, level: u64| levels.push((name, level));
        if matches!(self.build.tap, Tap::Axi | Tap::AxiLite) {
            for (channel, mut kind) in [("ar", Kind::Read), ("aw", Kind::Write)] {
                let (valid, ready, mut source) = (self.level(), self.level(), tag);
                if self.build.tap == Tap::Axi {
                    let lock = self.random.u8(..10) == 0;
                    (source, kind) = (self.source(), if lock { Kind::Lock } else { kind });
                    set(format!("mon_axi_{channel}id"), source);
                    set(format!("mon_axi_{channel}lock"), lock.into());
                }
                set(format!("mon_axi_{channel}valid"), valid.into());
                set(format!("mon_axi_{channel}ready"), ready.into());
                set(format!("mon_axi_{channel}addr"), self.address(valid && ready, source, kind));
            }
        } else {
            let (cyc, stb, answered, write) =
                (self.level(), self.level(), self.level(), self.random.bool());
            let kind = if write { Kind::Write } else { Kind::Read };
            let answer = if self.build.tap == Tap::Wishbone {
                ("ack", answered)
            } else {
                ("stall", !answered)
            };
            for (name, level) in [("cyc", cyc), ("stb", stb), ("we", write), answer] {
                set(format!("mon_wb_{name}"), level.into());
            }
            set("mon_wb_adr".into(), self.address(cyc && stb && answered, tag, kind));
        }
        self.load.clocks = self.load.clocks.saturating_sub(1);
        levels
    }

    fn level(&mut self) -> bool {
        self.load.clocks > 0 && self.random.f32() < self.load.busy
    }

    fn source(&mut self) -> u64 {
        self.random.u64(..self.load.sources.clamp(1, 1 << self.build.bus.id_bits))
    }

    fn address(&mut self, moves: bool, source: u64, kind: Kind) -> u64 {
        let top =
            u64::from(self.load.top_bit && self.random.bool()) << (self.build.bus.address_bits - 1);
        let bytes = self.random.u64(0x1000_0000..0x1000_3000);
        if moves {
            *self.tally.entry((source, top | (bytes & !0xfff), kind)).or_default() += 1;
        }
        let WatchedBus { address_unit, data_bits, .. } = self.build.bus;
        let unit = if address_unit == AddressUnit::Word { data_bits / 8 } else { 1 };
        top | (bytes / u64::from(unit))
    }
}

//! The board's synchronous RAM.

use crate::bench::{Bench, Pin};

pub(super) struct Ram {
    pub(super) words: Vec<u32>,
    request: [Pin; 5],
    read_data: Pin,
    answer: u32,
    noise: fastrand::Rng,
}

impl Ram {
    /// Full of noise, as after power-up.
    pub(super) fn new(bench: &Bench, bytes: u32) -> Self {
        let mut noise = fastrand::Rng::with_seed(1);
        Self {
            words: (0..bytes / 4).map(|_| noise.u32(..)).collect(),
            request: ["read", "write", "address", "write_data", "byte_enable"]
                .map(|name| bench.pin(&format!("ram_{name}"))),
            read_data: bench.pin("ram_read_data"),
            answer: 0,
            noise,
        }
    }

    pub(super) fn drive(&self, bench: &mut Bench) {
        bench.set(self.read_data, self.answer);
    }

    /// Takes a rising edge. An answer stands for one clock only.
    pub(super) fn sample(&mut self, bench: &Bench) {
        let [read, write, address, data, enable] = self.request.map(|pin| bench.get(pin) as u32);
        let word = &mut self.words[address as usize];
        self.answer = if read == 1 && write == 0 { *word } else { self.noise.u32(..) };
        let lanes = [0, 1, 2, 3].map(|lane| if write & (enable >> lane) == 1 { 0xff } else { 0 });
        let mask = u32::from_le_bytes(lanes);
        *word = *word & !mask | data & mask;
    }
}

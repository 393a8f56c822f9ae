//! A bridge and a generator in software, over the model, for tests that need many sessions.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use hsc_host::transport::ByteLink;
use hsc_host::{Bus, Event, EventSink, generated_events};
use hsc_regmap::{Build, Tap};
use hsc_sim::Model;

pub struct SoftBoard {
    model: Model,
    request: Vec<u8>,
    reply: VecDeque<u8>,
    /// The generator's two keyed registers.
    generator: [u32; 2],
    unsent: Vec<Event>,
    /// The command, count and address of each request.
    pub headers: Vec<(u8, u8, u32)>,
}

impl SoftBoard {
    pub fn new(mut build: Build) -> Self {
        build.tap = Tap::Generator;
        Self {
            model: Model::new(build).unwrap(),
            request: Vec::new(),
            reply: VecDeque::new(),
            generator: [0; 2],
            unsent: Vec::new(),
            headers: Vec::new(),
        }
    }

    fn load(&mut self, address: u32) -> u32 {
        let taken = self.model.offer(&self.unsent).unwrap();
        self.unsent.drain(..taken);
        let mut word = [0];
        match address {
            0x500 | 0x501 => word[0] = self.generator[address as usize - 0x500] & !0xff,
            0x502 => word[0] = self.unsent.len() as u32,
            ..0x8000 => self.model.read(4 * address, &mut word).unwrap(),
            _ => {}
        }
        word[0]
    }

    fn store(&mut self, address: u32, word: u32) {
        let [events, command] = &mut self.generator;
        let keyed = word as u8 == 0xc5;
        match address {
            0x500 if keyed => *events = word,
            0x501 if keyed && (word >> 16) as u8 == ((*command >> 16) + 1) as u8 => {
                *command = word & 0xff_0000;
                self.unsent = generated_events().take(*events as usize >> 8).collect();
            }
            ..0x8000 => self.model.write(4 * address, &[word]).unwrap(),
            _ => {}
        }
    }

    fn take(&mut self, byte: u8) {
        self.request.push(byte);
        let [command, count, a, b, c, d, ref data @ ..] = self.request[..] else { return };
        let first = u32::from_be_bytes([a, b, c, d]);
        let address = |index| first.wrapping_add(if command <= 2 { index } else { 0 });
        let (words, partial) = data.as_chunks();
        let (done, last) =
            (words.len() as u32, words.last().filter(|_| partial.is_empty()).copied());
        if data.is_empty() {
            self.headers.push((command, count, first));
        }
        if let Some(word) = last {
            self.store(address(done - 1), u32::from_be_bytes(word));
        }
        if matches!(command, 2 | 4) {
            for index in 0..count.into() {
                let word = self.load(address(index));
                self.reply.extend(word.to_be_bytes());
            }
        }
        if !matches!(command, 1 | 3) || done == u32::from(count) {
            self.request.clear();
        }
    }
}

impl ByteLink for SoftBoard {
    fn baud(&self) -> u32 {
        115_200
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        bytes.iter().for_each(|&byte| self.take(byte));
        Ok(())
    }

    fn read(&mut self, bytes: &mut [u8], timeout: Duration) -> io::Result<usize> {
        if self.reply.is_empty() && timeout >= Duration::from_millis(20) {
            self.request.clear();
        }
        io::Read::read(&mut self.reply, bytes)
    }

    fn discard_input(&mut self) -> io::Result<()> {
        self.reply.clear();
        Ok(())
    }
}

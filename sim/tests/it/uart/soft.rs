//! A bridge and a generator in software, over the model, for tests that need many sessions.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use hsc_host::transport::ByteLink;
use hsc_host::{Bus, BusError, Event, EventSink, generated_events};
use hsc_regmap::{Build, Tap};
use hsc_sim::{Bridge, Model, RequestHeader};

/// The bridge reads and writes it a word at a time.
struct Generating {
    model: Model,
    /// The generator's two keyed registers.
    generator: [u32; 2],
    unsent: Vec<Event>,
}

impl Bus for Generating {
    fn read(&mut self, offset: u32, word: &mut [u32]) -> Result<(), BusError> {
        let taken = self.model.offer(&self.unsent)?;
        self.unsent.drain(..taken);
        match offset / 4 {
            address @ (0x500 | 0x501) => word[0] = self.generator[address as usize - 0x500] & !0xff,
            0x502 => word[0] = self.unsent.len() as u32,
            _ => self.model.read(offset, word)?,
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        let ([events, command], word) = (&mut self.generator, words[0]);
        let keyed = word as u8 == 0xc5;
        match offset / 4 {
            0x500 if keyed => *events = word,
            0x501 if keyed && (word >> 16) as u8 == ((*command >> 16) + 1) as u8 => {
                *command = word & 0xff_0000;
                self.unsent = generated_events().take(*events as usize >> 8).collect();
            }
            _ => self.model.write(offset, words)?,
        }
        Ok(())
    }
}

pub struct SoftBoard {
    bridge: Bridge<Generating>,
    reply: VecDeque<u8>,
    pub headers: Vec<RequestHeader>,
}

impl SoftBoard {
    pub fn new(mut build: Build, has_checksum: bool) -> Self {
        build.tap = Tap::Generator;
        let model = Model::new(build).unwrap();
        let bridge = if has_checksum { Bridge::new } else { Bridge::without_checksum };
        let bridge = bridge(Generating { model, generator: [0; 2], unsent: Vec::new() });
        Self { bridge, reply: VecDeque::new(), headers: Vec::new() }
    }
}

impl ByteLink for SoftBoard {
    fn baud(&self) -> u32 {
        115_200
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        for &byte in bytes {
            self.headers.extend(self.bridge.take(byte, &mut self.reply).unwrap());
        }
        Ok(())
    }

    fn read(&mut self, bytes: &mut [u8], timeout: Duration) -> io::Result<usize> {
        if self.reply.is_empty() && timeout >= Duration::from_millis(20) {
            self.bridge.abandon();
        }
        io::Read::read(&mut self.reply, bytes)
    }

    fn discard_input(&mut self) -> io::Result<()> {
        self.reply.clear();
        Ok(())
    }
}

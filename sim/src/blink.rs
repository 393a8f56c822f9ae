//! The traffic of a B-Link: packets made from events, and a source that clocks them out.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use hsc_host::{Event, TransactionType};
use hsc_regmap::blink::{self, command};
use hsc_regmap::transaction::{self as bit, OPERATION};

use crate::bench::{Bench, Pins};

/// An event that no packet stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PacketError {
    #[error("a B-Link has no `{0}`: it carries read, write, lock and move requests and responses")]
    Type(TransactionType),
    #[error("address {} is beyond a B-Link's 48 bits", .0.address.to_bytes())]
    Address(Event),
    #[error(
        "the response for address {} of node {} has no open request: send that first",
        .0.address.to_bytes(), .0.dst
    )]
    NoRequest(Event),
}

/// A packet's words, with a payload of zeros. `size` is an index into the payload sizes.
pub fn packet(source: u16, target: u16, command: u32, size: usize, id: u8, word: u64) -> Vec<u64> {
    let first = blink::TARGET.place(target.into())
        | blink::COMMAND.place(command.into())
        | blink::SIZE.place(size as u64)
        | blink::SOURCE.place(source.into())
        | blink::TRANSACTION.place(id.into());
    let mut words = vec![first as u64, blink::WORD_ADDRESS.place(word) as u64];
    words.resize((blink::HEADER_WORDS + blink::PAYLOAD_WORDS[size]) as usize, 0);
    words
}

/// Turns events into packets, with transaction ids that let the tap pair every response.
#[derive(Default)]
pub struct Packer {
    /// The requests that the tap holds, oldest first, each with its id and its slot.
    open: Vec<(Event, u8, u8)>,
}

impl Packer {
    /// The event's packet. Its direction bits are left to the tap.
    pub fn pack(&mut self, event: Event) -> Result<Vec<u64>, PacketError> {
        let Event { src, dst, address, transaction } = event;
        // The sizes of the request's payload and of the response's.
        let (code, asks, answers) = match transaction.bits() & OPERATION {
            bit::READ => (command::READ, 0, 1),
            bit::WRITE => (command::WRITE, 1, 0),
            bit::LOCK => (command::LOCK, 1, 1),
            bit::MOVE => (command::MOVE, 1, 0),
            _ => return Err(PacketError::Type(transaction)),
        };
        if address.get() > blink::WORD_ADDRESS.max() {
            return Err(PacketError::Address(event));
        }
        if transaction.bits() & bit::RESPONSE != 0 {
            let id = self.close(event)?;
            return Ok(packet(dst, src, command::RESPONSE, answers, id, 0));
        }
        let id = if code == command::MOVE { 0 } else { self.open(event) };
        Ok(packet(src, dst, code, asks, id, address.get()))
    }

    /// Takes an id whose slot is free, or else the one whose slot has been held longest.
    fn open(&mut self, request: Event) -> u8 {
        let slot_of = |id| blink::slot(request.src as u8, request.dst as u8, id);
        let mut holders = [None; blink::SLOTS];
        for (position, &(_, _, slot)) in self.open.iter().enumerate() {
            holders[usize::from(slot)] = Some(position);
        }
        let ids = 0..=blink::TRANSACTION.max() as u8;
        let id = ids.min_by_key(|&id| holders[usize::from(slot_of(id))]).unwrap_or_default();
        self.open.retain(|&(_, _, slot)| slot != slot_of(id));
        self.open.push((request, id, slot_of(id)));
        id
    }

    fn close(&mut self, response: Event) -> Result<u8, PacketError> {
        let key = |event: &Event| {
            (event.src, event.dst, event.address, event.transaction.bits() & OPERATION)
        };
        let position = self.open.iter().position(|(request, ..)| key(request) == key(&response));
        Ok(self.open.remove(position.ok_or(PacketError::NoRequest(response))?).1)
    }
}

/// What the link shows in one clock: nothing, or a word and whether it is its packet's first.
pub type Beat = Option<(bool, u64)>;

/// The clocks that are yet to appear at a bench's `blink_*` ports.
#[derive(Clone, Default)]
pub struct Wire(Rc<RefCell<VecDeque<Beat>>>);

impl Wire {
    /// Starts `blink_clk`, with a period in picoseconds.
    pub fn attach(bench: &mut Bench, period: u64) -> Self {
        let wire = Self::default();
        let beats = wire.0.clone();
        let [valid, first, data] =
            ["blink_valid", "blink_first", "blink_data"].map(|name| bench.pin(name));
        bench.add_clock("blink_clk", period, move |pins: &mut Pins| {
            let beat = beats.borrow_mut().pop_front().flatten();
            let (is_first, word) = beat.unwrap_or_default();
            pins.set(valid, beat.is_some());
            pins.set(first, is_first);
            pins.set(data, word);
        });
        wire
    }

    /// Queues a packet straight after the last.
    pub fn send(&self, words: &[u64]) {
        self.show(words.iter().enumerate().map(|(index, &word)| Some((index == 0, word))));
    }

    /// Queues any clocks at all.
    pub fn show(&self, beats: impl IntoIterator<Item = Beat>) {
        self.0.borrow_mut().extend(beats);
    }

    /// Whether everything has been shown.
    pub fn is_idle(&self) -> bool {
        self.0.borrow().is_empty()
    }
}

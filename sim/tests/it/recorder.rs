//! A live recording, when its disk, its line or its card fails.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use hsc_host::capture::{CaptureReader, Durable, Header, Recorder, RecorderError, Summary};
use hsc_host::transport::{ByteLink, UartBone};
use hsc_host::{
    Bus, BusError, ByteAddress, Driver, Event, EventList, Record, Settings, TransactionType,
};
use hsc_regmap::{Build, Monitors, Profile, Tap};
use hsc_sim::{Bridge, Model, Playback, Position};

/// Each on a page of its own, so each is a record.
fn events() -> Vec<Event> {
    let word = |page: u64| ByteAddress::new(page << 12).to_word();
    (0..100).map(|page| Event::new(0, 1, word(page), TransactionType::READ)).collect()
}

fn build() -> Build {
    let mut build = Build::new(Profile::SOC);
    (build.ring_depth, build.fifo_depth) = (8, 4);
    build
}

fn header() -> Header {
    Header::new(Profile::SOC, Monitors::Dynamic, Settings::unpack(0x7ff, 3))
}

/// Keeps only what was synced, and only so much of it.
struct Disk {
    cached: Vec<u8>,
    saved: Vec<u8>,
    room: usize,
}

impl Disk {
    fn new(room: usize) -> Self {
        Self { cached: Vec::new(), saved: Vec::new(), room }
    }

    fn read(&self) -> (Vec<Record>, Summary) {
        let mut records = Vec::new();
        let summary = CaptureReader::open(&self.saved[..]).unwrap().read_into(&mut records);
        (records, summary.unwrap())
    }
}

impl Write for &mut Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.cached.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Durable for &mut Disk {
    fn sync(&mut self) -> io::Result<()> {
        if self.cached.len() > self.room {
            return Err(ErrorKind::StorageFull.into());
        }
        self.saved.clone_from(&self.cached);
        Ok(())
    }
}

fn record(bus: impl Bus, position: &Position, disk: &mut Disk) -> Result<(), RecorderError> {
    let mut driver = Driver::probe(bus)?;
    let mut recorder = Recorder::start(&mut driver, &header(), None, disk)?;
    while !position.has_ended() {
        recorder.poll()?;
    }
    recorder.finish().map(drop)
}

#[test]
fn the_read_pointer_never_passes_a_record_that_is_not_on_the_disk() {
    let events = events();
    // The records alone need 800 bytes.
    for room in (324..800).step_by(7) {
        let mut board = Playback::new(build(), EventList::new(&events)).unwrap();
        let (position, mut disk) = (board.position(), Disk::new(room));
        let message = record(&mut board, &position, &mut disk).unwrap_err().to_string();
        assert!(message.contains("cannot write the capture"), "{message}");
        let mut pointer = [0];
        board.read(hsc_regmap::reg::ring_read::OFFSET, &mut pointer).unwrap();
        let (records, summary) = disk.read();
        let freed = hsc_regmap::reg::ring_read::POINTER.get(pointer[0]);
        assert_eq!(freed as usize, records.len(), "with room for {room} bytes");
        assert!(summary.cut_at.is_some());
    }
}

/// A line that loses one byte, counting both directions together.
struct Lossy<B> {
    bridge: Bridge<B>,
    reply: VecDeque<u8>,
    passed: usize,
    lost: usize,
}

impl<B> Lossy<B> {
    fn passes(&mut self) -> bool {
        self.passed += 1;
        self.passed != self.lost
    }
}

impl<B: Bus> ByteLink for Lossy<B> {
    fn baud(&self) -> u32 {
        115_200
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut reply = Vec::new();
        for &byte in bytes {
            if self.passes() {
                self.bridge.take(byte, &mut reply).unwrap();
            }
        }
        reply.retain(|_| self.passes());
        self.reply.extend(reply);
        Ok(())
    }

    fn read(&mut self, bytes: &mut [u8], _: Duration) -> io::Result<usize> {
        if self.reply.is_empty() {
            self.bridge.abandon();
        }
        io::Read::read(&mut self.reply, bytes)
    }

    fn discard_input(&mut self) -> io::Result<()> {
        self.reply.clear();
        Ok(())
    }
}

#[test]
fn a_byte_dropped_anywhere_on_the_line_changes_no_record() {
    let events = events();
    let run = |lost| {
        let board = Playback::new(build(), EventList::new(&events)).unwrap();
        let (position, mut disk) = (board.position(), Disk::new(usize::MAX));
        let line = Lossy { bridge: Bridge::new(board), reply: VecDeque::new(), passed: 0, lost };
        let mut bus = UartBone::new(line);
        record(&mut bus, &position, &mut disk).unwrap_or_else(|error| panic!("{lost}: {error}"));
        (disk.read(), bus.link_mut().passed)
    };
    let (clean, bytes) = run(0);
    assert_eq!((clean.0.len(), clean.1.totals.counted, clean.1.cut_at), (100, 100, None));
    (1..=bytes).for_each(|lost| assert_eq!(run(lost).0, clean, "byte {lost}"));
}

/// A card with a B-Link tap, on a bus that does not wait.
struct Card<'a> {
    model: Model,
    node: u32,
    removed: &'a Cell<bool>,
}

impl Bus for Card<'_> {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        events().into_iter().for_each(|event| self.model.observe(event));
        match offset {
            _ if self.removed.get() => words.fill(u32::MAX),
            0xc00 => words[0] = self.node,
            0xc04 => words[0] = 1,
            _ => self.model.read(offset, words)?,
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        if offset == 0xc00 {
            self.node = words[0];
        }
        self.model.write(offset, words)
    }
}

#[test]
fn a_card_is_given_its_node_outruns_its_link_and_is_removed() {
    let (mut build, mut header, removed) = (build(), header(), Cell::new(false));
    (build.tap, header.node) = (Tap::BLink, 7);
    let card = Card { model: Model::new(build).unwrap(), node: 0, removed: &removed };
    let (mut driver, mut disk) = (Driver::probe(card).unwrap(), Disk::new(usize::MAX));
    assert!(driver.set_local_node(256).unwrap_err().to_string().contains("up to 255"));
    let mut recorder = Recorder::start(&mut driver, &header, None, &mut disk).unwrap();
    (0..3).for_each(|_| _ = recorder.poll().unwrap());
    assert!(recorder.progress().link_is_too_slow() && recorder.progress().totals.lost > 0);
    removed.set(true);
    assert!(recorder.poll().unwrap_err().to_string().contains("removed"));
    let (records, summary) = disk.read();
    assert!(records.len() == 24 && summary.cut_at.is_some() && summary.totals.lost > 0);
    assert_eq!((driver.bus_mut().node, summary.facts.receivers), (7, vec![7]));
}

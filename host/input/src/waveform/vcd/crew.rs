//! Threads that scan chunks, which come back in the order in which they were handed in.
//!
//! Unlike a trace's helpers they never touch the input, which may thus be borrowed.

use std::collections::VecDeque;
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::input::Chunk;
use super::scanner::Scanner;

/// Enough that no helper runs dry while the monitor works through a batch.
const CHUNKS_PER_HELPER: usize = 4;

/// A chunk, and where it goes when it is scanned.
type Job = (Chunk, Sender<Chunk>);

pub struct Crew {
    /// For the chunks that this thread scans while it waits.
    scanner: Scanner,
    jobs: (Sender<Job>, Receiver<Job>),
    arrivals: VecDeque<Receiver<Chunk>>,
    capacity: usize,
}

impl Crew {
    /// The helpers end when it is dropped.
    pub fn new(scanner: Scanner, helpers: usize) -> Self {
        let (jobs, mut capacity) = (unbounded(), 1);
        for _ in 0..helpers {
            let (jobs, mut scanner) = (jobs.1.clone(), scanner.clone());
            let help = move || jobs.iter().for_each(|job| work(&mut scanner, job));
            // A system that has no thread to spare only makes it slower.
            if thread::Builder::new().name("hsc-scan".into()).spawn(help).is_ok() {
                capacity += CHUNKS_PER_HELPER;
            }
        }
        Self { scanner, jobs, arrivals: VecDeque::new(), capacity }
    }

    pub fn has_room(&self) -> bool {
        self.arrivals.len() < self.capacity
    }

    pub fn hand_in(&mut self, chunk: Chunk) {
        let (done, arrival) = bounded(1);
        self.jobs.0.send((chunk, done)).expect("the other end is here too");
        self.arrivals.push_back(arrival);
    }

    /// The oldest chunk. Until that is scanned, this thread scans others.
    pub fn take(&mut self) -> Option<Chunk> {
        let arrival = self.arrivals.pop_front()?;
        while arrival.is_empty()
            && let Ok(job) = self.jobs.1.try_recv()
        {
            work(&mut self.scanner, job);
        }
        Some(arrival.recv().expect("a thread that scanned the waveform panicked"))
    }
}

fn work(scanner: &mut Scanner, (mut chunk, done): Job) {
    chunk.scan_with(scanner);
    // Nobody waits for it if the reader has stopped early.
    let _ = done.send(chunk);
}

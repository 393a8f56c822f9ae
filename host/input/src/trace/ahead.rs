//! Parses chunks on several threads, with the result that one thread would give.
//!
//! What a line means can depend on earlier ones: on the threads that they named, say. So a chunk is
//! parsed on a guess, by a copy of the reader. The guess stands if the copy knew all that the reader
//! knows when the chunk's turn comes, and neither learnt anything nor met a fault. Otherwise the
//! reader parses the chunk itself.

use std::io::Read;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use hsc_host::Batch;

use super::chunks::{Chunk, Chunks};
use super::error::Placed;
use super::reader::Reader;

/// Enough that no thread waits for a buffer while the monitor works through a batch.
const JOBS_PER_HELPER: usize = 4;
const PANICKED: &str = "a thread that read the trace panicked";

struct Job {
    chunk: Chunk,
    /// Its lines count from the chunk's start.
    batch: Batch,
    guess: Option<Guess>,
}

struct Guess {
    knowledge: usize,
    lines: u64,
}

struct Shared<R> {
    chunks: Mutex<Chunks<R>>,
    /// Where each chunk's job will arrive, in the order of the chunks.
    order: Sender<Receiver<Job>>,
    spare: Receiver<Job>,
    /// The reader, as it was when it last learnt something.
    latest: Mutex<Reader>,
}

pub(super) struct ReadAhead<R> {
    pub reader: Reader,
    /// For chunks that this thread parses before their turn.
    copy: Reader,
    shared: Arc<Shared<R>>,
    order: Receiver<Receiver<Job>>,
    spare: Sender<Job>,
    is_over: bool,
}

impl Job {
    fn new() -> Self {
        Self { chunk: Chunk::new(), batch: Batch::default(), guess: None }
    }
}

impl<R: Read> Shared<R> {
    /// Reads and parses the next chunk, and tells whether there was one.
    fn work(&self, mut job: Job, copy: &mut Reader) -> bool {
        let (done, arrival) = bounded(1);
        let mut chunks = lock(&self.chunks);
        if chunks.is_over() || self.order.send(arrival).is_err() {
            return false;
        }
        chunks.next(&mut job.chunk);
        drop(chunks);

        job.batch.clear();
        // The last chunk is judged by the whole trace.
        job.guess = job.chunk.ending.is_none().then(|| self.guess(&mut job, copy)).flatten();
        done.send(job).is_ok()
    }

    fn guess(&self, job: &mut Job, copy: &mut Reader) -> Option<Guess> {
        let knowledge = lock(&self.latest).knowledge();
        if copy.knowledge() != knowledge {
            copy.clone_from(&lock(&self.latest));
        }
        let knowledge = copy.knowledge();
        copy.context.line = 0;
        let is_read = copy.read(&mut job.chunk, &mut job.batch).is_ok();
        if is_read && copy.knowledge() == knowledge {
            return Some(Guess { knowledge, lines: copy.context.line });
        }
        // The reader may learn as much from other lines, and so the same number would deceive.
        copy.clone_from(&lock(&self.latest));
        None
    }
}

impl<R: Read> ReadAhead<R> {
    /// With no helper yet, so that each chunk is read when it is wanted.
    pub fn new(chunks: Chunks<R>, reader: Reader) -> Self {
        let ((order_in, order), (spare, spare_out)) = (unbounded(), unbounded());
        let (chunks, latest) = (Mutex::new(chunks), Mutex::new(reader.clone()));
        let shared = Arc::new(Shared { chunks, order: order_in, spare: spare_out, latest });
        let ahead = Self { copy: reader.clone(), reader, shared, order, spare, is_over: false };
        ahead.release(Job::new());
        ahead
    }

    pub fn fill(&mut self, batch: &mut Batch) -> Result<(), Placed> {
        while batch.is_empty() && !self.is_over {
            let mut job = self.next_job();
            self.is_over = job.chunk.ending.is_some();
            let knowledge = self.reader.knowledge();
            if let Some(guess) = job.guess.take().filter(|guess| guess.knowledge == knowledge) {
                batch.append(&mut job.batch, self.reader.context.line);
                self.reader.context.line += guess.lines;
            } else {
                self.reader.read(&mut job.chunk, batch).inspect_err(|_| self.is_over = true)?;
                if self.reader.knowledge() != knowledge {
                    lock(&self.shared.latest).clone_from(&self.reader);
                }
            }
            self.release(job);
        }
        Ok(())
    }

    /// The job whose turn it is. Until that is done, this thread works on later ones.
    fn next_job(&mut self) -> Job {
        let mut arrival = None;
        loop {
            arrival = arrival.or_else(|| self.order.try_recv().ok());
            let is_done = arrival.as_ref().is_some_and(|arrival| !arrival.is_empty());
            let help = |job| self.shared.work(job, &mut self.copy);
            if is_done || !self.shared.spare.try_recv().is_ok_and(help) {
                let arrival = arrival.or_else(|| self.order.recv().ok());
                return arrival.and_then(|arrival| arrival.recv().ok()).expect(PANICKED);
            }
        }
    }

    fn release(&self, job: Job) {
        self.spare.send(job).expect("the other end is in `shared`");
    }
}

impl<R: Read + Send + 'static> ReadAhead<R> {
    /// Helpers are never joined, because one may be waiting for a pipe.
    pub fn add_helpers(&self, count: usize) {
        for _ in 0..count {
            let (shared, mut copy) = (Arc::clone(&self.shared), self.reader.clone());
            let help =
                move || while shared.spare.recv().is_ok_and(|job| shared.work(job, &mut copy)) {};
            // A system that has no thread to spare only makes it slower.
            if thread::Builder::new().name("hsc-parse".into()).spawn(help).is_ok() {
                (0..JOBS_PER_HELPER).for_each(|_| self.release(Job::new()));
            }
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect(PANICKED)
}

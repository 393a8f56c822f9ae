//! A server of either kind that misbehaves on cue.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use hsc_analysis::Connection;
use hsc_host::Bus;
use hsc_regmap::reg::ring;

use super::{BASE, listen, monitor, offset_of};
use crate::shell::Shell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// With its greeting.
    Litex(&'static str),
    OpenOcd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Sends a reply in two parts, with a pause.
    Slow,
    /// Sends a byte a second.
    Trickles,
    /// Answers once the client has spoken again or left.
    Late,
    ClosesMidReply,
    Zeros,
    ErrorText,
    /// Sends the reply before this one, and stays one behind.
    Stale,
    /// Flips a bit of one word that it read.
    Flip(usize),
    /// Also makes a write in `mode`, behind the client's back.
    Astray,
}

#[derive(Debug, Default)]
pub struct Log {
    pub requests: usize,
    pub writes: usize,
    /// The requests that read the ring.
    pub ring_reads: usize,
    pub faults: usize,
}

/// A write's address and word, and the addresses to read.
pub struct Request {
    pub write: Option<(u64, u32)>,
    reads: Vec<u64>,
}

type Cue = Box<dyn FnMut(&Log, &Request) -> Option<Fault> + Send>;

pub struct Mock {
    pub port: u16,
    kind: Kind,
    state: Arc<Mutex<(Log, Connection, Cue)>>,
}

impl Mock {
    pub fn start(
        shell: &Shell,
        kind: Kind,
        cue: impl FnMut(&Log, &Request) -> Option<Fault> + Send + 'static,
    ) -> Self {
        let (listener, port) = listen();
        let state = Arc::new(Mutex::new((Log::default(), monitor(shell), Box::new(cue) as Cue)));
        let server = Self { port, kind, state: Arc::clone(&state) };
        thread::spawn(move || server.accept(&listener));
        Self { port, kind, state }
    }

    /// What follows `--device`.
    pub fn device(&self) -> String {
        let scheme = if self.kind == Kind::OpenOcd { "openocd" } else { "litex" };
        format!("{scheme}:127.0.0.1:{} --base {BASE:#x}", self.port)
    }

    pub fn log<T>(&self, look: impl FnOnce(&Log) -> T) -> T {
        look(&self.lock().0)
    }

    fn lock(&self) -> MutexGuard<'_, (Log, Connection, Cue)> {
        self.state.lock().unwrap()
    }

    fn accept(&self, listener: &TcpListener) {
        // A client may leave at any time.
        listener.incoming().for_each(|stream| drop(self.serve(&stream.unwrap())));
    }

    fn serve(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        if let Kind::Litex(greeting) = self.kind {
            stream.write_all(greeting.as_bytes())?;
        }
        let (mut input, mut last, mut is_behind) = (BufReader::new(stream), Vec::new(), false);
        loop {
            let request = match self.kind {
                Kind::Litex(_) => etherbone_request(&mut input)?,
                Kind::OpenOcd => tcl_request(&mut input)?,
            };
            let (words, fault) = self.execute(&request);
            let reply = self.reply(&words, fault);
            let (first, second) = reply.split_at(reply.len() / 2);
            is_behind |= fault == Some(Fault::Stale);
            match fault {
                Some(Fault::ClosesMidReply) => return stream.write_all(first),
                Some(Fault::Slow) => dribble(stream, [first, second], Duration::from_millis(300))?,
                Some(Fault::Trickles) => dribble(stream, reply.chunks(1), Duration::from_secs(1))?,
                Some(Fault::Late) => input.fill_buf().and_then(|_| stream.write_all(&reply))?,
                _ => stream.write_all(if is_behind { &last } else { &reply })?,
            }
            last = reply;
        }
    }

    fn execute(&self, request: &Request) -> (Vec<u32>, Option<Fault>) {
        let (log, monitor, cue) = &mut *self.lock();
        let fault = cue(log, request);
        log.requests += 1;
        log.faults += usize::from(fault.is_some());
        log.ring_reads += usize::from(offset_of(request.reads[0]) >= Some(ring::OFFSET));
        if let Some((address, word)) = request.write {
            log.writes += 1;
            monitor.write(offset_of(address).unwrap(), &[word]).unwrap();
        }
        let mut words = vec![0; request.reads.len()];
        for (word, &address) in words.chunks_mut(1).zip(&request.reads) {
            offset_of(address).into_iter().for_each(|at| monitor.read(at, word).unwrap());
        }
        match fault {
            Some(Fault::Zeros) => words.fill(0),
            Some(Fault::Flip(bit)) => words[bit / 32 % request.reads.len()] ^= 1 << (bit % 32),
            Some(Fault::Astray) => monitor.write(hsc_regmap::reg::mode::OFFSET, &[0]).unwrap(),
            _ => {}
        }
        (words, fault)
    }

    fn reply(&self, words: &[u32], fault: Option<Fault>) -> Vec<u8> {
        match (self.kind, fault) {
            (Kind::Litex(_), Some(Fault::ErrorText)) => b"error: no board\n".into(),
            (Kind::OpenOcd, Some(Fault::ErrorText)) => b"1 error: no board\x1a".into(),
            (Kind::Litex(_), _) => {
                let header = [0x4e6f_1044, 0, 0x000f_0000 | (words.len() as u32) << 8, 0];
                header.iter().chain(words).flat_map(|word| word.to_be_bytes()).collect()
            }
            (Kind::OpenOcd, _) => {
                let list: String = words.iter().map(|word| format!(" {word:#x}")).collect();
                format!("0{list}\x1a").into()
            }
        }
    }
}

fn dribble<'a>(
    mut stream: &TcpStream,
    parts: impl IntoIterator<Item = &'a [u8]>,
    pause: Duration,
) -> io::Result<()> {
    parts.into_iter().try_for_each(|part| {
        thread::sleep(pause);
        stream.write_all(part)
    })
}

fn etherbone_request(input: &mut impl Read) -> io::Result<Request> {
    let mut word = || {
        let mut bytes = [0; 4];
        input.read_exact(&mut bytes).map(|()| u32::from_be_bytes(bytes))
    };
    assert_eq!([word()?, word()?], [0x4e6f_1044, 0]);
    let [0, 0x0f, writes @ (0 | 1), reads] = word()?.to_be_bytes() else { panic!("a bad record") };
    let write = if writes == 1 { Some((word()?.into(), word()?)) } else { None };
    let _return_address = word()?;
    let reads = (0..reads).map(|_| word().map(u64::from)).collect::<io::Result<_>>()?;
    Ok(Request { write, reads })
}

fn tcl_request(input: &mut impl BufRead) -> io::Result<Request> {
    let mut script = Vec::new();
    if input.read_until(0x1a, &mut script)? == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let words: Vec<_> = script.split(|byte| b" []{};".contains(byte)).collect();
    let mut request = Request { write: None, reads: Vec::new() };
    for command in words.windows(4) {
        let number = |index: usize| hsc_host::text::number(command[index]).unwrap();
        match command[0] {
            b"write_memory" => request.write = Some((number(1), number(3) as u32)),
            b"read_memory" => request.reads.extend((0..number(3)).map(|it| number(1) + 4 * it)),
            _ => {}
        }
    }
    Ok(request)
}

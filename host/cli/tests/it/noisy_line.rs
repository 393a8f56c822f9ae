//! `hsc record` and `hsc serve`, with a line between them that damages bytes.
//!
//! `HSC_LINE_SEEDS=FIRST..END` runs other seeds, and `--nocapture` shows the counts.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;
use serial2::SerialPort;

use crate::record::Running;
use crate::shell::Shell;

const EVENTS: usize = 700;
const COUNTING: &str = "--config s.toml --granularity 64";
const CONFIG: &str = r#"
[[event]]
name = "first_page"
node = 1
from = 0
to = 0xfff

[[counter]]
name = "in_first_page"
count = "first_page"
"#;
const BRIDGES: [&str; 2] = ["", "--no-checksum"];

/// A served trace with more records than the ring holds.
struct Board {
    _server: Running,
    shell: Shell,
}

impl Board {
    fn serve(bridge: &str) -> Self {
        let mut random = fastrand::Rng::with_seed(12);
        let row = |_| {
            let kind = if random.bool() { "read" } else { "write" };
            format!("{},1,{:#x},{kind}\n", random.u8(..3), 4 * random.u32(..1 << 12))
        };
        let rows: String = (0..EVENTS).map(row).collect();
        let shell = Shell::with_file("t.csv", format!("src,dst,address,type\n{rows}"));
        fs::write(shell.path("s.toml"), CONFIG).unwrap();
        let mut command = shell.command(&format!("serve t.csv --link board {bridge}"));
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        Self { _server: Running(server), shell }
    }

    /// Records until the capture has seen the trace and the caller agrees, however long that takes.
    fn record(&self, port: &str, mut may_stop: impl FnMut() -> bool) -> Outcome {
        let call = format!("record --device serial:{port} -o c.hsc {COUNTING}");
        let mut command = self.shell.command(&call);
        let mut recorder =
            Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let mut has_ended = || recorder.0.try_wait().unwrap().is_some();
        let has_seen_all = |report: Value| report["totals"]["seen"].as_u64() >= Some(EVENTS as u64);
        wait_until(|| has_ended() || (self.report().is_some_and(has_seen_all) && may_stop()));
        if !has_ended() {
            recorder.signal(&self.shell, "INT");
        }
        wait_until(|| recorder.0.try_wait().unwrap().is_some());

        let truth = self.shell.json(&format!("run t.csv {COUNTING}"));
        let keys = ["ranges", "totals", "settings", "counters"];
        let exact = self.report().filter(|report| report["exact"] == true);
        match (exact, recorder.0.wait().unwrap().code()) {
            (Some(report), _) if keys.iter().any(|key| report[key] != truth[key]) => {
                Outcome::WrongAndExact
            }
            (Some(_), Some(0)) => Outcome::RightAndExact,
            (None, Some(0)) => Outcome::NotExact,
            (None, Some(1)) => Outcome::Failed,
            (_, code) => panic!("the recorder's exit code is {code:?}"),
        }
    }

    fn report(&self) -> Option<Value> {
        let output = self.shell.command("report c.hsc --json").output().unwrap();
        serde_json::from_slice(&output.stdout).ok()
    }
}

fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(600), "the recorder hangs");
        thread::sleep(Duration::from_millis(200));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    RightAndExact,
    NotExact,
    Failed,
    WrongAndExact,
}

#[derive(Clone, Copy)]
enum Fault {
    Flip(u8),
    Drop,
    Repeat,
}

/// The faults of one direction, by the number of the byte that they strike.
type Faults = BTreeMap<usize, Fault>;

/// About the bytes, towards the board and back, until a recording has drained the trace.
fn opening_bytes(bridge: &str) -> [usize; 2] {
    if bridge.is_empty() { [2500, 12_000] } else { [4500, 24_000] }
}

/// One direction of the line. The idle polls between the opening and Ctrl-C get no numbers, so a
/// fault strikes the same part of a recording on a fast machine and on a slow one.
struct Wire<'a> {
    faults: &'a Faults,
    opening: usize,
    passed: AtomicUsize,
}

impl Wire<'_> {
    fn carry(&self, from: &SerialPort, to: &SerialPort, line: &Line) {
        let mut bytes = [0; 4096];
        while !line.is_cut.load(Relaxed) {
            let received = from.read(&mut bytes).unwrap_or(0);
            let mut sent = Vec::new();
            for &byte in &bytes[..received] {
                let has_number = !self.has_opened() || line.is_closing.load(Relaxed);
                let number = has_number.then(|| self.passed.fetch_add(1, Relaxed));
                match number.and_then(|number| self.faults.get(&number)) {
                    None => sent.push(byte),
                    Some(Fault::Flip(bit)) => sent.push(byte ^ 1 << bit),
                    Some(Fault::Drop) => {}
                    Some(Fault::Repeat) => sent.extend([byte; 2]),
                }
            }
            // What nobody takes is gone, as on a wire.
            let _ = to.write_all(&sent);
        }
    }

    fn has_opened(&self) -> bool {
        self.passed.load(Relaxed) >= self.opening
    }
}

#[derive(Default)]
struct Line {
    is_closing: AtomicBool,
    is_cut: AtomicBool,
}

/// Ends the line's threads, after a failed assertion too.
struct Cutter<'a>(&'a Line);

impl Drop for Cutter<'_> {
    fn drop(&mut self) {
        self.0.is_cut.store(true, Relaxed);
    }
}

/// Records through a line with faults towards the board and back.
fn record_through(bridge: &str, faults: &[Faults; 2]) -> Outcome {
    let board = Board::serve(bridge);
    let mut far = SerialPort::open(board.shell.path("board"), 115_200).unwrap();
    let (mut near, client) = SerialPort::pair().unwrap();
    let port = fs::read_link(format!("/proc/self/fd/{}", client.as_raw_fd())).unwrap();
    for end in [&mut near, &mut far] {
        end.set_read_timeout(Duration::from_millis(100)).unwrap();
    }
    let (line, opening) = (Line::default(), opening_bytes(bridge));
    let [outward, back] =
        [0, 1].map(|way| Wire { faults: &faults[way], opening: opening[way], passed: 0.into() });
    thread::scope(|scope| {
        let _cutter = Cutter(&line);
        scope.spawn(|| outward.carry(&near, &far, &line));
        scope.spawn(|| back.carry(&far, &near, &line));
        board.record(port.to_str().unwrap(), || {
            let has_opened = outward.has_opened() && back.has_opened();
            line.is_closing.store(has_opened, Relaxed);
            has_opened
        })
    })
}

/// Each seed's outcome with each bridge. The runs mostly wait, so several go side by side.
fn outcomes(
    seeds: Range<u64>,
    faults: impl Fn(&mut fastrand::Rng, [usize; 2]) -> [Faults; 2] + Sync,
) -> [BTreeMap<Outcome, Vec<u64>>; 2] {
    let seeds: Vec<u64> = env::var("HSC_LINE_SEEDS").map_or(seeds, parse_range).collect();
    BRIDGES.map(|bridge| {
        let run = |seed| {
            let faults = faults(&mut fastrand::Rng::with_seed(seed), opening_bytes(bridge));
            (record_through(bridge, &faults), seed)
        };
        let mut outcomes = BTreeMap::<_, Vec<_>>::new();
        for seeds in seeds.chunks(6) {
            thread::scope(|scope| {
                let runs = Vec::from_iter(seeds.iter().map(|&seed| scope.spawn(move || run(seed))));
                for (outcome, seed) in runs.into_iter().map(|run| run.join().unwrap()) {
                    outcomes.entry(outcome).or_default().push(seed);
                }
            });
        }
        let counts = Vec::from_iter(outcomes.iter().map(|(outcome, seeds)| (outcome, seeds.len())));
        println!("hsc serve {bridge}: {counts:?}");
        outcomes
    })
}

fn parse_range(text: String) -> Range<u64> {
    let (first, end) = text.split_once("..").expect("HSC_LINE_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn a_recording_with_one_flipped_bit_is_right_and_exact() {
    let one_flip = |random: &mut fastrand::Rng, bytes: [usize; 2]| {
        let (mut faults, direction) = (<[Faults; 2]>::default(), random.usize(..2));
        faults[direction].insert(random.usize(..bytes[direction]), Fault::Flip(random.u8(..8)));
        faults
    };
    for outcomes in outcomes(0..18, one_flip) {
        assert!(outcomes.keys().eq([&Outcome::RightAndExact]), "{outcomes:?}");
    }
}

#[test]
fn no_recording_through_a_noisy_line_is_both_wrong_and_exact() {
    let noise = |random: &mut fastrand::Rng, bytes: [usize; 2]| {
        bytes.map(|bytes| {
            // The last few strike after Ctrl-C, when the monitor is disabled and flushed.
            let fault = |number| {
                let places = if number < 10 { 0..bytes } else { bytes..bytes + bytes / 10 };
                let kinds = [Fault::Flip(random.u8(..8)), Fault::Drop, Fault::Repeat];
                (random.usize(places), kinds[random.usize(..3)])
            };
            (0..13).map(fault).collect()
        })
    };
    for outcomes in outcomes(0..12, noise) {
        assert!(!outcomes.contains_key(&Outcome::WrongAndExact), "{outcomes:?}");
        assert!(outcomes.contains_key(&Outcome::RightAndExact), "{outcomes:?}");
    }
}

#[test]
fn a_second_client_is_turned_away_and_the_first_is_not_disturbed() {
    let board = Board::serve("");
    let outcome = board.record("board", || {
        for call in ["record -o second.hsc --duration 1s", "top --json --count 1"] {
            let message = board.shell.refusal(1, &format!("{call} --device serial:board@9600"));
            assert!(message.contains("in use"), "{message}");
        }
        let port = SerialPort::open(board.shell.path("board"), serial2::KeepSettings).unwrap();
        assert_eq!(port.get_configuration().unwrap().get_baud_rate().unwrap(), 115_200);
        true
    });
    assert_eq!(outcome, Outcome::RightAndExact);
    assert!(!board.shell.path("second.hsc").exists());
}

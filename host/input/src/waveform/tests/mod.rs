//! No [`Pace`] changes an event, its line, a note or an error. The reference parses every word, in
//! one chunk and on one thread.

mod awkward;

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read, Write};
use std::process::Command;

use fastrand::Rng;
use fearless_simd::Level;
use flate2::Compression;
use flate2::write::GzEncoder;
use hsc_host::{Batch, EventSource, SourceFacts};

use self::awkward::{Style, dump};
use super::{Pace, Source, Waveform, WaveformOptions};

#[derive(Default, PartialEq)]
struct Outcome {
    /// Their debug text has the lines too.
    batches: Vec<String>,
    /// The same without the lines, which FST does not have.
    events: Vec<String>,
    ending: Option<Result<SourceFacts, String>>,
}

/// A pipe that delivers a few bytes at a time.
struct Crumbs<'a>(&'a [u8], Rng);

impl Read for Crumbs<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.1.usize(1..3000));
        self.0.read(&mut buffer[..most])
    }
}

fn read(file: &[u8], pace: Pace, all_buses: bool) -> Outcome {
    let options = WaveformOptions {
        all_buses,
        clock: Some("tb.clk".to_owned()).filter(|_| !all_buses),
        ..Default::default()
    };
    let source = Source { stream: Box::new(Crumbs(file, Rng::with_seed(1))), file: None, pace };
    let mut outcome = Outcome::default();
    let ending = Waveform::from_source("w", source, &options).and_then(|mut waveform| {
        loop {
            let mut batch = Batch::default();
            let filled = waveform.fill(&mut batch);
            outcome.batches.push(format!("{batch:?}"));
            let (events, costs, times) = (batch.events(), batch.costs(), batch.times());
            outcome.events.extend(
                events
                    .iter()
                    .enumerate()
                    .map(|(at, event)| format!("{event:?} {:?}", costs.get(at))),
            );
            outcome.events.extend(times.iter().map(|(_, time)| time.to_string()));
            filled?;
            if batch.is_empty() {
                return Ok(waveform.facts());
            }
        }
    });
    Outcome { ending: Some(ending.map_err(|error| error.to_string())), ..outcome }
}

fn plain() -> Pace {
    Pace { scan: None, chunk_bytes: 4 << 20, ..Pace::with(0) }
}

#[track_caller]
fn same_at_every_pace(file: &[u8], seed: u64) -> Outcome {
    let all_buses = seed.is_multiple_of(3);
    let expected = read(file, plain(), all_buses);
    let (best, least) = (Some(Level::new()), Some(Level::baseline()));
    let small = Rng::with_seed(seed).usize(20..200);
    for (helpers, chunk_bytes, scan) in [
        (0, small, best),
        (1, 1000, least),
        (2, 4096, best),
        (7, 9000, best),
        (1, 64 << 10, best),
        (0, 7, None),
    ] {
        let pace = Pace { chunk_bytes, scan, ..Pace::with(helpers) };
        let outcome = read(file, pace, all_buses);
        assert_eq!(outcome.ending, expected.ending, "seed {seed}, {pace:?}");
        assert!(outcome == expected, "seed {seed}, {pace:?}");
    }
    expected
}

#[test]
fn awkward_dumps_give_the_same_at_every_pace() {
    let (mut endings, mut events) = (String::new(), 0);
    for seed in 0..100 {
        let oddness = [None, Some(5000), Some(1000), Some(200), Some(30)][seed as usize % 5];
        let mut file = dump(seed, Style::Awkward(oddness), 150);
        if seed % 4 == 1 {
            file.truncate(file.len() - Rng::with_seed(seed).usize(..2000));
        }
        let outcome = same_at_every_pace(&file, seed);
        endings += &format!("{:?}", outcome.ending);
        events += outcome.events.len();
    }
    assert!(events > 5000, "{events}");
    for met in
        ["switched off", "runs backwards", "undeclared", "cut off at line", "expected a time"]
    {
        assert!(endings.contains(met), "{met}");
    }
}

#[test]
fn changed_bytes_give_the_same_at_every_pace() {
    let mut endings = BTreeSet::new();
    for seed in 0..100 {
        let (mut file, mut random) = (dump(seed, Style::Awkward(None), 60), Rng::with_seed(seed));
        for _ in 0..3 {
            let place = random.usize(file.len() / 2..file.len());
            file[place] = random.choice(*b"\n\n  \r\t\0#$b01\x8a\xff").unwrap();
        }
        endings.insert(same_at_every_pace(&file, seed).ending.unwrap().is_ok());
    }
    assert_eq!(endings.len(), 2);
}

#[test]
fn an_archive_whole_or_cut_gives_the_same_at_every_pace() {
    let text = dump(1, Style::Usual, 600);
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&text).unwrap();
    let mut packed = encoder.finish().unwrap();
    assert!(same_at_every_pace(&packed, 1) == read(&text, plain(), false));
    let facts = same_at_every_pace(&packed[..packed.len() / 2], 1).ending.unwrap().unwrap();
    assert!(facts.notes.last().unwrap().contains("cut off at line"));

    // The checksum, which is found wrong only after all the text.
    *packed.iter_mut().nth_back(5).unwrap() ^= 1;
    let damaged = read(&packed, plain(), false);
    assert!(damaged.ending.as_ref().unwrap().as_ref().unwrap_err().contains("damaged"));
    assert!([0, 3].into_iter().all(|helpers| read(&packed, Pace::with(helpers), false) == damaged));
}

#[test]
fn a_net_with_more_changes_than_a_run_holds_loses_none() {
    let header = "$scope module tb $end $var wire 1 ! clk $end $var wire 1 v arvalid $end \
        $var wire 1 v arready $end $var wire 8 a araddr $end $upscope $end $enddefinitions $end\n";
    let clock = |time: u64| format!("#{time}\n0!\n{}#{}\n1!\n", "0v\n1v\n".repeat(999), time + 5);
    let clocks: String = (1..=200).map(|number| clock(10 * number)).collect();
    let file = format!("{header}#0\nb100 a\n{clocks}");
    let outcome = read(file.as_bytes(), Pace::with(1), false);
    assert_eq!(outcome.events.iter().filter(|event| event.starts_with("Event")).count(), 200);
    assert!(outcome == read(file.as_bytes(), plain(), false));
}

#[test]
fn fst_gives_its_vcds_events_at_every_pace() {
    let directory = tempfile::tempdir().unwrap();
    for seed in 0..6 {
        let text = dump(seed, Style::Usual, 300);
        fs::write(directory.path().join("in.vcd"), &text).unwrap();
        let mut converter = Command::new("vcd2fst");
        let converted = converter.args(["in.vcd", "out.fst"]).current_dir(&directory).output();
        assert!(converted.expect("install gtkwave").status.success());
        let file = fs::read(directory.path().join("out.fst")).unwrap();
        let all_buses = seed % 2 == 0;
        let expected = read(&text, plain(), all_buses);
        assert!(expected.events.len() > 100);
        for (helpers, run_instants) in [(0, 1), (1, 1), (0, 2), (3, 7), (0, 4096), (1, 4096)] {
            let outcome = read(&file, Pace { run_instants, ..Pace::with(helpers) }, all_buses);
            assert_eq!(outcome.ending, expected.ending, "seed {seed}, {run_instants}");
            assert!(outcome.events == expected.events, "seed {seed}, {run_instants}");
        }
    }
}

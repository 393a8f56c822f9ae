//! Templates and helper threads must change nothing but the speed.

use std::io::{self, Cursor, Read};
use std::sync::mpsc;
use std::time::Duration;

use fastrand::Rng;
use hsc_host::{Batch, Event, EventSource, SourceFacts, StatIndex};
use hsc_input::{Format, Radix, Trace, TraceOptions};
use hsc_regmap::Profile;

/// A format, its header, and kinds of line: `%` is any hex digit and `@` any decimal one.
const SAMPLES: &[(Format, &str, &[&str])] = &[
    (Format::Lackey, "==1== L", &["I  0%%%%%%%,@", " L %%%%%%%%%%,@@", " S 0%%%%%%%,@", " M %,4"]),
    (
        Format::Csv,
        "src,dst,address,type",
        &["@,@@,0x%%%%%,read", "@@@@,@,0X%,lock", ",,1@@@@,move"],
    ),
    (Format::Csv, "type,address,dst", &["R,1@@@@@@@@@@@@@@@@@@,@@@", "W,@,0", "global,@,"]),
    (Format::Csv, "address,type,tid", &["0x%%%%%%%%%%%%%%%%,rd,7@\r", "0x%%,wr,@\r", "0x%,ld,\r"]),
    (
        Format::Csv,
        "time_s;addr;op",
        &["@@,@@@;1@@;load", "@@@@@@@@@@@@@.@@@@@@@@;0x%%;store", "@;8;r"],
    ),
    (
        Format::Csv,
        "\"\",\"time\",\"pc\",\"address\",\"type\",\"note\"",
        &[
            "\"@\", @@@@@@@@@@, 0x%%%%%%%%%%%%, \"0x%%%%\", \"read+request+incoming\", \"%, %%%%%%%%\"",
            "\"@\", @@@@@@@@@, 0x%%%%%%%%%%%%, \"0x%%%%\", \"write+response+outgoing\",",
        ],
    ),
    (
        Format::Csv,
        "size,address,type",
        &["@,0x%%,R", "@@@@@@@@@,0x%%,W", "0x%%%,0x%,R", "@@.0,8,W"],
    ),
    (Format::Csv, "address,type,bytes", &["0x%%,R,@@@@", "0x%%,W,4@@@@@@@@@", "0x%,W,0x%%%%%%%%"]),
    (Format::Dramsys, "", &["7: (@@) read 0x%%%%", "7: (@@@@@) write 0x%%%%%"]),
    (Format::Pin, "", &["0x4%%%%%: R 0x%%%%%%  @ 0x1", "0x4%%%%%: W 0x%%%%%% @@"]),
    (Format::Tsv, "src\taddress\ttype", &["@\t0x%%%%\tread", "@@\t0x%%%%\tfetch"]),
    (Format::Dramsim3, "", &["0x%%%%%%%% READ  @@@", "%%%%%% P_MEM_WR @@@@@@@@@", "0x%% IFETCH @"]),
    (Format::Dramsys, "", &["@@: read 0x%%%%", "@:\t(64) write\t0x%%%%%\t0x%%%%"]),
    (Format::Dramsys, "", &["7: read 0x%%%%", "7: (128) write 0x%%%%%"]),
    (Format::Lackey, "", &["--1--   SCHED[@]:  acquired lock (x)", " L %%%%,8", " S %%%%,8"]),
    (Format::Ramulator, "", &["0x%%%%%%%% R", "%%%% W", "LD 1@@@@@@@@", "ST 0x%%%"]),
    (Format::Pin, "", &["0x4%%%%%: R 0x%%%%%%%%%%%%", "0x4%%%%%: W 0x%%%%%%", "0x4%: R (nil)"]),
    (Format::Pin, "", &["0x4%%%%%: R 0x%%%%%%; TID: @", "0x4%%%%%: W 0x%%%%%%; TID: 1@"]),
];

/// All that a trace gives, however it is cut into batches.
#[derive(Debug, Default, PartialEq)]
struct Reading {
    events: Vec<(Event, Option<u64>)>,
    /// Each event's bytes, if all have some.
    bytes: Vec<u32>,
    globals: Vec<(usize, StatIndex)>,
    lost: u64,
    /// The first event that does not fit a small profile, which shows its line.
    misfit: Option<String>,
    error: Option<String>,
    facts: SourceFacts,
}

fn read(input: impl Read + Send + 'static, options: &TraceOptions, helpers: usize) -> Reading {
    let mut reading = Reading::default();
    let mut trace = match Trace::open("t", input, options) {
        Ok(trace) => trace.with_helpers(helpers),
        Err(error) => return Reading { error: Some(error.to_string()), ..reading },
    };
    let (mut batch, mut time) = (Batch::default(), None);
    loop {
        batch.clear();
        reading.error = trace.fill(&mut batch).err().map(|error| error.to_string());
        let before = reading.events.len();
        let mut times = batch.times().iter().peekable();
        for (position, &event) in batch.events().iter().enumerate() {
            time = times.next_if(|(at, _)| *at == position).map(|&(_, time)| time).or(time);
            reading.events.push((event, time));
        }
        time = times.next().map(|&(_, time)| time).or(time);
        reading.globals.extend(batch.globals().iter().map(|&(at, global)| (before + at, global)));
        reading.bytes.extend(batch.costs().bytes);
        reading.lost += batch.lost();
        let misfit = batch.check::<io::Error>(&Profile::SOC, "t").err();
        reading.misfit = reading.misfit.or(misfit.map(|misfit| misfit.to_string()));
        if batch.is_empty() || reading.error.is_some() {
            match trace.facts().metrics.has_bytes() {
                true => assert_eq!(reading.bytes.len(), reading.events.len()),
                false => reading.bytes.clear(),
            }
            return Reading { facts: trace.facts(), ..reading };
        }
    }
}

fn lines(kinds: &[&str], count: usize, random: &mut Rng) -> Vec<Vec<u8>> {
    let line = |_| {
        let kind = kinds[random.usize(..kinds.len())].bytes();
        kind.map(|byte| match byte {
            b'%' => *random.choice(b"0123456789abcdefABCDEF").unwrap(),
            b'@' => random.u8(b'0'..=b'9'),
            _ => byte,
        })
        .collect()
    };
    (0..count).map(line).collect()
}

fn joined(header: &str, lines: &[Vec<u8>], ending: &str) -> Cursor<Vec<u8>> {
    let ending = ending.as_bytes();
    Cursor::new([header.as_bytes(), ending, &lines.join(ending), ending].concat())
}

#[test]
fn a_line_means_the_same_with_and_without_a_template() {
    // No template is made of a line this long.
    let padding = format!("{:128}\n", "");
    let mut random = Rng::with_seed(1);
    let (mut whole, mut refused) = (0, 0);
    for &(format, header, kinds) in SAMPLES {
        for _ in 0..400 {
            let mut options = TraceOptions::default();
            options.format = Some(format);
            options.radix = [None, None, Some(Radix::Hex), Some(Radix::Decimal)][random.usize(..4)];
            (options.instructions, options.merge_sources) = (random.bool(), random.bool());
            let mut lines = lines(kinds, 60, &mut random);
            let line = &mut lines[random.usize(20..40)];
            let place = random.usize(..line.len());
            let neighbours = b"/:@G`g\x10\x19\xb0\xc1 ,;\"#.xX09afAF";
            // DOS's end-of-file mark counts only at a line's very end, where the padding goes.
            let any = Some(random.u8(11..)).filter(|&byte| byte != 0x1a && random.bool());
            line[place] = any.unwrap_or_else(|| *random.choice(neighbours).unwrap());

            let fast = read(joined(header, &lines, "\n"), &options, 0);
            assert_eq!(fast, read(joined(header, &lines, &padding), &options, 0), "{header}");
            *(if fast.error.is_some() { &mut refused } else { &mut whole }) += 1;
        }
    }
    assert!(whole > 500 && refused > 500, "{whole} were read, {refused} refused");
}

#[test]
fn more_kinds_of_line_than_templates_are_still_read() {
    let mut random = Rng::with_seed(2);
    let mut row = |address: u64| {
        let note: String = (0..random.usize(..40)).map(|_| random.lowercase()).collect();
        format!("{},read,{note}", 4 * address).into_bytes()
    };
    let rows: Vec<_> = (1..=20_000).map(&mut row).collect();
    let reading = read(joined("address,type,note", &rows, "\n"), &TraceOptions::default(), 1);
    assert!(reading.events.iter().map(|(event, _)| event.address.get()).eq(1..=20_000));
}

#[test]
fn helpers_change_no_event_thread_note_or_line_number() {
    let header = "time,tid,address,type";
    let mut rows =
        lines(&["@@@,7@,0x%%%%%%,read", ",7@,0x%%%%,write"], 200_000, &mut Rng::with_seed(3));
    let surprises: [(usize, &[u8]); 7] = [
        (50_000, b"5,902,0x10,read"),
        (50_001, b"5,901,0x10,read"),
        (70_000, b"5,900,0x10,read"),
        (90_000, b"soon,70,0x10,read"),
        (110_000, b"5,,3,global"),
        (130_000, b"5,70,0x100000000,read"),
        (150_000, b"5,70,0x10,raed"),
    ];
    surprises.into_iter().for_each(|(place, row)| rows[place] = row.to_vec());
    let alone = read(joined(header, &rows, "\n"), &TraceOptions::default(), 0);
    assert_eq!(alone.events.len(), 149_999);
    assert_eq!(alone.facts.threads[10..], [902, 901, 900]);
    assert!(alone.facts.notes[0].contains("first on line 90002,"));
    assert_eq!(alone.globals, [(110_000, StatIndex::new(3).unwrap())]);
    assert!(alone.misfit.as_ref().unwrap().starts_with("t: line 130002: address 0x100000000"));
    assert!(alone.error.as_ref().unwrap().starts_with("t: line 150002: `raed`"));
    for helpers in [1, 2, 7] {
        assert!(read(joined(header, &rows, "\n"), &TraceOptions::default(), helpers) == alone);
    }
}

#[test]
fn an_access_is_the_scheduled_thread_s_whichever_helper_reads_it() {
    let turns = [(1, 50_000), (2, 70_000), (1, 3), (3, 40_000), (2, 60_000), (1, 90_000)];
    let turn = |(thread, accesses)| {
        format!("--7--   SCHED[{thread}]:  acquired lock (x)\n")
            + &" S 00001000,8\n".repeat(accesses)
    };
    let sources = turns.into_iter().flat_map(|(thread, accesses)| vec![thread - 1; accesses]);
    for helpers in [0, 3] {
        let reading =
            read(Cursor::new(turns.map(turn).concat()), &TraceOptions::default(), helpers);
        assert!(reading.events.iter().map(|(event, _)| event.src).eq(sources.clone()));
    }
}

#[test]
fn chunks_without_events_end_no_trace_and_keep_their_lines() {
    let text = ["==1== L\n", "I  00400000,3\n", " L 00001000,4\n", "I  00400000,3\n"]
        .map(|line| line.repeat(100_000))
        .concat();
    for helpers in [0, 3] {
        let input = Cursor::new(text.clone() + " S 100000000,4\n");
        let reading = read(input, &TraceOptions::default(), helpers);
        assert_eq!((reading.events.len(), reading.error), (100_001, None));
        assert!(reading.misfit.unwrap().starts_with("t: line 400001: "));
    }
}

#[test]
fn a_failed_read_names_the_last_good_line_whichever_thread_meets_it() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }
    for helpers in [0, 3] {
        let input = Cursor::new(" L 00001000,4\n".repeat(100_000) + " L 00").chain(Failing);
        let reading = read(input, &TraceOptions::default(), helpers);
        assert_eq!(reading.events.len(), 100_000);
        let error = reading.error.unwrap();
        assert!(error.contains("100000") && error.contains("the disk is gone"), "{error}");
    }
}

#[test]
fn helpers_let_go_of_an_endless_input_when_the_trace_is_dropped() {
    struct Endless {
        _open: mpsc::Sender<()>,
    }
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            io::repeat(b'\n').read(buffer)
        }
    }
    let (open, closed) = mpsc::channel();
    let input = Cursor::new(" L 1000,4\n").chain(Endless { _open: open });
    let mut trace = Trace::open("t", input, &TraceOptions::default()).unwrap().with_helpers(3);
    trace.fill(&mut Batch::default()).unwrap();
    drop(trace);
    assert_eq!(
        closed.recv_timeout(Duration::from_secs(60)),
        Err(mpsc::RecvTimeoutError::Disconnected)
    );
}

use std::io::{Read, Write};

use hsc_host::{Batch, ByteAddress, Event, EventSource, SourceFacts, TimeUnit, TransactionType};
use hsc_input::{Format, Radix, Trace, TraceOptions};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// In each, a read of 0x404020 and a write of 0x7ffe10.
const SAMPLES: [(Format, &str); 16] = [
    (Format::Lackey, "==1== Lackey\n L 00404020,8\n S 007ffe10,16\n"),
    (Format::Csv, "A title\nTime (ns),Addr,R/W\n5,0x404020,R\n7,8388112,store\n"),
    (Format::Tsv, "src\tdst\taddress\ttype\n0\t0\t0x404020\tread\n0\t0\t0x7ffe10\twrite\n"),
    (Format::Dramsim3, "0x404020 READ  30\n7FFE10 P_MEM_WR 160\n"),
    (Format::Ramulator, "0x404020 R\n0x7ffe10 W\n"),
    (Format::Ramulator, "LD 4210720\nST 0x7ffe10\n"),
    (Format::RamulatorCpu, "14 4210720 8388112\n"),
    (Format::Dinero, "2 400000\n0 404020 a comment\n4 0\n1 0x7ffe10\n"),
    (Format::Pin, "0x400810: R 0x404020\n0x400814: W 0x7ffe10\n#eof\n"),
    (
        Format::PerfScript,
        " a b 9/71 [000] 7.25: mem-loads: 404020 x 401136 f\n a b 9/71 [000] 7.5: mem-stores: 7ffe10 [unknown] 401136 f\n",
    ),
    (
        Format::PerfMem,
        "# PID, TID, IP, ADDR, LOCAL WEIGHT, DSRC, SYMBOL\n9,71,0x401136,0x404020,0,0x42,a:f\n9,71,0x401136,0x7ffe10,0,0x44,a:f\n",
    ),
    (
        Format::PerfMem,
        "# PID, TID, IP, ADDR, LOCAL WEIGHT, DSRC, SYMBOL\n9 71 0x401136 0x016404020   0 0x42 a:f\n9 71 0x401136 0x7ffe10 0 0x44 a:f\n",
    ),
    (Format::Dramsim3, "0x400000 P_FETCH 1\n0x404020 P_LOCK_RD 30\n0x7ffe10 P_LOCK_WR 31\n"),
    (Format::RamulatorCpu, "1 4210720 R\n0 8388112 W\n"),
    (Format::Dinero, "i 400000 4\nr 404020 4 a comment\nv 0 0\nw 0x7ffe10 a\n"),
    (Format::Dramsys, "# cycle: command\n31: read 0x404020\n33:\t(64) write\t0x7ffe10\t0xab\n"),
];

#[derive(Debug, Default)]
struct Reading {
    events: Vec<Event>,
    times: Vec<u64>,
    facts: SourceFacts,
}

fn read_with(
    bytes: impl AsRef<[u8]>,
    choose: impl FnOnce(&mut TraceOptions),
) -> Result<Reading, String> {
    let mut options = TraceOptions::default();
    choose(&mut options);
    let mut trace =
        Trace::open("t", bytes.as_ref(), &options).map_err(|error| error.to_string())?;
    let mut reading = Reading::default();
    loop {
        let mut batch = Batch::default();
        trace.fill(&mut batch).map_err(|error| error.to_string())?;
        if batch.is_empty() {
            return Ok(Reading { facts: trace.facts(), ..reading });
        }
        reading.events.extend(batch.events());
        reading.times.extend(batch.times().iter().map(|&(_, time)| time));
    }
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Reading, String> {
    read_with(bytes, |_| {})
}

fn expected() -> [Event; 2] {
    [(0x40_4020, TransactionType::READ), (0x7f_fe10, TransactionType::WRITE)]
        .map(|(address, kind)| Event::new(0, 0, ByteAddress::new(address).to_word(), kind))
}

fn archives(text: &[u8]) -> [Vec<u8>; 3] {
    let mut gzip = Vec::new();
    flate2::read::GzEncoder::new(text, flate2::Compression::fast()).read_to_end(&mut gzip).unwrap();
    let mut xz =
        lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    xz.write_all(text).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(text, ruzstd::encoding::CompressionLevel::Fastest);
    [gzip, xz.finish().unwrap(), zstd]
}

#[test]
fn every_format_is_told_from_its_content_however_it_was_saved() {
    for (format, text) in SAMPLES {
        assert_eq!(
            Trace::open("t", text.as_bytes(), &TraceOptions::default()).unwrap().format(),
            format
        );
        assert_eq!(
            read_with(text, |options| options.format = Some(format)).unwrap().events,
            expected()
        );
        let marked = format!("\u{feff}{text}");
        let mut forms: Vec<Vec<u8>> = vec![
            text.to_uppercase().into(),
            text.replace('\n', "\r").into(),
            marked.replace('\n', " \r\n\r\n").into(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        let (front, back) = text.as_bytes().split_at(9);
        forms.extend(
            archives(front)
                .into_iter()
                .zip(archives(back))
                .map(|(front, back)| [front, back].concat()),
        );
        for (number, form) in forms.iter().enumerate() {
            assert_eq!(
                read(form).map(|reading| reading.events),
                Ok(expected().into()),
                "{format}, form {number}"
            );
        }
    }
}

#[test]
fn times_come_with_their_unit() {
    let nanoseconds = TimeUnit::Femtoseconds(1_000_000);
    for (text, unit, times) in [
        (SAMPLES[1].1, nanoseconds, [5, 7]),
        (SAMPLES[3].1, TimeUnit::Ticks, [30, 160]),
        (SAMPLES[15].1, TimeUnit::Ticks, [31, 33]),
        (SAMPLES[9].1, nanoseconds, [7_250_000_000, 7_500_000_000]),
        ("time_ms;address;type\n0,5;0x4;read\n2;0x4;read\n", nanoseconds, [500_000, 2_000_000]),
    ] {
        let reading = read(text).unwrap();
        assert_eq!((reading.facts.time_unit, reading.times), (Some(unit), times.into()));
    }
}

#[test]
fn threads_become_sources_up_to_the_limit() {
    let text = "0x1: R 0x4; TID: 900\n0x1: R 0x4; TID: 70000\n0x1: R 0x4; TID: 900\n";
    let reading = read_with(text, |options| options.thread_limit = Some(2)).unwrap();
    assert_eq!(reading.events.iter().map(|event| event.src).collect::<Vec<_>>(), [0, 1, 0]);
    assert_eq!(reading.facts.threads, [900, 70_000]);
    let message = read_with(text, |options| options.thread_limit = Some(1)).unwrap_err();
    assert!(message.starts_with("t: line 2: thread 70000") && message.contains("--merge-sources"));
}

#[test]
fn doubt_is_an_error_that_names_the_cure() {
    for (text, place, cure) in [
        ("address,type\n404020,read\n7ffe10,write\n", "t: line 3", "--radix hex"),
        ("LD 00404020\n", "t: line 1", "--radix hex"),
        ("address;type\n1,40737E+14;read\n", "t: line 2", "spreadsheet"),
        ("0 1000\n1 2000\n", "t: line 1", "--format ramulator-cpu or --format dinero"),
        ("0 1000 R\n1 2000 W\n", "t: line 1", "--format ramulator-cpu or --format dinero"),
        ("100 R 0x1000\n", "t: line 1", "no known trace format"),
        ("R 0,1,2,100,32\n", "t: line 1", "not an address"),
        ("a 7 [0] 1.5: 1 faults: 401136 f+0x2 (a)\n", "t: line 1", "add `addr`"),
        ("7 1.5: faults: 401136\n", "t: line 1", "--format perf-script"),
        ("$date today $end\n", "t: this is a VCD", "--bus"),
        ("\x7fELF\x02", "t: this is an ELF", "--elf"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.starts_with(place) && message.contains(cure), "{message}");
    }
    let bare = "address,type\n404020,read\n7ffe10,write\n";
    assert_eq!(
        read_with(bare, |options| options.radix = Some(Radix::Hex)).unwrap().events,
        expected()
    );
}

#[test]
fn a_cut_off_line_is_reported_and_not_counted() {
    for text in [
        " L 404020,8\n S 7ff",
        " L 404020,8\n ",
        "0x1: R 0x404020\n0x1: W 0x7ff",
        "14 4210720\n3 83",
        "LD 0x404020\nST 0x7f",
        "7 4210720 R\n0 8388112",
        "7 4210720 R\n0 8388112 ",
        "1: read 0x404020\n2: write 0x7f",
        "0x404020 READ 300\n0x7ffe10 WRITE 3",
        "0x1: R 0x404020; TID: 712\n0x1: W 0x7ffe10; TID: 71",
    ] {
        let reading = read(text).unwrap();
        assert_eq!(reading.events, expected()[..1]);
        assert!(reading.facts.cut_short && reading.facts.notes.last().unwrap().contains("line 2"));
    }
}

#[test]
fn a_cut_off_archive_is_an_error_wherever_it_is_cut() {
    let text = "0x404020 R\n".repeat(100);
    for archive in archives(text.as_bytes()) {
        for length in 6..archive.len() {
            let message = read(&archive[..length]).unwrap_err();
            assert!(message.contains("archive is cut off"), "{length}: {message}");
        }
        let message = read([&archive[..], &archive[..8]].concat()).unwrap_err();
        assert!(message.starts_with("t: after line 100, the last good one"), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_damage_to_a_format_or_an_archive_causes_a_panic(
        (format, text) in prop::sample::select(&SAMPLES[..]),
        (packing, is_named) in (0..8usize, any::<bool>()),
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), 9..64u8]), 1..4),
    ) {
        let mut bytes = if packing < 3 { archives(text.as_bytes())[packing].clone() } else { text.into() };
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        match read_with(&bytes, |options| options.format = is_named.then_some(format)) {
            Ok(reading) => prop_assert!(reading.events.len() <= 4),
            Err(message) => prop_assert!(message.starts_with("t: ") && !message.contains(char::is_control)),
        }
    }
}

use std::io::{self, Write};

use hsc_host::capture::{CaptureError, CaptureReader, CaptureWriter, Damage, Header, Summary};
use hsc_host::{Epoch, Epochs, Mark, Record, RecordSink, Settings, Totals};
use hsc_regmap::{Monitors, Profile};

const PREAMBLE: usize = 12;

fn header() -> Header {
    let mut header = Header::new(Profile::CLASSIC, Monitors::Dynamic, Settings::default());
    (header.node, header.rank, header.source) = (82_943, Some(7), "t.csv".to_owned());
    header.epochs = "10us".parse().unwrap();
    header
}

/// Counts 2.
fn record() -> Record {
    Record::unpack(&[0x0207_0002, 0x400], &Profile::CLASSIC).unwrap()
}

fn capture(header: &Header) -> Vec<u8> {
    let mut writer = CaptureWriter::new(Vec::new(), header).unwrap();
    writer.accept(&[record()]).unwrap();
    writer.mark(Mark::Totals(Totals { seen: 9, counted: 5, filtered: 3, lost: 1 })).unwrap();
    writer.accept(&[record(); 2]).unwrap();
    writer.mark(Mark::Epoch(Epoch::new(0, 10, Some((5, 8))))).unwrap();
    writer.finish(Totals { seen: 10, counted: 6, filtered: 3, lost: 1 }).unwrap()
}

fn read(file: &[u8]) -> Result<(Summary, Vec<Record>), CaptureError> {
    let mut records = Vec::new();
    Ok((CaptureReader::open(file)?.read_into(&mut records)?, records))
}

/// Each chunk's offset, kind and payload, by the documented layout.
pub fn chunks(file: &[u8]) -> Vec<(usize, Vec<u8>, Vec<u8>)> {
    let (mut found, mut offset) = (Vec::new(), PREAMBLE);
    while let Some(head) = file.get(offset..offset + 12) {
        let length = u32::from_le_bytes(head[4..8].try_into().unwrap()) as usize;
        found.push((offset, head[..4].to_vec(), file[offset + 12..][..length].to_vec()));
        offset += 16 + length;
    }
    found
}

pub fn assemble(chunks: &[(usize, Vec<u8>, Vec<u8>)]) -> Vec<u8> {
    let mut file = b"\x89HSC\r\n\x1a\n\x01\0\x05\0".to_vec();
    for (_, kind, payload) in chunks {
        let head = [kind, &(payload.len() as u32).to_le_bytes()[..]].concat();
        let check = crc32fast::hash(&[&(file.len() as u64).to_le_bytes()[..], &head].concat());
        file.extend([&head, &check.to_le_bytes()[..], payload].concat());
        file.extend(crc32fast::hash(payload).to_le_bytes());
    }
    file
}

#[test]
fn a_capture_has_the_documented_layout_and_gives_its_header_back() {
    let written = header();
    let file = capture(&written);
    assert_eq!(assemble(&chunks(&file)), file);
    assert_eq!(chunks(&file)[1].2, [0x02, 0, 0x07, 0x02, 0, 0x04, 0, 0]);
    assert_eq!(CaptureReader::open(&file[..]).unwrap().header(), &written);
    assert_ne!(header().id, written.id);
}

#[test]
fn a_capture_cut_at_any_byte_opens_to_its_last_whole_chunk_and_keeps_the_law() {
    let file = capture(&header());
    let starts: Vec<usize> = chunks(&file).iter().map(|chunk| chunk.0).collect();
    for length in 0..file.len() {
        let whole = starts.iter().rposition(|&start| start <= length).unwrap_or(0);
        let (counted, filtered, lost) = match whole {
            0 => {
                assert!(matches!(read(&file[..length]), Err(CaptureError::NoHeader)));
                continue;
            }
            1 => (0, 0, 0),
            2 => (2, 0, 0),
            // Three more were counted, but their records are missing.
            3 => (2, 3, 4),
            _ => (6, 3, 1),
        };
        let (summary, records) = read(&file[..length]).unwrap();
        assert_eq!(summary.cut_at, Some(starts[whole] as u64));
        let seen = counted + filtered + lost;
        assert_eq!(summary.totals, Totals { seen, counted, filtered, lost });
        assert_eq!(2 * records.len() as u64, counted);
    }
    let zeroed = [&file[..starts[2]], &[0; 100]].concat();
    assert_eq!(read(&zeroed).unwrap().0.cut_at, Some(starts[2] as u64));
}

#[test]
fn every_flipped_bit_and_a_dropped_chunk_are_named_by_offset() {
    let file = capture(&header());
    let starts: Vec<usize> = chunks(&file).iter().map(|chunk| chunk.0).collect();
    let place = |file: &[u8]| match read(file) {
        Err(CaptureError::Damaged { offset, .. }) => offset as usize,
        other => panic!("{other:?}"),
    };
    for bit in PREAMBLE * 8..file.len() * 8 {
        let mut damaged = file.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(Some(&place(&damaged)), starts.iter().rfind(|&&start| start <= bit / 8));
    }
    assert_eq!(place(&[&file[..starts[2]], &file[starts[3]..]].concat()), starts[2]);
    assert_eq!(place(&file.repeat(2)), file.len());
}

#[test]
fn unknown_chunks_and_fields_are_skipped_but_a_newer_major_version_is_refused() {
    let file = capture(&header());
    let mut parts = chunks(&file);
    parts[0].2.extend(b"a later field");
    parts.insert(2, (0, b"NEWS".to_vec(), vec![1, 2, 3]));
    let mut newer = assemble(&parts);
    newer[10] = 9;
    assert_eq!(read(&newer).unwrap(), read(&file).unwrap());
    newer[8] = 2;
    assert!(matches!(read(&newer), Err(CaptureError::Version(2))));
    assert!(matches!(read(b"address,type\n"), Err(CaptureError::NotACapture)));
}

#[test]
fn final_totals_must_agree_with_the_records() {
    let mut parts = chunks(&capture(&header()));
    parts.remove(1);
    let audit = Damage::Audit { counted: 6, recorded: 4 };
    let outcome = read(&assemble(&parts));
    assert!(matches!(outcome, Err(CaptureError::Damaged { damage, .. }) if damage == audit));
}

#[test]
fn mutated_chunks_with_right_checksums_are_refused_or_keep_the_law() {
    let mut random = fastrand::Rng::with_seed(1);
    let parts = chunks(&capture(&header()));
    let mut opened = 0;
    for _ in 0..20_000 {
        let mut parts = parts.clone();
        let other = random.choice(&parts).unwrap().1.clone();
        let (_, kind, payload) = random.choice(&mut parts).unwrap();
        let at = random.usize(..payload.len());
        match random.u8(..4) {
            0 => payload.truncate(at),
            1 => payload[at..].iter_mut().take(8).for_each(|byte| *byte = 0xff),
            2 => *kind = other,
            _ => payload[at] = random.u8(..),
        }
        if let Ok((Summary { totals, .. }, _)) = read(&assemble(&parts)) {
            assert_eq!(totals.seen, totals.counted + totals.filtered + totals.lost);
            opened += 1;
        }
    }
    assert!((1000..19_000).contains(&opened), "{opened}");
}

#[test]
fn synced_records_are_in_the_file_before_it_is_finished() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = CaptureWriter::new(file.reopen().unwrap(), &header()).unwrap();
    writer.accept(&[record()]).unwrap();
    writer.sync().unwrap();
    assert_eq!(read(&std::fs::read(file.path()).unwrap()).unwrap().1, [record()]);
}

#[test]
fn a_disk_that_is_full_for_a_moment_leaves_a_cut_and_no_damage() {
    struct FullOnce(Vec<u8>);
    impl Write for FullOnce {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let fails = bytes.starts_with(b"RECS") && !self.0.ends_with(b"REC");
            self.0.extend(if fails { &bytes[..3] } else { bytes });
            if fails { Err(io::ErrorKind::StorageFull.into()) } else { Ok(bytes.len()) }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut disk = FullOnce(Vec::new());
    let mut writer = CaptureWriter::new(&mut disk, &header()).unwrap();
    writer.accept(&[record()]).unwrap();
    assert!(writer.flush().is_err());
    assert!(writer.accept(&[record()]).is_err());
    assert!(writer.finish(Totals::default()).is_err());
    assert!(read(&disk.0).unwrap().0.cut_at.is_some());
}

#[test]
fn epochs_are_events_times_or_ticks() {
    let shown = ["100_000", "10 US", "2000ns", "5000ticks", "auto"]
        .map(|text| text.parse::<Epochs>().unwrap().to_string());
    assert_eq!(shown, ["100000", "10us", "2us", "5000ticks", "auto"]);
    for wrong in ["", "0", "0ns", "us", "1.5ms", "-1", "10k", "99999s"] {
        assert!(wrong.parse::<Epochs>().is_err(), "{wrong}");
    }
}

//! Files as simulators write them, and as accidents leave them.

use std::fs;
use std::io::{Read, Write};

use flate2::write::GzEncoder;
use hsc_input::{Input, InputOptions, Waveform};

use super::{AXI, drain, found, fst, options, read, tool, vcd};

fn icarus(format: &str) -> Vec<u8> {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("bench.v"), include_str!("bench.v")).unwrap();
    tool(directory.path(), "iverilog", &["iverilog", "-o", "bench", "bench.v"]);
    tool(directory.path(), "iverilog", &["vvp", "bench", format]);
    fs::read(directory.path().join("waves.dump")).unwrap()
}

#[test]
fn a_simulation_gives_the_same_events_in_every_format() {
    let event = |n: usize| format!("{} {:#x} from 0", ["R", "R", "R", "W"][n % 4], 0x1000 + 4 * n);
    let text = icarus("-vcd");
    let reading = found(&text);
    assert_eq!(reading.events, (0..5000).map(event).collect::<Vec<_>>());
    for packing in ["--fourpack", "--fastpack", "--zlibpack", "--compress"] {
        assert!(found(fst(&text, packing)) == reading, "{packing}");
    }
    for format in ["-fst", "-fst-speed", "-fst-space"] {
        assert!(found(icarus(format)) == reading, "{format}");
    }
}

#[test]
fn a_compressed_waveform_is_recognised_and_read_up_to_a_cut() {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&icarus("-vcd")).unwrap();
    let packed = encoder.finish().unwrap();
    let (is_waveform, mut stream) = Waveform::recognise(&packed[..]);
    let mut again = Vec::new();
    stream.read_to_end(&mut again).unwrap();
    assert!(is_waveform && again == packed);
    assert!(!Waveform::recognise(&b"address,type\n"[..]).0);

    let (whole, half) = (found(&packed), found(&packed[..packed.len() / 2]));
    assert!(half.facts.cut_short && !whole.facts.cut_short);
    assert!(half.events.len() > 2000 && whole.events.starts_with(&half.events));
}

#[test]
fn an_fst_file_gives_what_its_stream_does_though_it_is_read_in_place() {
    let text = vcd(AXI, &["arvalid arready araddr=100 arid=1", "araddr=1000"].repeat(500));
    let [plain, wrapped] =
        ["--fourpack", "--compress"].map(|packing| fst(text.as_bytes(), packing));
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&plain).unwrap();
    let ends: [&[u8]; 4] =
        [b"\x08", b"\x08\0\0\0\0\0\0\0\x08rest", b"\x08\0\0\0\0\0\0\x01\0rest", &[0x7f; 9]];
    let mut files = Vec::from(ends.map(|end| [&plain, end].concat()));
    files.extend([plain[..400].to_vec(), plain, wrapped, encoder.finish().unwrap()]);
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("w");
    let outcomes = files.iter().map(|file| {
        fs::write(&path, file).unwrap();
        let opened =
            Input::open(&path, &InputOptions::default()).map_err(|error| error.to_string());
        let reading =
            opened.and_then(drain).map_err(|error| error.replace(path.to_str().unwrap(), "w"));
        assert_eq!(reading, read(file, &options(|_| ())));
        reading.ok().map(|reading| (reading.events.len(), reading.facts.cut_short))
    });
    let [cut, whole] = [true, false].map(|is_cut| Some((1000, is_cut)));
    assert_eq!(outcomes.collect::<Vec<_>>(), [cut, None, cut, None, None, whole, whole, whole]);
}

#[test]
fn other_values_comments_and_pauses_are_passed_over() {
    let text = vcd("cyc ack adr:32 other", &["cyc ack adr=100"])
        + "r1.5 other\nsidle other\n$comment 1! #3 $end\n#20.0\n0 !\n$dumpoff x! xcyc $end\n\
           #90 $dumpon 1! 1cyc $end #95 0! b1000 adr #100 1!\n";
    let reading = found(text);
    assert_eq!(reading.events, ["R 0x4 from 0", "R 0x8 from 0"]);
    reading.assert_notes("switched off");
}

#[test]
fn a_cut_is_reported_and_damage_names_its_line() {
    let text = vcd("cyc ack adr:32", &["cyc ack adr=100"]);
    let cut = found(text.clone() + "b10");
    assert!(cut.facts.cut_short && cut.events.len() == 1);
    let error = |file: &[u8]| read(file, &options(|_| ())).unwrap_err();
    assert!(error((text.clone() + "?!\n").as_bytes()).starts_with("w:20: expected a time or a"));
    assert!(error(&text.as_bytes()[..60]).contains("cut off"));
    assert!(error(&fst(text.as_bytes(), "--fourpack")[..400]).contains("cut off"));
}

#[test]
fn mutated_files_are_read_or_refused() {
    let clocks = ["arvalid arready araddr=100 arid=1", "awvalid awready awaddr=x", "araddr=1000"];
    let text = vcd(AXI, &clocks.repeat(20)).into_bytes();
    let mut random = fastrand::Rng::with_seed(5);
    let packed = ["--fourpack", "--fastpack", "--zlibpack"].map(|packing| fst(&text, packing));
    for original in packed.iter().chain([&text]) {
        let mut refused = 0;
        for _ in 0..2000 {
            let mut file = original.clone();
            for _ in 0..random.usize(1..4) {
                let (place, other) = (random.usize(..file.len()), random.usize(..file.len()));
                match random.u8(..8) {
                    0 => file.truncate(place + 1),
                    1 => file.insert(place, file[other]),
                    2 => file[place..].iter_mut().take(9).for_each(|byte| *byte = 0xff),
                    3 | 4 => file[place] = file[other],
                    _ => file[place] = random.u8(..),
                }
            }
            refused += usize::from(read(file, &options(|_| ())).is_err());
        }
        assert!((1..2000).contains(&refused), "{refused}");
    }
}

//! Simulates a design of your own that holds FRL_dyn, and writes its waveform and its Verilog.

mod design;

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use hsc_flow::Language;
use hsc_host::{DynamicRecord, InitWord, Record, TypeMask};
use hsc_regmap::Profile;
use hsc_sim::{Bench, Detail, Waves};

use design::WatchedDma;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let directory = PathBuf::from(std::env::args_os().nth(1).unwrap_or("target/dma".into()));
    let mut bench = Bench::new(Box::new(WatchedDma::default()), "clock");
    print!("{}", run(&mut bench, &directory)?);
    println!("wrote dma.vcd and dma.v in {}", directory.display());
    Ok(())
}

/// Copies, flushes, writes both files, and gives a line for each record.
fn run(bench: &mut Bench, directory: &Path) -> Result<String> {
    fs::create_dir_all(directory)?;
    let verilog = hsc_flow::export(&WatchedDma::default(), "watched_dma", Language::Verilog)?;
    fs::write(directory.join("dma.v"), verilog)?;
    let vcd = File::create(directory.join("dma.vcd"))?;
    bench.watch(Waves::new(Box::new(vcd), Detail::EverySignal));

    let ranges_of_256_words = InitWord::new(true, 255, TypeMask::ALL)?;
    bench.set(bench.pin("init_word"), ranges_of_256_words.pack());
    let records = [pulse(bench, "start")?, pulse(bench, "flush")?].concat();
    bench.finish()?;

    let line = |record: &DynamicRecord| {
        let (kind, start) = (record.kind.name(), 4 * record.base.get());
        format!("{kind:5} {start:#06x} {:4}\n", record.count)
    };
    Ok(records.iter().filter_map(Record::as_dynamic).map(line).collect())
}

/// Raises an input for one clock, and collects records until the design is done.
fn pulse(bench: &mut Bench, input: &str) -> Result<Vec<Record>> {
    let [input, done, valid, record] =
        [input, "done", "record_valid", "record"].map(|name| bench.pin(name));
    let mut records = Vec::new();
    bench.set(input, true);
    bench.tick();
    bench.set(input, false);
    while !bench.is_high(done) {
        if bench.is_high(valid) {
            let bits = bench.get(record);
            records.push(Record::unpack(&[bits as u32, (bits >> 32) as u32], &Profile::SOC)?);
        }
        bench.tick();
    }
    Ok(records)
}

#[test]
fn the_dma_example_counts_every_word_and_its_export_does_the_same() -> Result<()> {
    let directory = tempfile::tempdir()?;
    let mut bench = Bench::new(Box::new(WatchedDma::default()), "clock");
    bench.record();
    let counts = run(&mut bench, directory.path())?;

    // Of 300 words, the first KiB holds 256 from 0x1000 on, but 128 from 0x8200 on.
    let expected = "read  0x1000  256\nwrite 0x8000  128\nwrite 0x8400  172\nread  0x1400   44\n";
    assert_eq!(counts, expected);
    assert!(include_str!("README.md").contains(expected));
    let written = |name| fs::read_to_string(directory.path().join(name));
    assert!(written("dma.vcd")?.contains("$scope module counter $end"));
    assert!(written("dma.v")?.contains("module watched_dma ("));
    Ok(bench.check_export()?)
}

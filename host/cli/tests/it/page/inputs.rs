//! Inputs whose traffic over time is known.

use hsc_analysis::{Plan, Size};
use hsc_host::capture::{CaptureWriter, Header};
use hsc_host::{
    ByteAddress, Epoch, Kind, MapRecord, Mark, Place, Reason, RecordSink, Scope, SourceFacts,
    Tally, TimeUnit, Totals, Window,
};
use hsc_regmap::{Metrics, Monitors, Profile, RecordFormat};

pub const HOSTILE: &str = "</script><img src=x onerror=alert(1)><!--<script>";

/// For [`soc`].
pub fn memory_map() -> String {
    let regions =
        [(HOSTILE, "0x1000", 4096), ("=1+1", "0x2000", 4096), ("dram", "0x80000000", 1 << 20)];
    let region =
        |(name, from, size)| format!("[[region]]\nname = '{name}'\nfrom = {from}\nsize = {size}\n");
    regions.map(region).concat()
}

/// Two Wishbone masters for 6000 clocks of 10 ns. The processor moves a word every 4 clocks with a
/// latency of 2, but in the middle third every 11 with one of 9, beside the engine's every 3.
pub fn soc() -> String {
    let mut text = String::from("$timescale 1ns $end\n$scope module top $end\n");
    for master in ["cpu", "dma"] {
        text += &format!("$scope module {master} $end\n$var wire 1 k clk $end\n");
        for (pin, width) in [("cyc", 1), ("stb", 1), ("we", 1), ("ack", 1), ("adr", 32), ("sel", 4)]
        {
            text += &format!("$var wire {width} {master}{pin} wb_{pin} $end\n");
        }
        text += "$upscope $end\n";
    }
    text += "$upscope $end\n$enddefinitions $end\n";
    let mut changes = vec![String::new(); 6000];
    let mut transfer = |master: &str, clock: usize, latency: usize, address: usize| {
        let set = |level, pins: &[&str]| -> String {
            pins.iter().map(|pin| format!("{level}{master}{pin}\n")).collect()
        };
        changes[clock] +=
            &(set(1, &["cyc", "stb"]) + &set(u8::from(clock.is_multiple_of(5)), &["we"]));
        changes[clock] += &format!("b{address:b} {master}adr\nb1111 {master}sel\n");
        changes[clock + latency] += &set(1, &["ack"]);
        changes[clock + latency + 1] += &set(0, &["cyc", "stb", "ack"]);
        clock + latency + 2
    };
    let (mut clock, busy) = (1, 2000..4000);
    while clock < 5990 {
        let address = [0x1000, 0x1000, 0x1000, 0x1000, 0x2000, 0x2000, 0x9000][clock % 7];
        clock = transfer("cpu", clock, if busy.contains(&clock) { 9 } else { 2 }, address);
    }
    for clock in busy.clone().step_by(3) {
        transfer("dma", clock, 1, 0x8000_0000 + (clock - busy.start) * 12);
    }
    changes[0] = "0cpucyc\n0cpustb\n0cpuack\n0dmacyc\n0dmastb\n0dmaack\n".to_owned();
    for (clock, changes) in changes.iter().enumerate() {
        text += &format!("#{}\n0k\n{changes}#{}\n1k\n", 10 * clock, 10 * clock + 5);
    }
    text
}

/// Some 5000 lines of 64 bytes from 70 sources, up to the top of memory, with no times or sizes.
pub fn wide() -> String {
    let mut random = fastrand::Rng::with_seed(17);
    let row = |_| {
        let line = random.u64(..5000) * random.u64(1..=2) % 5000;
        let base = [0x1000, 0xffff_0000, 0xffff_ffff_fff0_0000][line as usize % 3];
        let kind = if random.bool() { "read" } else { "write" };
        format!("{},{:#x},{kind}\n", line % 70, base + 64 * line)
    };
    format!("src,address,type\n{}", String::from_iter((0..20_000).map(row)))
}

/// A board's capture of two epochs of 1 us, a pause apart. The first has coarse counts, and the
/// second no bytes.
pub fn coarse() -> Vec<u8> {
    let plan = Plan::new(&Profile::WIDE, Size(4096), Window::Aligned).unwrap();
    let mut header = Header::new(Profile::WIDE, Monitors::DynamicAndMap, plan.settings());
    header.set_record_format(RecordFormat::for_map(&Profile::WIDE, Metrics::Bytes));
    header.map = plan.with_map(Scope::default()).unwrap().map();
    header.epochs = "1us".parse().unwrap();
    let mut writer = CaptureWriter::new(Vec::new(), &header).unwrap();
    let mut facts = SourceFacts::default();
    facts.time_unit = Some(TimeUnit::Femtoseconds(1_000_000));
    writer.mark(Mark::Facts(&facts)).unwrap();
    let read = |address, bytes_log2, count, bytes| {
        let place = Place::new(0, ByteAddress::new(address).to_word(), bytes_log2);
        MapRecord::new(0, Kind::Read, Some(place), Tally::new(count, bytes, None), Reason::Flushed)
    };
    let first = [read(0x1000, 12, 500, Some(2000)), read(0, 16, 300, Some(1200))];
    for (step, records) in [(0, &first[..]), (2, &[read(0x2000, 12, 700, None)])] {
        writer.accept_map(records).unwrap();
        let events = records.iter().map(|record| record.tally.count).sum();
        let time = (1000 * step, 1000 * (step + 1));
        writer.mark(Mark::Epoch(Epoch::new(step, events, Some(time)))).unwrap();
    }
    writer.finish(Totals { seen: 1500, counted: 1500, filtered: 0, lost: 0 }).unwrap()
}

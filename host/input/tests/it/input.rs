//! Traces and waveforms behind one `open`.

use hsc_host::{Batch, EventSource};
use hsc_input::{Format, Input, InputError, InputOptions};

const TRACE: &str = "src,address,type\n3,0x40,read\n";
const WAVEFORM: &str =
    "$var wire 1 c clk $end $var wire 1 v arvalid $end $var wire 1 r arready $end
$var wire 8 a araddr $end $var wire 2 i arid $end $enddefinitions $end
#0 0c 1v 1r b1000000 a b11 i #1 1c #2 0c 0v #3 1c\n";

fn events(mut input: Input) -> Vec<(u16, u64)> {
    let mut batch = Batch::default();
    input.fill(&mut batch).unwrap();
    batch.events().iter().map(|event| (event.src, event.address.to_bytes().get())).collect()
}

#[test]
fn a_trace_and_a_waveform_open_alike_from_a_file_or_a_stream() {
    let mut merged = InputOptions::default();
    merged.trace.merge_sources = true;
    for text in [TRACE, WAVEFORM] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        assert_eq!(events(Input::open(&file, &InputOptions::default()).unwrap()), [(3, 0x40)]);
        assert_eq!(events(Input::from_reader("t", text.as_bytes(), &merged).unwrap()), [(0, 0x40)]);
    }
}

#[test]
fn options_for_the_other_kind_and_a_missing_file_are_refused() {
    let (mut with_format, mut with_clock) = (InputOptions::default(), InputOptions::default());
    with_format.trace.format = Some(Format::Csv);
    with_clock.waveform.clock = Some("clk".to_owned());
    let refusal = Input::from_reader("t", WAVEFORM.as_bytes(), &with_format).err();
    assert!(matches!(refusal, Some(InputError::FormatOfWaveform(_))));
    let refusal = Input::from_reader("t", TRACE.as_bytes(), &with_clock).err().unwrap();
    assert!(refusal.to_string().contains("for waveforms only"));
    let refusal = Input::open("no/such.vcd", &with_clock).err().unwrap();
    assert_eq!(refusal.to_string(), "cannot open no/such.vcd");
}

#[test]
fn utf16_without_its_mark_is_refused_with_the_cause() {
    let bytes: Vec<u8> = TRACE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let opened = Input::from_reader("t", std::io::Cursor::new(bytes), &InputOptions::default());
    assert!(opened.err().unwrap().to_string().contains("UTF-16 needs its byte-order mark"));
}

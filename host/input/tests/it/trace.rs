use std::io::{self, Read};

use hsc_host::{Batch, ByteAddress, Event, EventSource, TransactionType};
use hsc_input::{Format, Trace, TraceOptions, write_csv};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const READ: TransactionType = TransactionType::READ;
const WRITE: TransactionType = TransactionType::WRITE;
const LACKEY: &str = "==7== Lackey\nI  00400000,3\n L 1ffefff8c8,8\n--7-- a warning\n S 00001000,4\n M 00002000,16\n==7== \n";
const CSV: &str = "src,dst,address,type\n1,2,0x1000,read\n3,0,8192,write\n";

fn event(src: u16, dst: u16, address: u64, transaction: TransactionType) -> Event {
    Event::new(src, dst, ByteAddress::new(address).to_word(), transaction)
}

fn read_with(input: impl Read, options: &TraceOptions) -> Result<Vec<Event>, String> {
    let mut trace = Trace::open("t", input, options).map_err(|error| error.to_string())?;
    let mut events = Vec::new();
    loop {
        let mut batch = Batch::default();
        trace.fill(&mut batch).map_err(|error| error.to_string())?;
        if batch.events().is_empty() {
            return Ok(events);
        }
        events.extend(batch.events());
    }
}

fn read(text: impl AsRef<[u8]>) -> Result<Vec<Event>, String> {
    read_with(text.as_ref(), &TraceOptions::default())
}

#[test]
fn lackey_gives_a_read_and_a_write_for_a_modify_and_fetches_on_request() {
    let data = [(0x1f_feff_f8c8, READ), (0x1000, WRITE), (0x2000, READ), (0x2000, WRITE)]
        .map(|(address, transaction)| event(0, 0, address, transaction));
    assert_eq!(read(LACKEY).unwrap(), data);

    let mut options = TraceOptions::default();
    options.instructions = true;
    let all = read_with(LACKEY.as_bytes(), &options).unwrap();
    assert_eq!(all[0], event(0, 0, 0x40_0000, TransactionType::FETCH));
    assert_eq!(all[1..], data);
}

#[test]
fn csv_reads_the_same_however_it_was_saved() {
    let expected = [event(1, 2, 0x1000, READ), event(3, 0, 0x2000, WRITE)];
    let forms = [
        CSV.to_owned(),
        CSV.trim_end().to_uppercase(),
        CSV.replace('\n', "\r"),
        CSV.replace(',', "\t"),
        CSV.replace(',', " ; "),
        format!("\u{feff}{}", CSV.replace('\n', "\r\n,,,\r\n")),
        format!("A title\n\n{CSV}"),
        "time,op,note,addr,dest,source\n5,read,\"a, \"\"b\"\"\",\"0x1000\",2,1\n6,global,,1,,\n7,write,,8192,,3".into(),
    ];
    for form in forms {
        assert_eq!(read(&form).as_deref(), Ok(&expected[..]), "{form:?}");
    }
}

#[test]
fn a_fault_names_the_line_and_the_value() {
    let cases = [
        ("", "t: the trace is empty"),
        ("\nhello\n", "t: line 2: `hello` starts no known"),
        ("==1== Lackey\n", "t: there are no accesses"),
        (" L 1000,4\n L 10\n", "t: line 2: `L 10` is not a lackey access"),
        ("out\x1b[0m\n L 1000,4\n", "t: line 1: `out\\u{1b}[0m` is not a lackey access"),
        (" L 1000,4\n L 10000000000000000,4\n", "t: line 2: `L 10000000000000000,4` is not"),
        ("src,address\n", "t: line 1: the header `src,address` has no `type` column"),
        ("addr,address,type\n", "t: line 1: the header has two `address` columns"),
        ("address,type\n\n7fff,read\n", "t: line 3: `7fff` has no 0x"),
        ("address,type\n18446744073709551616,read", "t: line 2: `18446744073709551616` is not"),
        ("address,type\n4,raed\n", "t: line 2: `raed` is not a transaction type"),
        ("address,type\n4,read+write\n", "t: line 2: one event cannot be read+write"),
        ("type,address\nread,1,000\n", "t: line 2: `read,1,000` has 3 fields and the header 2"),
        ("address,type,src\n4,read\n", "t: line 2: `4,read` has 2 fields and the header 3"),
        ("address,type\n\"4,read\n", "t: line 2: the quotes in `\"4,read`"),
        ("dst,address,type\n-1,4,read\n", "t: line 2: dst `-1` is not an id"),
        ("src,address,type\n65536,4,read\n", "t: line 2: source 65536 does not fit"),
        ("address,type\n#REF!,read\n", "t: line 2: `#REF!` is not an address"),
        ("address,type\n16,global\n", "t: line 2: there is no global event 16"),
    ];
    for (text, start) in cases {
        let message = read(text).unwrap_err();
        assert!(message.starts_with(start), "{message}");
    }
    assert!(read(b"BZh9").unwrap_err().contains("`bzip2 -dc`"));
}

#[test]
fn a_given_format_is_not_overruled() {
    let mut options = TraceOptions::default();
    options.format = Some(Format::Lackey);
    assert!(read_with(CSV.as_bytes(), &options).unwrap_err().contains("use --format csv"));
    options.format = Some(Format::Csv);
    assert!(read_with(LACKEY.as_bytes(), &options).unwrap_err().contains("use --format lackey"));
}

#[test]
fn an_endless_line_is_refused() {
    let message = read_with(CSV.as_bytes().chain(io::repeat(b'1')), &TraceOptions::default());
    assert!(message.unwrap_err().starts_with("t: line 4: the line is longer than 65536 bytes"));
}

#[test]
fn a_long_trace_survives_a_pipe_that_delivers_crumbs() {
    struct Crumbs<'a>(&'a [u8]);
    impl Read for Crumbs<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let most = buffer.len().min(7);
            self.0.read(&mut buffer[..most])
        }
    }
    let events: Vec<_> =
        (0..20_000).map(|n| event(n % 5, n % 3, u64::from(n) << 9, WRITE)).collect();
    let mut text = Vec::new();
    write_csv(&events, &mut text).unwrap();
    assert_eq!(read_with(Crumbs(&text), &TraceOptions::default()).unwrap(), events);
    assert_eq!(read(&text).unwrap(), events);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_trace_gives_events_or_a_printable_message(
        sample in prop::sample::select(vec![CSV, LACKEY]),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..5),
    ) {
        let mut text = sample.as_bytes().to_vec();
        for (place, byte) in damage {
            *place.get_mut(&mut text) = byte;
        }
        match read(&text) {
            Ok(events) => prop_assert!(events.len() <= 6),
            Err(message) => prop_assert!(message.starts_with("t: ") && !message.contains(char::is_control)),
        }
    }
}

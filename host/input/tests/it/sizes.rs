//! The bytes of a trace's accesses.

use hsc_host::{Batch, EventSource};
use hsc_input::{Trace, TraceOptions};

/// Each event's bytes if they are known, the number of events, and the notes.
fn read(text: &str) -> (Option<Vec<u32>>, usize, String) {
    let mut trace = Trace::open("t", text.as_bytes(), &TraceOptions::default()).unwrap();
    let at_first = trace.facts().metrics;
    let (mut bytes, mut events) = (Vec::new(), 0);
    loop {
        let mut batch = Batch::default();
        trace.fill(&mut batch).unwrap();
        if batch.is_empty() {
            let facts = trace.facts();
            assert!(facts.metrics <= at_first);
            return (facts.metrics.has_bytes().then_some(bytes), events, facts.notes.join(" "));
        }
        bytes.extend(batch.costs().bytes);
        events += batch.events().len();
    }
}

#[test]
fn every_format_with_sizes_gives_them() {
    for text in [
        "I  00400000,3\n L 00404020,8\n M 007ffe10,16\n",
        "address,type,size\n0x10,read,8\n3,global,\n0x20,read,0x10\n0x20,write,16.0\n",
        "Size (bytes);size;len;addr;op\n8;3;0;0x10;R\n16;3;1;0x20;R\n16;2;3;0x20;W\n",
        "Sizes, bytes\nlength\taddress\ttype\n8\t0x10\tR\n16\t0x20\tR\n16\t0x20\tW\n",
        "i 400000 4\nr 404020 8\nv 0 0\nr 7ffe10 10\nw 7ffe10 0x10 a comment\n",
        "31: (8) read 0x404020\n33: (16) read 0x7ffe10\n35: (16) write 0x7ffe10 0xab\n",
        "0x400810: R 0x404020  8 0x1\n0x400814: R 0x7ffe10 16\n0x400818: W 0x7ffe10 16 0\n#eof\n",
    ] {
        assert_eq!(read(text), (Some(vec![8, 16, 16]), 3, String::new()), "{text}");
    }
}

#[test]
fn a_trace_without_sizes_has_no_bytes_and_no_note() {
    for text in [
        "address,type\n0x10,read\n",
        "address,type,len\n0x10,read,3\n",
        "0 7ffe10 8\n",
        "31: read 0x404020\n",
        "0x400810: R 0x404020\n",
        "0x400810: R 0x404020 0x1234\n",
        "0x404020 READ 30\n",
    ] {
        assert_eq!(read(text), (None, 1, String::new()), "{text}");
    }
}

#[test]
fn one_event_without_a_size_keeps_the_counts_and_spoils_the_bytes() {
    let rows = "0x10,read,8\n".repeat(20);
    for row in ["0x10,read", "0x10,read,", "0x10,read,word", "0x10,read,1.5", "8,read,4294967296"] {
        let (bytes, events, notes) = read(&format!("address,type,size\n{rows}{row}\n{rows}"));
        assert_eq!((bytes, events), (None, 41), "{row}");
        assert!(notes.starts_with("Line 22 has no size"), "{notes}");
    }
    let (bytes, events, notes) = read("31: read 0x404020\n33: (64) write 0x7ffe10\n");
    assert!(bytes.is_none() && events == 2 && notes.starts_with("Line 1 has no size"));
}

#[test]
fn columns_that_leave_the_size_in_doubt_are_not_guessed() {
    for names in ["size,len", "length,size", "bytes,nbytes"] {
        let (bytes, events, notes) = read(&format!("address,type,{names}\n0x10,read,3,7\n"));
        assert_eq!((bytes, events), (None, 1));
        assert!(notes.contains("call just one column `bytes`"), "{notes}");
    }
}

//! Servers that misbehave.

use std::thread;

use hsc_analysis::{Base, Driver};
use hsc_host::Bus;
use hsc_host::transport::Remote;
use hsc_regmap::reg::{self, SPAN};

use super::mock::{Fault, Kind, Mock};
use super::{BASE, assert_records_exactly, assert_refused, record, report, with_trace};

const LITEX: Kind = Kind::Litex("CommUART:127.0.0.1:1234");

/// Each fault that no repeat cures, with what the message says.
const LASTING: [(Fault, &str); 5] = [
    (Fault::Late, "did not answer within 10s"),
    (Fault::Trickles, "did not answer within 10s"),
    (Fault::ClosesMidReply, "closed the connection"),
    (Fault::Zeros, "reads 0x00000000 at 0x30000000"),
    (Fault::ErrorText, "error: no board`"),
];

/// Runs each case with both kinds of server. They mostly wait, so all go side by side.
fn with_both<T: Copy + Send>(cases: &[T], check: impl Fn(Kind, T) + Sync) {
    let check = &check;
    thread::scope(|scope| {
        for (kind, &case) in cases.iter().flat_map(|case| [(LITEX, case), (Kind::OpenOcd, case)]) {
            scope.spawn(move || check(kind, case));
        }
    });
}

#[test]
fn a_server_that_fails_from_the_start_is_named_and_sent_no_write() {
    with_both(&LASTING, |kind, (fault, expected)| {
        let shell = with_trace();
        let server = Mock::start(&shell, kind, move |_, _| Some(fault));
        assert_refused(&shell, 1, &server.device(), &[expected, &format!(":{} ", server.port)]);
        assert_eq!(server.log(|log| log.writes), 0);
    });
}

#[test]
fn a_server_that_fails_midway_leaves_a_capture_that_is_not_exact() {
    with_both(&LASTING, |kind, (fault, expected)| {
        let shell = with_trace();
        // Once records have been freed, they are in the capture.
        let mut has_freed = false;
        let server = Mock::start(&shell, kind, move |log, request| {
            let frees = |(address, _)| address == BASE + u64::from(reg::ring_read::OFFSET);
            has_freed |= log.ring_reads > 0 && request.write.is_some_and(frees);
            has_freed.then_some(fault)
        });
        let message = shell.refusal(1, &format!("record -o c.hsc --device {}", server.device()));
        assert!(message.contains(expected) && message.contains("incomplete"), "{message}");
        let report = report(&shell).unwrap();
        assert!(report["totals"]["counted"].as_u64() > Some(0), "{report}");
        assert_eq!((&report["complete"], &report["exact"]), (&false.into(), &false.into()));
        assert!(report["notes"].to_string().contains(expected), "{report}");
    });
}

#[test]
fn a_fault_that_passes_costs_only_a_repeat() {
    let faults = [Fault::Slow, Fault::ClosesMidReply, Fault::Zeros, Fault::ErrorText, Fault::Stale];
    with_both(&faults, |kind, fault| {
        let shell = with_trace();
        let period = if fault == Fault::Slow { 97 } else { 23 };
        let server = Mock::start(&shell, kind, move |log, _| {
            (log.requests % period == 9 && log.requests < 400).then_some(fault)
        });
        assert_records_exactly(&shell, &server.device(), "");
        assert!(server.log(|log| log.faults) > 0);
    });
}

#[test]
fn flipped_bits_beyond_the_server_change_nothing() {
    with_both(&[1, 2], |kind, seed| {
        let (shell, mut random) = (with_trace(), fastrand::Rng::with_seed(seed));
        let server = Mock::start(&shell, kind, move |log, _| {
            (log.requests % 7 == 3).then(|| Fault::Flip(random.usize(..)))
        });
        assert_records_exactly(&shell, &server.device(), "");
        assert!(server.log(|log| log.faults) > 10);
    });
}

#[test]
fn a_setting_that_a_stray_write_changed_is_repaired() {
    let shell = with_trace();
    let server = Mock::start(&shell, LITEX, {
        let mut since_mode = None;
        move |log, request| {
            let is_mode = |(address, _)| address == BASE + u64::from(reg::mode::OFFSET);
            since_mode = request.write.is_some_and(is_mode).then_some(log.requests).or(since_mode);
            // After the write has been read back.
            (log.faults == 0 && since_mode.is_some_and(|at| log.requests == at + 2))
                .then_some(Fault::Astray)
        }
    });
    assert_records_exactly(&shell, &server.device(), "");
    assert_eq!(server.log(|log| log.faults), 1);
}

#[test]
fn a_litex_server_may_greet_in_any_words_or_not_at_all() {
    for greeting in ["", "CommUDP:Node-No:1234"] {
        let shell = with_trace();
        let server = Mock::start(&shell, Kind::Litex(greeting), |_, _| None);
        assert_records_exactly(&shell, &server.device(), "");
    }
    let shell = with_trace();
    let server = Mock::start(&shell, Kind::Litex("SSH-2.0-Other\r\n"), |_, _| None);
    assert_refused(&shell, 1, &server.device(), &["SSH-2.0-Other", "its port"]);
}

#[test]
fn a_pcie_server_is_not_sent_an_address_of_the_soc() {
    let shell = with_trace();
    let server = Mock::start(&shell, Kind::Litex("CommPCIe:127.0.0.1:1234"), |_, _| None);
    let (code, messages) = record(&shell, &format!("--device {}", server.device()));
    assert!(code == Some(1) && messages.contains("subtract"), "{messages}");
    assert_eq!(server.log(|log| log.requests), 0);
}

#[test]
fn the_library_batches_reads_and_keeps_to_the_monitor() {
    let shell = with_trace();
    let server = Mock::start(&shell, Kind::OpenOcd, |_, _| None);
    let at = |base| Remote::openocd("127.0.0.1", server.port, None, Base::new(base).unwrap());
    assert!(
        at(0x1000).write(reg::init::OFFSET, &[1]).unwrap_err().to_string().contains("identity")
    );
    let mut remote = Driver::probe(at(BASE)).unwrap().into_bus();
    assert!(remote.write(SPAN - 4, &[1, 2]).is_err() && remote.write(2, &[1]).is_err());
    remote.read(reg::ring::OFFSET, &mut [0; 1024]).unwrap();
    server.log(|log| assert!(log.writes == 0 && log.ring_reads <= 1024 / 16, "{log:?}"));
}

//! What a signal leaves behind.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use hsc_host::Bus;
use hsc_regmap::{Build, Profile};

use crate::record::{
    Running, assert_equals_run, serve, wait_for_the_trace, wait_until, with_trace,
};
use crate::shell::{HEEDING, Shell};

const RECORD: &str = "record --device serial:board -o c.hsc";

#[test]
fn a_hang_up_closes_the_capture_though_nothing_can_be_printed() {
    let shell = with_trace();
    let _server = serve(&shell);
    let full = || File::options().write(true).open("/dev/full").unwrap();
    let mut recorder =
        Running(shell.under(HEEDING, RECORD).stdout(full()).stderr(full()).spawn().unwrap());
    wait_for_the_trace(&shell);
    recorder.signal(&shell, "HUP");
    assert!(recorder.0.wait().unwrap().success());
    assert_eq!(assert_equals_run(&shell, "")["exact"], true);
}

#[test]
fn under_nohup_a_hang_up_stays_ignored() {
    let shell = with_trace();
    let _server = serve(&shell);
    let mut nohup = shell.under(&["nohup"], RECORD);
    let recorder = Running(nohup.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_for_the_trace(&shell);
    let status = fs::read_to_string(format!("/proc/{}/status", recorder.0.id())).unwrap();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    // SIGHUP is signal 1, and has the lowest bit.
    assert_eq!(u64::from_str_radix(ignored.trim(), 16).unwrap() & 1, 1);
}

#[test]
fn a_mapped_device_that_is_taken_away_is_an_error_and_no_sigbus() {
    let mut words = vec![0; 0x8000];
    hsc_sim::Model::new(Build::new(Profile::SOC)).unwrap().read(0, &mut words).unwrap();
    let registers: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    let shell = Shell::with_file("card", registers);
    let mut top = Running::start(&shell, "top --device mmap:card --json --no-start --period 10");
    BufReader::new(top.0.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    // A file that shrinks takes its pages out of every mapping, as a device that is removed does.
    File::create(shell.path("card")).unwrap();
    let (code, message) = top.end();
    assert!(code == Some(1) && message.contains("removed"), "{code:?}: {message}");
}

#[test]
fn no_signal_leaves_a_draft_or_harms_the_file_that_was_there() {
    for signal in ["INT", "TERM", "HUP", "USR1", "KILL"] {
        let shell = Shell::with_file("old.html", "precious");
        let mut command = shell.under(HEEDING, "run - -o new.hsc --html old.html");
        let mut run = Running(command.stdin(Stdio::piped()).spawn().unwrap());
        let trace = format!("address,type\n{}", "0x1000,read\n".repeat(200_000));
        run.0.stdin.as_mut().unwrap().write_all(trace.as_bytes()).unwrap();
        let directory = shell.path("").canonicalize().unwrap();
        wait_until("both outputs are open", || {
            let open = fs::read_dir(format!("/proc/{}/fd", run.0.id())).unwrap();
            let mut open: Vec<_> =
                open.filter_map(|fd| fs::read_link(fd.ok()?.path()).ok()).collect();
            open.retain(|file| file.starts_with(&directory));
            open.sort();
            open.dedup();
            open.len() == 2
        });
        run.signal(&shell, signal);
        wait_until("the process ends", || run.0.try_wait().unwrap().is_some());
        assert_eq!(fs::read_dir(directory).unwrap().count(), 1, "after SIG{signal}");
        assert_eq!(fs::read(shell.path("old.html")).unwrap(), b"precious");
    }
}

#[test]
fn a_new_output_has_the_usual_permissions_and_a_replaced_one_keeps_its_own() {
    let shell = with_trace();
    let mode = |name| fs::metadata(shell.path(name)).unwrap().permissions().mode() & 0o777;
    shell.hsc("run t.csv -o c.hsc");
    assert_eq!(mode("c.hsc"), mode("t.csv"));
    fs::set_permissions(shell.path("c.hsc"), fs::Permissions::from_mode(0o640)).unwrap();
    shell.hsc("run t.csv -o c.hsc");
    assert_eq!((mode("c.hsc"), fs::read_dir(shell.path("")).unwrap().count()), (0o640, 2));
}

//! Endless and lying inputs, each under a cap on memory.

use std::fs;
use std::process::Command;

use crate::shell::Shell;

/// The message of a shell's line in which `$HSC` must fail, with 1 GiB of address space.
fn refusal(shell: &Shell, line: &str) -> String {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -v 1048576 && {line}")]).current_dir(shell.path(""));
    // Each of glibc's arenas reserves 64 MiB, and there is one a thread.
    command.env("HSC", env!("CARGO_BIN_EXE_hsc")).env("MALLOC_ARENA_MAX", "1");
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(1), "{line}: {message}");
    message
}

#[test]
fn an_endless_input_is_refused() {
    let shell = Shell::with_file("t", " L 1000,4\n");
    shell.hsc("run t -o c");
    for (line, cause) in [
        ("$HSC run /dev/zero", "binary data"),
        ("$HSC size /dev/zero", "binary data"),
        ("$HSC report /dev/zero", "not a capture"),
        ("$HSC unpack /dev/zero", "larger than 64 MiB"),
        ("tr '\\0' 1 </dev/zero | $HSC run -", "longer than 65536 bytes"),
        ("gzip </dev/zero | $HSC run -", "binary data"),
        ("yes '# a comment, and another, without end' | gzip | $HSC run -", "more than 16 MiB"),
        ("(cat t; yes '# a comment, and another, without end') | $HSC run -", "more than 16 MiB"),
        ("(head -c -48 c; cat /dev/zero) | $HSC report -", "keep its first"),
    ] {
        let message = refusal(&shell, line);
        assert!(message.contains(cause), "{line}: {message}");
    }
}

#[test]
fn an_archive_that_asks_for_a_huge_dictionary_is_refused() {
    let checked = |bytes: &[u8]| [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    // One block whose only filter is LZMA2, with 3 GiB.
    let xz =
        [&b"\xfd7zXZ\0"[..], &checked(&[0, 1]), &checked(&[2, 0, 0x21, 1, 39, 0, 0, 0])].concat();
    // A frame with a window of 2 TiB.
    let zstd = vec![0x28, 0xb5, 0x2f, 0xfd, 0, 0xf8];
    for start in [xz, zstd] {
        let shell = Shell::with_file("t", [start, vec![1; 100]].concat());
        let message = refusal(&shell, "$HSC run t");
        assert!(message.contains("a dictionary of more than 256 MiB"), "{message}");
    }
}

#[test]
fn a_length_in_a_capture_is_not_trusted() {
    let shell = Shell::new();
    let head = |length: u32| {
        let fields = [*b"HEAD", length.to_le_bytes()].concat();
        let check = crc32fast::hash(&[&12u64.to_le_bytes()[..], &fields].concat());
        [&b"\x89HSC\r\n\x1a\n\x01\0\x02\0"[..], &fields, &check.to_le_bytes()].concat()
    };
    // An id, and a name of 2^40 bytes.
    let payload = [0u64, 0, 1 << 40].map(u64::to_le_bytes).concat();
    let long_name = [head(24), payload.clone(), crc32fast::hash(&payload).to_le_bytes().into()];
    for (file, field) in [(head(u32::MAX), "length"), (long_name.concat(), "profile")] {
        fs::write(shell.path("c"), file).unwrap();
        assert!(refusal(&shell, "$HSC report c").contains(&format!("its {field} is not valid")));
    }
}

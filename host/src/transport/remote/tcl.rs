//! OpenOCD's Tcl port. The commands select a target, read and write: none halts it.

use super::socket::{Socket, quote};
use super::{Protocol, RemoteFault, Request};
use crate::transport::Base;

/// It ends a command, and its reply.
const END: u8 = 0x1a;
const MOST_WORDS: usize = 2048;
/// Far more than the digits of so many words.
const LONGEST_REPLY: usize = 32 * MOST_WORDS;

#[derive(Debug)]
pub(super) struct Tcl {
    pub target: Option<String>,
}

impl Tcl {
    /// An error is text like any result, so `catch` puts a status in front.
    fn script(&self, request: &Request) -> String {
        let mut script = String::new();
        if let Some(target) = &self.target {
            // As escapes, so that no character of the name means anything to Tcl. The choice holds
            // for this connection alone.
            let name: String = target.bytes().map(|byte| format!("\\{byte:03o}")).collect();
            script += &format!("targets \"{name}\"; ");
        }
        if let Some((address, word)) = request.write {
            script += &format!("write_memory {address:#x} 32 {word:#x}; ");
        }
        script += "concat";
        for (address, count) in &request.reads {
            script += &format!(" [read_memory {address:#x} 32 {count}]");
        }
        format!("concat [catch {{{script}}} hsc_reply] $hsc_reply{}", char::from(END))
    }
}

/// OpenOCD's own errors have negative numbers, and Tcl's have 1.
fn status_and_result(reply: &[u8]) -> Option<(i32, &str)> {
    let reply = str::from_utf8(reply.strip_suffix(&[END])?).ok()?;
    let (status, result) = reply.split_once(' ').unwrap_or((reply, ""));
    Some((status.parse().ok()?, result))
}

fn words(list: &str) -> Option<Vec<u32>> {
    list.split(' ').map(|word| u32::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect()
}

impl Protocol for Tcl {
    fn program(&self) -> &'static str {
        "OpenOCD"
    }

    fn most_words(&self) -> usize {
        MOST_WORDS
    }

    fn begin(&mut self, _: &mut Socket, _: Base) -> Result<(), RemoteFault> {
        Ok(())
    }

    fn ask(&mut self, socket: &mut Socket, request: &Request) -> Result<Vec<u32>, RemoteFault> {
        socket.send(self.script(request).as_bytes())?;
        while !socket.received.contains(&END) {
            // The telnet port greets, and would never send the end mark.
            let has_status = matches!(socket.received.first(), None | Some(b'-' | b'0'..=b'9'));
            if !has_status || socket.received.len() > LONGEST_REPLY {
                return Err(socket.garbled());
            }
            socket.receive()?;
        }
        let found = match status_and_result(&socket.received) {
            Some((0, list)) => words(list).filter(|it| it.len() == request.words()),
            Some((status, "")) => return Err(RemoteFault::Refused(format!("error {status}"))),
            Some((_, reason)) => return Err(RemoteFault::Refused(quote(reason.as_bytes()))),
            None => None,
        };
        let found = found.ok_or_else(|| socket.garbled())?;
        socket.received.clear();
        Ok(found)
    }

    fn advice(&self, fault: &RemoteFault) -> &'static str {
        match fault {
            RemoteFault::Absent(_) => "start it, and check its `bindto` and `tcl_port`",
            RemoteFault::Timeout(_) | RemoteFault::Garbled(_) => {
                "check that this is its Tcl port, not the one for telnet or GDB, and see its log"
            }
            RemoteFault::Refused(reason) if reason.contains("invalid command name") => {
                "use OpenOCD 0.12 or later, with a target in its configuration"
            }
            RemoteFault::Refused(_) => {
                "see its log, check the base, and name a target that reads memory while it runs, \
                 such as a mem_ap, as in openocd:HOST:PORT@TARGET"
            }
            other => other.advice(),
        }
    }
}

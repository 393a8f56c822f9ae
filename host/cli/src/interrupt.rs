//! Signals, for commands that have something to finish.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};

#[cfg(unix)]
const HANG_UP: &[c_int] = &[SIGHUP];
/// What else ends a process from outside, as a batch system does.
#[cfg(unix)]
const OTHERS: &[c_int] = &[SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGXFSZ];
#[cfg(not(unix))]
const HANG_UP: &[c_int] = &[];
#[cfg(not(unix))]
const OTHERS: &[c_int] = &[];

/// SIGHUP, unless `nohup` has asked for it to be ignored.
pub fn hang_up() -> impl Iterator<Item = c_int> {
    HANG_UP.iter().copied().filter(|&signal| has_its_default(signal))
}

/// A flag that SIGINT, SIGTERM and SIGHUP set.
///
/// A second signal does no more than the first, because `timeout` and shells send theirs twice.
pub fn flag() -> Result<Arc<AtomicBool>> {
    let flag = Arc::default();
    for signal in hang_up().chain([SIGINT, SIGTERM]) {
        flag::register(signal, Arc::clone(&flag)).context("cannot catch Ctrl-C")?;
    }
    Ok(flag)
}

/// Does a job to its end. A signal that would end the process meanwhile does so afterwards.
pub fn uninterrupted<T>(job: impl FnOnce() -> T) -> T {
    static STATE: LazyLock<(Arc<AtomicBool>, Arc<AtomicUsize>)> = LazyLock::new(|| {
        let (may_end, arrived) = (Arc::new(AtomicBool::new(true)), Arc::default());
        for &signal in [SIGINT, SIGTERM].iter().chain(OTHERS).filter(|&&it| has_its_default(it)) {
            // A signal that cannot be caught is no reason to leave the job undone.
            let _ = flag::register_usize(signal, Arc::clone(&arrived), signal as usize)
                .and_then(|_| flag::register_conditional_default(signal, Arc::clone(&may_end)));
        }
        (may_end, arrived)
    });
    let (may_end, arrived) = &*STATE;
    may_end.store(false, SeqCst);
    let outcome = job();
    may_end.store(true, SeqCst);
    if let signal @ 1.. = arrived.load(SeqCst) {
        let _ = low_level::emulate_default_handler(signal as c_int);
    }
    outcome
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call reads a signal's action without changing it")]
fn has_its_default(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_DFL
    }
}

#[cfg(not(unix))]
fn has_its_default(_: c_int) -> bool {
    true
}

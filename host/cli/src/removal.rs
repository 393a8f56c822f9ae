//! A mapped device that the kernel takes away.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::OnceLock;

/// A command has one device.
static MAPPING: OnceLock<Range<usize>> = OnceLock::new();

/// Makes the mapping read as all ones once its device is gone, as a pulled card does.
///
/// The next access would else end the process with SIGBUS: no message, no note in the capture, and
/// a terminal left raw.
#[expect(unsafe_code, reason = "no safe call tells a handler the address of a fault")]
pub fn survive(mapping: Range<usize>) {
    MAPPING.get_or_init(|| mapping);
    // SAFETY: zeros are a valid `sigaction`, and the handler has the form that SA_SIGINFO asks for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_fault as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGBUS, &action, std::ptr::null_mut());
    }
}

#[expect(unsafe_code, reason = "it replaces the mapping under the access that faulted")]
extern "C" fn on_fault(signal: c_int, fault: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes a valid `siginfo_t`. The pages that are replaced are the mapping's
    // own, to which no reference is ever made, and nothing here takes a lock or allocates.
    unsafe {
        let address = (*fault).si_addr() as usize;
        if let Some(mapping) = MAPPING.get().filter(|mapping| mapping.contains(&address)) {
            let start = mapping.start & !(libc::sysconf(libc::_SC_PAGESIZE) as usize - 1);
            let (length, access) = (mapping.end - start, libc::PROT_READ | libc::PROT_WRITE);
            let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            let pages = libc::mmap(start as *mut c_void, length, access, flags, -1, 0);
            if pages != libc::MAP_FAILED {
                return pages.cast::<u8>().write_bytes(0xff, length);
            }
        }
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

//! The calls into a compiled design. They are foreign functions, so none can be safe Rust.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::path::Path;

use libloading::Library;

use super::VerilatorError;

type Create = unsafe extern "C" fn() -> *mut c_void;
type Evaluate = unsafe extern "C" fn(*mut c_void, *mut u64, bool);
type Destroy = unsafe extern "C" fn(*mut c_void);

/// One instance of a compiled design.
pub(crate) struct Verilated {
    instance: *mut c_void,
    evaluate: Evaluate,
    destroy: Destroy,
    ports: usize,
    /// Keeps the two functions mapped.
    _library: Library,
}

impl Verilated {
    /// `path` must have been built from a shim for `ports` ports.
    pub(super) fn load(path: &Path, ports: usize) -> Result<Self, VerilatorError> {
        let unloadable = |error: libloading::Error| VerilatorError::Load(error.to_string());
        // SAFETY: the cache's key and checksum show that the library was built from our shim,
        // which defines these names with these types. Its initialisers are Verilator's runtime's.
        unsafe {
            let library = Library::new(path).map_err(unloadable)?;
            let create = *library.get::<Create>(b"hsc_create\0").map_err(unloadable)?;
            let evaluate = *library.get::<Evaluate>(b"hsc_evaluate\0").map_err(unloadable)?;
            let destroy = *library.get::<Destroy>(b"hsc_destroy\0").map_err(unloadable)?;
            Ok(Self { instance: create(), evaluate, destroy, ports, _library: library })
        }
    }

    /// Reads the inputs among `values` and writes the outputs, in place. With `then_rise`, a rising
    /// edge of the clock comes between the two.
    #[inline]
    pub(crate) fn step(&mut self, values: &mut [u128], then_rise: bool) {
        assert_eq!(values.len(), self.ports);
        // SAFETY: the instance lives until `drop`. The shim touches at most two `u64` for each
        // port, which is what `values` holds, and does not keep the pointer.
        unsafe { (self.evaluate)(self.instance, values.as_mut_ptr().cast(), then_rise) }
    }
}

impl Drop for Verilated {
    fn drop(&mut self) {
        // SAFETY: the instance is not used again, and the library is unloaded only after this.
        unsafe { (self.destroy)(self.instance) }
    }
}

//! A linker's name, made fit to show.

use std::fmt::{self, Write};

use hsc_host::text::printable;

/// Longer names are cut: a few mangled bytes can stand for megabytes of templates.
const LONGEST: usize = 200;

/// Takes text until it is full, and then stops the writer.
#[derive(Default)]
struct Bounded {
    text: String,
    is_cut: bool,
}

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            if self.text.len() >= LONGEST {
                self.is_cut = true;
                return Err(fmt::Error);
            }
            self.text.push(character);
        }
        Ok(())
    }
}

/// Demangles a Rust or C++ name, and leaves any other as it is.
pub(super) fn readable(name: &str) -> String {
    let mut out = Bounded::default();
    let demangled = match rustc_demangle::try_demangle(name) {
        Ok(rust) => write!(out, "{rust:#}").is_ok(),
        // Without the prefix, a variable `c` would be read as the type `char`.
        Err(_) if name.starts_with("_Z") => cpp_demangle::Symbol::new(name)
            .is_ok_and(|cpp| cpp.structured_demangle(&mut out, &Default::default()).is_ok()),
        Err(_) => false,
    };
    if !demangled && !out.is_cut {
        out.text.clear();
        out.is_cut = out.write_str(name).is_err();
    }
    printable(&out.text) + if out.is_cut { "…" } else { "" }
}

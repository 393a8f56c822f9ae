//! FRL_dyn's parameters.

use hsc_regmap::reg::{init, mode};

use crate::{TypeMask, WordAddress};

/// The word that starts FRL_dyn. The default is the state after a reset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InitWord(u32);

/// A `maxrange` does not fit its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "maxrange {0} is out of range: use 0 to {most}, one less than the range's 32-bit words",
    most = init::MAXRANGE.max()
)]
pub struct MaxrangeError(u64);

impl InitWord {
    /// The word for ranges of `maxrange + 1` words.
    pub fn new(enable: bool, maxrange: u64, types: TypeMask) -> Result<Self, MaxrangeError> {
        if maxrange > init::MAXRANGE.max() {
            return Err(MaxrangeError(maxrange));
        }
        Ok(Self(
            init::ENABLE.put(enable.into())
                | init::MAXRANGE.put(maxrange as u32)
                | init::TRANSACT_TYPE.put(types.bits().into()),
        ))
    }

    /// Reads a word as the hardware does, ignoring the bits of no field.
    pub const fn unpack(word: u32) -> Self {
        Self(word & init::REGISTER.mask())
    }

    /// The word as the hardware takes it.
    pub const fn pack(self) -> u32 {
        self.0
    }

    /// Whether events are counted.
    pub const fn enable(self) -> bool {
        init::ENABLE.is_set(self.0)
    }

    /// The words of a range, less one.
    pub const fn maxrange(self) -> u32 {
        init::MAXRANGE.get(self.0)
    }

    /// The types that are counted.
    pub const fn types(self) -> TypeMask {
        TypeMask::of_init_word(self.0)
    }

    /// The same word with another type mask.
    #[must_use]
    pub const fn with_types(self, types: TypeMask) -> Self {
        Self(self.0 & !init::TRANSACT_TYPE.mask() | init::TRANSACT_TYPE.put(types.bits() as u32))
    }

    /// The same word, enabled or disabled.
    #[must_use]
    pub const fn with_enable(self, enable: bool) -> Self {
        Self(self.0 & !init::ENABLE.mask() | init::ENABLE.put(enable as u32))
    }
}

/// Where a range starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Window {
    /// At the first address seen. Such ranges can overlap, so they cannot be summed into pages.
    #[default]
    Anchored,
    /// At a multiple of its size, which is a power of two.
    Aligned,
}

impl Window {
    /// The name in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Anchored => "anchored",
            Self::Aligned => "aligned",
        }
    }
}

/// Everything that an INIT command gives FRL_dyn. The default is the state after a reset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Enable, range and type mask.
    pub init: InitWord,
    /// Where a range starts.
    pub window: Window,
    /// Whether reads, writes and locks are counted apart.
    pub split: bool,
}

impl Settings {
    /// Settings with these fields.
    pub const fn new(init: InitWord, window: Window, split: bool) -> Self {
        Self { init, window, split }
    }

    /// The settings that the `init` and `mode` registers stand for.
    pub const fn unpack(init: u32, mode: u32) -> Self {
        let window = if mode::ALIGNED.is_set(mode) { Window::Aligned } else { Window::Anchored };
        Self::new(InitWord::unpack(init), window, mode::SPLIT.is_set(mode))
    }

    /// The value for the `mode` register.
    pub const fn mode(&self) -> u32 {
        let aligned = matches!(self.window, Window::Aligned);
        mode::ALIGNED.put(aligned as u32) | mode::SPLIT.put(self.split as u32)
    }

    /// The words of a range. The hardware rounds an aligned one up to a power of two.
    pub const fn range_words(&self) -> u64 {
        let words = self.init.maxrange() as u64 + 1;
        match self.window {
            Window::Anchored => words,
            Window::Aligned => words.next_power_of_two(),
        }
    }

    /// The bytes of a range.
    pub const fn range_bytes(&self) -> u64 {
        self.range_words() * WordAddress::BYTES
    }
}

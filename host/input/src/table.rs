//! The one place where a variant of a public enum meets the code for it.

/// Gives an enum `ALL`, `name` and `row`. A variant without a row does not compile.
macro_rules! table {
    (impl $kind:ident: $row:ty { $($variant:ident => $value:expr,)* }) => {
        impl $kind {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name on the command line.
            pub const fn name(self) -> &'static str {
                self.row().name
            }

            pub(crate) const fn row(self) -> &'static $row {
                match self {
                    $(Self::$variant => &$value,)*
                }
            }
        }
    };
}

pub(crate) use table;

/// Such as `a, b or c`.
pub(crate) fn alternatives(words: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(words)[..] {
        [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
        few => few.concat(),
    }
}

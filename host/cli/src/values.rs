//! Parsers for the values that several commands take.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hsc_regmap::Profile;

/// Takes the name of one of the choices, and lists them in the help.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [T],
    name_of: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(name_of)).try_map(move |name| {
        choices.iter().copied().find(|&choice| name_of(choice) == name).ok_or("unknown name")
    })
}

pub fn profile() -> impl TypedValueParser<Value = Profile> {
    one_of(Profile::ALL, |profile| profile.name)
}

pub fn number(text: &str) -> Result<u64, &'static str> {
    hsc_host::text::number(text.as_bytes()).ok_or("use decimal digits, or 0x and hex digits")
}

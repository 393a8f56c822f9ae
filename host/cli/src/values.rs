//! Parsers for the values that several commands take.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hsc_analysis::{Cache, Size};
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

/// `SIZE,WAYS,LINE`, in cachegrind's order.
pub fn cache(text: &str) -> Result<Cache, String> {
    let [size, ways, line] = Vec::from_iter(text.split(',').map(str::trim))[..] else {
        return Err("give SIZE,WAYS,LINE, such as 32KiB,8,64".to_owned());
    };
    // Caches are measured in powers of two, so K and KB can only mean KiB.
    let bytes = |name: &str, given: &str| {
        let binary = format!("{}iB", given.trim_end_matches(['B', 'b']));
        let size = given.parse().or_else(|error| binary.parse().map_err(|_| error));
        size.map(|Size(bytes)| bytes).map_err(|error| format!("{name}: {error}"))
    };
    let ways = number(ways).map_err(|cure| format!("WAYS: {cure}"))?;
    Cache::new(bytes("SIZE", size)?, ways, bytes("LINE", line)?).map_err(|error| error.to_string())
}

pub fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').trim().parse().ok();
    percent
        .filter(|it: &f64| it.is_finite() && *it >= 0.0)
        .ok_or("give 0 or more, such as 5 or 2.5")
}

pub fn number(text: &str) -> Result<u64, &'static str> {
    hsc_host::text::number(text.as_bytes()).ok_or("use decimal digits, or 0x and hex digits")
}

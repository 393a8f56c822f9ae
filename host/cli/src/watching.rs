//! The options that say what FRL_map watches, for `run`, `record` and `top`.

use std::collections::BTreeMap;

use anyhow::Result;
use hsc_analysis::{Plan, PlanError, Size, printable};
use hsc_host::{ByteAddress, Cue, MapError, Scope, Sources, TapFacts, WordAddress};
use hsc_regmap::{Build, BuildError, Monitors, Profile};

use crate::counter_options::blame;
use crate::failure::{say, wrong_call};
use crate::values;

/// The most names in a message.
const LISTED: usize = 16;

/// The names of a device's or an input's sources, and its taps.
pub type Names<'a> = (&'a BTreeMap<u16, String>, &'a [TapFacts]);

#[derive(clap::Args)]
#[group(id = "watching")]
pub struct Args {
    /// Count only at these addresses, with FRL_map: START+SIZE, or START..END without END
    #[arg(long, value_name = "START+SIZE", value_parser = window)]
    addresses: Option<(WordAddress, WordAddress)>,
    /// Count only these sources, with FRL_map: ids, or names of sources or taps, joined by commas
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    sources: Vec<String>,
    /// Start counting at an access to this word, or while the pin map_start is high, with FRL_map
    #[arg(long, value_name = "ADDRESS|pin", value_parser = cue)]
    start_at: Option<Cue>,
    /// Stop counting after an access to this word, or at the pin map_stop, with FRL_map
    #[arg(long, value_name = "ADDRESS|pin", value_parser = cue)]
    stop_at: Option<Cue>,
}

impl Args {
    /// The first of the options that was given. Each needs FRL_map.
    pub fn first_given(&self) -> Option<&'static str> {
        let options = [
            ("--addresses", self.addresses.is_some()),
            ("--sources", !self.sources.is_empty()),
            ("--start-at", self.start_at.is_some()),
            ("--stop-at", self.stop_at.is_some()),
        ];
        options.into_iter().find_map(|(option, given)| given.then_some(option))
    }

    /// Whether FRL_map is asked for, by these options or among the `named` counters.
    pub fn needs_map(&self, named: Option<Monitors>) -> Result<bool> {
        match (self.first_given(), named.map(Monitors::has_map)) {
            (Some(option), Some(false)) => {
                Err(wrong_call(option, "only FRL_map has this choice: add `map` to --monitors"))
            }
            (given, has_map) => Ok(has_map.unwrap_or(given.is_some())),
        }
    }

    /// For a monitor whose events come from a file.
    pub fn refuse_pins(&self) -> Result<()> {
        let cues = [("--start-at", self.start_at), ("--stop-at", self.stop_at)];
        match cues.into_iter().find(|(_, cue)| *cue == Some(Cue::Pin)) {
            Some((option, _)) => Err(wrong_call(option, "a trace drives no pin: give an address")),
            None => Ok(()),
        }
    }

    /// `plan`, counted by FRL_map with these options.
    pub fn plan(&self, plan: Plan, profile: &Profile, names: Names) -> Result<Plan> {
        let mut build = Build::new(*profile);
        build.monitors = Monitors::Map;
        if let Err(error @ BuildError::MapProfile { .. }) = build.check() {
            return Err(blame(error));
        }
        plan.with_map(self.scope(profile, names)?).map_err(|error| match error {
            PlanError::MapCannotAnchor => wrong_call("--window", error),
            _ => wrong_call("--granularity", error),
        })
    }

    /// Names the threads behind `--sources`, since a report shows those and not the ids.
    pub fn tell_threads(&self, threads: &[u64]) {
        let ids = self.sources.iter().filter_map(|source| values::number(source).ok());
        for source in ids.filter(|_| !threads.is_empty()) {
            let thread = threads.get(source as usize);
            let whose = thread.map_or("no thread".into(), |thread| format!("thread {thread}"));
            say(format_args!(
                "note: --sources {source} is {whose}: ids count from 0 in the order of first appearance"
            ));
        }
    }

    /// Whether `--sources` has a name.
    pub fn has_names(&self) -> bool {
        self.sources.iter().any(|source| values::number(source).is_err())
    }

    fn scope(&self, profile: &Profile, names: Names) -> Result<Scope> {
        let ids = self.sources.iter().map(|source| ids_of(source, names));
        let sources = ids.collect::<Result<Vec<_>>>()?.concat();
        let last = (1 << profile.id_bits) - 1;
        if let Some(source) = sources.iter().find(|&&source| source > last) {
            let cause = format!("profile {profile} has no source {source}: use 0 to {last}");
            return Err(wrong_call("--sources", cause));
        }
        let mut scope = Scope::default();
        (scope.window, scope.start, scope.stop) = (self.addresses, self.start_at, self.stop_at);
        if !sources.is_empty() {
            scope.sources = Sources::only(sources.iter().map(|&source| source as u8));
        }
        scope.pack(profile).map(|_| scope).map_err(|error| match error {
            MapError::Start(..) => wrong_call("--start-at", error),
            MapError::Stop(..) => wrong_call("--stop-at", error),
            _ => wrong_call("--addresses", error),
        })
    }
}

/// The ids that a number, a source's name or a tap's name stands for.
fn ids_of(text: &str, (names, taps): Names) -> Result<Vec<u64>> {
    if let Ok(id) = values::number(text) {
        return Ok(vec![id]);
    }
    let mut ids = Vec::from_iter(names.iter().filter(|it| it.1 == text).map(|it| u64::from(*it.0)));
    if ids.is_empty() {
        let named = taps.iter().filter(|tap| tap.name == text);
        ids.extend(named.flat_map(|tap| tap.sources.clone()).map(u64::from));
    }
    if !ids.is_empty() {
        return Ok(ids);
    }
    let wide = taps.iter().map(|tap| &tap.name).filter(|&tap| names.values().all(|it| it != tap));
    let known = Vec::from_iter(wide.chain(names.values()).map(String::as_str));
    let fix = match known.len() {
        0 => "these sources have no names, so give ids, such as 1,3".to_owned(),
        1..=LISTED => format!("give an id, or one of {}", known.join(", ")),
        _ => format!("give an id, or a name such as {}", known[..LISTED].join(", ")),
    };
    Err(wrong_call("--sources", printable(&format!("there is no source `{text}`: {fix}"))))
}

/// The first and the last word.
fn window(text: &str) -> Result<(WordAddress, WordAddress), String> {
    const FORM: &str = "give START+SIZE or START..END, as in 0x80000000+64KiB or 0x1000..0x3000";
    let number = |text: &str| values::number(text.trim()).map(u128::from).map_err(|_| FORM);
    let (start, end) = match (text.split_once('+'), text.split_once("..")) {
        (Some((start, size)), None) => {
            let Size(size) = size.parse::<Size>().map_err(|error| error.to_string())?;
            (number(start)?, number(start)? + u128::from(size))
        }
        (None, Some((start, end))) => (number(start)?, number(end)?),
        _ => return Err(FORM.into()),
    };
    if end <= start {
        return Err("the window is empty: give a size above 0, or an end above the start".into());
    }
    let last = u64::try_from(end - 1).map_err(|_| "the window ends beyond 64 bits: shorten it")?;
    let [first, last] = [start as u64, last].map(|byte| ByteAddress::new(byte).to_word());
    if (start | end) % u128::from(WordAddress::BYTES) != 0 {
        let size = u128::from(last.get() - first.get() + 1) * u128::from(WordAddress::BYTES);
        return Err(format!(
            "a window holds whole words of 4 bytes: use {}+{size}",
            first.to_bytes()
        ));
    }
    Ok((first, last))
}

fn cue(text: &str) -> Result<Cue, &'static str> {
    match values::number(text) {
        Ok(address) => Ok(Cue::Address(ByteAddress::new(address).to_word())),
        Err(_) if text == "pin" => Ok(Cue::Pin),
        Err(_) => Err("give an address, such as 0x80001000, or `pin`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_a_start_with_a_size_or_an_end() {
        let words = |text| window(text).map(|(first, last)| (first.get(), last.get()));
        for text in ["0x1000+8KiB", "4096+0x2000", "0x1000..0x3000"] {
            assert_eq!(words(text), Ok((0x400, 0xbff)));
        }
        assert_eq!(words("0xfffffffffffffffc+4"), Ok((u64::MAX / 4, u64::MAX / 4)));
        for (text, fix) in [
            ("0x1000", "START+SIZE"),
            ("1+2..3", "START+SIZE"),
            ("0x1000+0", "empty"),
            ("0x2000..0x1000", "empty"),
            ("0x1000+lots", "not a size"),
            ("0x1002+4", "use 0x1000+8"),
            ("0xfffffffffffffffc+8", "beyond 64 bits"),
        ] {
            assert!(words(text).unwrap_err().contains(fix), "{text}");
        }
    }
}

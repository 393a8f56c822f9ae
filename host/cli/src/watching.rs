//! The options that say what FRL_map watches, for `run`, `record` and `top`.

use anyhow::Result;
use hsc_analysis::{Plan, PlanError, Size};
use hsc_host::{ByteAddress, Cue, MapError, Scope, Sources, WordAddress};
use hsc_regmap::{Build, BuildError, Monitors, Profile};

use crate::counter_options::blame;
use crate::failure::{say, wrong_call};
use crate::values;

#[derive(clap::Args)]
#[group(id = "watching")]
pub struct Args {
    /// Count only at these addresses, with FRL_map: START+SIZE, or START..END without END
    #[arg(long, value_name = "START+SIZE", value_parser = window)]
    addresses: Option<(WordAddress, WordAddress)>,
    /// Count only these sources, joined by commas, with FRL_map
    #[arg(long, value_name = "IDS", value_delimiter = ',', value_parser = values::number)]
    sources: Vec<u64>,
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
    pub fn plan(&self, plan: Plan, profile: &Profile) -> Result<Plan> {
        let mut build = Build::new(*profile);
        build.monitors = Monitors::Map;
        if let Err(error @ BuildError::MapProfile { .. }) = build.check() {
            return Err(blame(error));
        }
        plan.with_map(self.scope(profile)?).map_err(|error| match error {
            PlanError::MapCannotAnchor => wrong_call("--window", error),
            _ => wrong_call("--granularity", error),
        })
    }

    /// Names the threads behind `--sources`, since a report shows those and not the ids.
    pub fn tell_threads(&self, threads: &[u64]) {
        for &source in self.sources.iter().filter(|_| !threads.is_empty()) {
            let thread = threads.get(source as usize);
            let whose = thread.map_or("no thread".into(), |thread| format!("thread {thread}"));
            say(format_args!(
                "note: --sources {source} is {whose}: ids count from 0 in the order of first appearance"
            ));
        }
    }

    fn scope(&self, profile: &Profile) -> Result<Scope> {
        let last = (1 << profile.id_bits) - 1;
        if let Some(source) = self.sources.iter().find(|&&source| source > last) {
            let cause = format!("profile {profile} has no source {source}: use 0 to {last}");
            return Err(wrong_call("--sources", cause));
        }
        let mut scope = Scope::default();
        (scope.window, scope.start, scope.stop) = (self.addresses, self.start_at, self.stop_at);
        if !self.sources.is_empty() {
            scope.sources = Sources::only(self.sources.iter().map(|&source| source as u8));
        }
        scope.pack(profile).map(|_| scope).map_err(|error| match error {
            MapError::Start(..) => wrong_call("--start-at", error),
            MapError::Stop(..) => wrong_call("--stop-at", error),
            _ => wrong_call("--addresses", error),
        })
    }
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

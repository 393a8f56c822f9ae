//! Short names for buses, such as `cpu` for `tb.dut.u_cpu.m_axi_*`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::member::Member;
use crate::waveform::clocks::own_name;
use crate::waveform::paths::words;

/// Words that a master's port has, and those of a target's.
const MASTERS: [&str; 7] = ["m", "master", "mst", "avm", "out", "o", "down"];
const TARGETS: [&str; 7] = ["s", "slave", "slv", "avs", "in", "i", "up"];

/// Other words that tell no bus from the next.
const PLAIN: [&str; 39] = [
    "tb",
    "top",
    "testbench",
    "bench",
    "dut",
    "uut",
    "u",
    "inst",
    "io",
    "auto",
    "bus",
    "if",
    "port",
    "mon",
    "monitor",
    "req",
    "axi",
    "axi4",
    "axil",
    "axi4lite",
    "axilite",
    "lite",
    "wb",
    "wbm",
    "wbs",
    "wishbone",
    "ahb",
    "ahbl",
    "apb",
    "apb3",
    "apb4",
    "avalon",
    "avl",
    "avmm",
    "amm",
    "mm",
    "tl",
    "tilelink",
    "obi",
];

/// A name with more letters is taken only for want of another.
const LONG_NAME: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Master,
    Target,
}

/// Whose port a place is, by the last word of its name that says so.
pub fn side(place: &str) -> Option<Side> {
    words(&own_name(place).to_ascii_lowercase()).rev().find_map(|word| {
        MASTERS
            .contains(&word)
            .then_some(Side::Master)
            .or(TARGETS.contains(&word).then_some(Side::Target))
    })
}

/// Names the members that are listed. Each takes the first of its choices that no other wants.
pub fn give(members: &mut [Member]) {
    let listed: Vec<_> = (0..members.len()).filter(|&number| members[number].is_listed()).collect();
    let choices: Vec<_> = listed.iter().map(|&number| choices(members, number)).collect();
    let (mut names, mut taken) = (vec![None; listed.len()], FxHashSet::default());
    for level in 0..choices.iter().map(Vec::len).max().unwrap_or(0) {
        let mut wanted = FxHashMap::<_, Vec<_>>::default();
        for (place, choices) in
            choices.iter().enumerate().filter(|(place, _)| names[*place].is_none())
        {
            wanted.entry(&choices[level.min(choices.len() - 1)]).or_default().push(place);
        }
        for (name, places) in wanted {
            if places.len() == 1 && taken.insert(name.clone()) {
                names[places[0]] = Some(name.clone());
            }
        }
    }
    for ((number, name), choices) in listed.into_iter().zip(names).zip(&choices) {
        let mut numbered = (0..).map(|count| format!("{}_{count}", choices[0]));
        members[number].name =
            name.or_else(|| numbered.find(|it| taken.insert(it.clone()))).unwrap_or_default();
    }
}

/// From the shortest on. They come from the outermost place that tells anything, but a master's is
/// better than one that does not say what it is, and that than a target's.
fn choices(members: &[Member], number: usize) -> Vec<String> {
    let views = [&number].into_iter().chain(&members[number].copies).map(|&view| &members[view]);
    let places = views.flat_map(|view| [&view.place].into_iter().chain(&view.aliases));
    let rank = |place: &&String| {
        let (side, name) = (side(place), parts(place).pop());
        let names_itself = side.is_none() && !telling(own_name(place)).is_empty();
        let is_long = name.as_ref().is_some_and(|name| name.len() > LONG_NAME);
        let side = if names_itself { Some(Side::Master) } else { side };
        (
            name.is_none(),
            is_long,
            side != Some(Side::Master),
            side.is_some(),
            place.matches('.').count(),
        )
    };
    let place = places.min_by_key(rank).unwrap_or(&members[number].place);
    let protocol =
        members[number].sampler().map_or("bus", |it| it.bus().protocol.row().family.name());
    let parts = parts(place);
    let mut choices: Vec<_> =
        (0..parts.len()).rev().take(2).map(|first| parts[first..].join("_")).collect();
    let port = words(own_name(place)).collect::<Vec<_>>().join("_");
    let own = if port.is_empty() { protocol } else { &port };
    choices.extend(parts.is_empty().then(|| protocol.to_owned()));
    let scope = place.rsplit_once('.').map_or(Vec::new(), |(scope, _)| self::parts(scope));
    choices.push(scope.last().map_or(own.to_owned(), |scope| format!("{scope}_{own}")));
    choices.extend((0..parts.len()).rev().skip(2).map(|first| parts[first..].join("_")));
    choices
}

/// What each name in a place tells, without those that tell nothing. The outermost scope is the
/// test bench, whatever it is called.
fn parts(place: &str) -> Vec<String> {
    let names = place.split('.').skip(usize::from(place.contains('.')));
    names.map(telling).filter(|part| !part.is_empty()).collect()
}

fn telling(name: &str) -> String {
    let is_plain = |word: &str| {
        PLAIN.iter().chain(&MASTERS).chain(&TARGETS).any(|it| it.eq_ignore_ascii_case(word))
    };
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    let all: Vec<_> = words(name).collect();
    let mut kept: Vec<_> = all.iter().copied().filter(|word| !is_plain(word)).collect();
    // A number says little without the word that it numbers, as in `auto_in_0_`.
    if kept.iter().all(is_number)
        && let Some(first @ 1..) = all.iter().position(is_number)
    {
        kept.insert(0, all[first - 1]);
    }
    kept.join("_")
}

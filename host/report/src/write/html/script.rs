//! The modules of `script/` as one, which a page can hold.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

/// Each comes after those that it imports. No two have a top-level name in common.
const MODULES: &[&str] = &[
    include_str!("script/dom.js"),
    include_str!("script/data.js"),
    include_str!("script/sums.js"),
    include_str!("script/words.js"),
    include_str!("script/clock.js"),
    include_str!("script/bands.js"),
    include_str!("script/view.js"),
    include_str!("script/picture.js"),
    include_str!("script/layout.js"),
    include_str!("script/map.js"),
    include_str!("script/charts.js"),
    include_str!("script/readout.js"),
    include_str!("script/figure.js"),
    include_str!("script/input.js"),
    include_str!("script/rows.js"),
    include_str!("script/table.js"),
    include_str!("script/main.js"),
];

/// Without the imports, which the one scope has no need of.
pub(super) fn text() -> String {
    let mut is_import = false;
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| {
        let is_dropped = is_import || line.starts_with("import ");
        is_import = is_dropped && !line.ends_with(';');
        !is_dropped
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// What lets a browser run this script and no other.
pub(super) fn permission(script: &str) -> String {
    format!("; script-src 'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(script)))
}

//! The driver for firmware: the map's macros, and the code that uses them.

use hsc_regmap::reg::init;
use hsc_regmap::{Profile, RecordFormat, map, printout};

use super::c_header::{self, define};

pub(super) fn lines(base: u64) -> Vec<String> {
    let case = |format: &RecordFormat| {
        let (code, words) = (format.code, format.words);
        let names = format!("HSC_GET_(geometry, GEOMETRY_RECORD_FORMAT) == {code}");
        match Profile::ALL.iter().any(|profile| profile.record == *format) {
            // An older monitor gives only the size of its profile's own format.
            true => format!("HSC_GET_(geometry, GEOMETRY_RECORD_WORDS) == {words}"),
            false => names,
        }
    };
    let cases = RecordFormat::ALL
        .iter()
        .map(|it| format!("{} ? {}u : \\\n    ", case(it), it.words.ilog2()));
    let mut lines = vec![
        "/* A driver for an HSC memory monitor, from `hsc regs --format c-driver`. It is freestanding\n \
         * C99 and keeps no state. `hsc unpack` reads what it prints. Its calls are at the end. */"
            .to_owned(),
    ];
    lines.extend(c_header::lines(base));
    lines.extend([
        format!("\n#define HSC_PRINTOUT_MARK {:?}", printout::MARK),
        define("PRINTOUT_RECORD", printout::RECORD),
        define("PRINTOUT_BASE", printout::BASE),
        define("PRINTOUT_PAUSE", printout::PAUSE),
        define("MOST_RANGE_LOG2", map::MOST_RANGE_LOG2),
        define("MOST_DYN_RANGE_LOG2", init::MAXRANGE.width + 2),
        "/* Zero for a format that is newer than this file. */".to_owned(),
        format!(
            "#define HSC_RECORD_WORDS_LOG2(geometry) ( \\\n    {}0u)\n",
            String::from_iter(cases)
        ),
        include_str!("driver.h").trim_end().to_owned(),
    ]);
    lines
}

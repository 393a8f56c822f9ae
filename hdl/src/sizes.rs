//! From a profile, which is a value, to the generic widths that it stands for.

/// Evaluates `$body` with `I`, `A`, `N` and `R` (the bits of a record) as constants for `$profile`.
macro_rules! sized {
    ($profile:expr, $body:expr) => {
        match $profile {
            hsc_regmap::Profile::CLASSIC => $crate::sizes::sized!(@ CLASSIC, $body),
            hsc_regmap::Profile::SOC => $crate::sizes::sized!(@ SOC, $body),
            hsc_regmap::Profile::WIDE => $crate::sizes::sized!(@ WIDE, $body),
            other => panic!("profile {other} was changed: only the table's rows can be built"),
        }
    };
    (@ $row:ident, $body:expr) => {{
        const I: usize = hsc_regmap::Profile::$row.id_bits as usize;
        const A: usize = hsc_regmap::Profile::$row.address_bits as usize;
        #[allow(dead_code)]
        const N: usize = hsc_regmap::Profile::$row.entries;
        #[allow(dead_code)]
        const R: usize = hsc_regmap::Profile::$row.record.words * 32;
        $body
    }};
}
pub(crate) use sized;

/// The profile whose widths FRL_stat has when it is alone: in `classic`, those of `soc`.
pub fn static_widths(profile: hsc_regmap::Profile) -> hsc_regmap::Profile {
    if profile.static_address_bits > profile.address_bits {
        hsc_regmap::Profile::SOC
    } else {
        profile
    }
}

/// The profile whose widths a monitor's events have.
pub fn widths(build: &hsc_regmap::Build) -> hsc_regmap::Profile {
    if build.monitors.has_dynamic() { build.profile } else { static_widths(build.profile) }
}

//! The results, as rows of a Markdown table.

use std::fmt::Display;

pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

pub fn start() {
    println!("| What | Figure | Target | Detail |\n|---|---|---|---|");
}

pub fn row(what: impl Display, figure: f64, unit: &str, target: Target, detail: impl Display) {
    let missed = |is_met| if is_met { "" } else { " (missed)" };
    let target = match target {
        Target::AtLeast(least) => format!("at least {least}{}", missed(figure >= least)),
        Target::AtMost(most) => format!("at most {most}{}", missed(figure <= most)),
        Target::None => String::new(),
    };
    let places = match figure {
        ..10.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    println!("| {what} | {figure:.places$} {unit} | {target} | {detail} |");
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

//! A logarithmic colour scale that fits itself to the counts.

use maud::{Markup, html};

use super::text::grouped;

/// The classes `h0` to `h7` of the style sheet.
const SHADES: usize = 8;

pub struct Scale {
    /// The least count of each step, rising. A narrow spread has fewer steps than shades.
    floors: Vec<u64>,
    most: u64,
}

impl Scale {
    pub fn fitting(counts: impl Iterator<Item = u64> + Clone) -> Self {
        let least = counts.clone().min().unwrap_or(1).max(1);
        let most = counts.max().unwrap_or(1).max(least);
        let ratio = most as f64 / least as f64;
        let floor = |step| (least as f64 * ratio.powf(step as f64 / SHADES as f64)).ceil() as u64;
        let mut floors: Vec<u64> = (0..SHADES).map(|step| floor(step).clamp(least, most)).collect();
        floors.dedup();
        Self { floors, most }
    }

    pub fn class(&self, count: u64) -> String {
        let step = self.floors.partition_point(|&floor| floor <= count).saturating_sub(1);
        let shade = (step * (SHADES - 1)).checked_div(self.floors.len() - 1);
        format!("h{}", shade.unwrap_or(SHADES / 2))
    }

    pub fn legend(&self, what: &str) -> Markup {
        let ceilings = self.floors[1..].iter().map(|next| next - 1).chain([self.most]);
        html! {
            p.legend {
                span { (what) ", log scale:" }
                @for (&floor, ceiling) in self.floors.iter().zip(ceilings) {
                    span {
                        i class=(self.class(floor)) {}
                        (grouped(floor)) @if ceiling > floor { "–" (grouped(ceiling)) }
                    }
                }
            }
        }
    }
}

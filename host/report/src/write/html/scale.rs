//! A logarithmic colour scale that fits itself to the counts.

use std::io::{self, Write};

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

    pub fn shade(&self, count: u64) -> usize {
        let step = self.floors.partition_point(|&floor| floor <= count).saturating_sub(1);
        match self.floors.len() {
            1 => SHADES / 2,
            steps => step * (SHADES - 1) / (steps - 1),
        }
    }

    pub fn write_legend(&self, what: &str, out: &mut impl Write) -> io::Result<()> {
        write!(out, "<p class=legend><span>{what}, log scale:</span>")?;
        for (step, &floor) in self.floors.iter().enumerate() {
            let ceiling = self.floors.get(step + 1).map_or(self.most, |next| next - 1);
            write!(out, "<span><i class=h{}></i>{}", self.shade(floor), grouped(floor))?;
            if ceiling > floor {
                write!(out, "–{}", grouped(ceiling))?;
            }
            write!(out, "</span>")?;
        }
        writeln!(out, "</p>")
    }
}

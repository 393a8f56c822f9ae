//! The logical torus that a job asks for.

use std::fmt;
use std::str::FromStr;

use super::MAX_RANKS;
use super::value::{ValueError, joined, lengths};

/// Logical coordinates, with 0 on the axes that the shape lacks.
pub(super) type Point = [u32; 3];

/// A torus of nodes in one, two or three dimensions. It parses from `12`, `4x3` or `2x3x2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// With 1 on the axes that it lacks.
    pub(super) padded: [u32; 3],
    pub(super) dimension: usize,
}

impl Shape {
    /// The shape with one to three lengths.
    pub fn new(lengths: &[u32]) -> Result<Self, ValueError> {
        let nodes = lengths.iter().try_fold(1u32, |nodes, &length| nodes.checked_mul(length));
        if !(1..=3).contains(&lengths.len()) || !matches!(nodes, Some(1..=MAX_RANKS)) {
            return Err(Self::refusal(&joined(lengths.iter().take(8), "x")));
        }
        let mut padded = [1; 3];
        padded[..lengths.len()].copy_from_slice(lengths);
        Ok(Self { padded, dimension: lengths.len() })
    }

    fn refusal(given: &str) -> ValueError {
        let wanted = format!("a shape: give 1 to {MAX_RANKS} nodes, as 12, 4x3 or 2x3x2");
        ValueError::new(given, wanted)
    }

    /// One length for each dimension.
    pub fn lengths(&self) -> &[u32] {
        &self.padded[..self.dimension]
    }

    pub(super) fn nodes(&self) -> usize {
        self.padded.iter().product::<u32>() as usize
    }

    pub(super) fn contains(&self, point: Point) -> bool {
        point.iter().zip(self.padded).all(|(&coordinate, length)| coordinate < length)
    }

    /// A point's place in the default order of ranks, in which X runs fastest.
    pub(super) fn index(&self, [x, y, z]: Point) -> u32 {
        x + self.padded[0] * (y + self.padded[1] * z)
    }

    /// Every point, by rising [`index`](Self::index).
    pub(super) fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let [width, depth, height] = self.padded;
        (0..width * depth * height)
            .map(move |at| [at % width, at / width % depth, at / width / depth])
    }

    /// Every pair of neighbours once, those across the wrap-around included.
    pub(super) fn neighbours(&self) -> impl Iterator<Item = [Point; 2]> + use<> {
        let lengths = self.padded;
        self.points().flat_map(move |point| {
            // On an axis of two, the wrap-around is the same pair again.
            let has_next =
                move |&axis: &usize| lengths[axis] > 2 || point[axis] + 1 < lengths[axis];
            (0..3).filter(has_next).map(move |axis| {
                let mut next = point;
                next[axis] = (point[axis] + 1) % lengths[axis];
                [point, next]
            })
        })
    }
}

impl FromStr for Shape {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        Self::new(&lengths(text).ok_or_else(|| Self::refusal(text))?)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&joined(self.lengths(), "x"))
    }
}

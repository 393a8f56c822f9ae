//! Shares a box's axes out among the logical axes.
//!
//! If each logical axis lies on a cycle in a grid of its own, all neighbours are one hop apart.
//! The reverse holds too, because the only squares in a mesh are those of two different factors:
//! where no plan closes every axis, no one-hop fold exists.

use std::array;

use super::block::Region;
use super::cycle::{self, Obstacle};
use super::grid::{Factor, Fit, Grid, Vertex};
use crate::network::Network;
use crate::node::Node;
use crate::shape::Shape;

/// What trying a plan costs besides its cycles, in the steps of their search.
const PLAN_WORK: usize = 20;

/// A faulty link's ends, or a faulty node twice, counted from the region's origin.
type Fault = [Node; 2];

/// A grid for each logical axis.
pub(super) struct Plan {
    shape: Shape,
    region: Region,
    grids: [Grid; 3],
    fits: [Fit; 3],
}

impl Plan {
    /// Every plan in which each grid is large enough.
    pub fn all(shape: Shape, region: Region) -> impl Iterator<Item = Self> {
        let factors = Factor::all_of(&region);
        let mut grids = <[Grid; 3]>::default();
        (0..3usize.pow(factors.len() as u32)).filter_map(move |mut choice| {
            grids.iter_mut().for_each(|grid| grid.0.clear());
            for &factor in &factors {
                grids[choice % 3].0.push(factor);
                choice /= 3;
            }
            let fit = |axis: usize| grids[axis].fit(shape.padded[axis] as usize);
            let fits = [fit(0)?, fit(1)?, fit(2)?];
            Some(Self { shape, region, grids: grids.clone(), fits })
        })
    }

    /// The hops beyond one, summed over all pairs of neighbours.
    pub fn excess(&self) -> usize {
        let of_axis = |(fit, length): (Fit, u32)| {
            let rings = self.shape.nodes() / length as usize;
            match fit {
                Fit::Closed => 0,
                Fit::Gapped => rings,
                Fit::Interleaved => rings * (length as usize - 2),
            }
        };
        self.fits.into_iter().zip(self.shape.padded).map(of_axis).sum()
    }

    /// How far it is from Fujitsu's pairing: X on (x, a), Y on (y, b) and Z on (z, c).
    pub fn oddity(&self) -> usize {
        let strangers = |(logical, grid): (usize, &Grid)| {
            grid.0.iter().filter(|factor| factor.axis as usize % 3 != logical).count()
        };
        self.grids.iter().enumerate().map(strangers).sum()
    }

    /// The nodes in the order of the shape's points, if a way round all faults is found.
    pub fn lay(&self, network: &Network, work: &mut usize) -> Option<Vec<Node>> {
        let nodes = network.faulty_nodes.iter().map(|&node| [node; 2]);
        let faults = nodes.chain(network.faulty_links.iter().map(|link| link.0));
        let local =
            |[one, other]: Fault| Some([self.region.local(one)?, self.region.local(other)?]);
        let faults: Vec<Fault> = faults.filter_map(local).collect();
        cycle::spend(work, PLAN_WORK + faults.len())?;
        let lines = (0..3).find_map(|first| self.lines(first, faults.clone(), work))?;
        let node = |point: [u32; 3]| {
            let add = |node, axis: usize| {
                self.grids[axis].add_to(node, lines[axis][point[axis] as usize])
            };
            self.region.absolute((0..3).fold(Node([0; 6]), add))
        };
        Some(self.shape.points().map(node).collect())
    }

    /// A fault is missed as soon as one axis misses its shadow, so each axis in turn takes on as
    /// many as it can.
    fn lines(
        &self,
        first: usize,
        mut faults: Vec<Fault>,
        work: &mut usize,
    ) -> Option<[Vec<Vertex>; 3]> {
        let mut lines = array::from_fn(|_| Vec::new());
        for turn in 0..3 {
            let axis = (first + turn) % 3;
            let grid = &self.grids[axis];
            let shadow =
                |&[one, other]: &Fault| Obstacle::new(grid.project(one), grid.project(other));
            let shadows: Vec<Obstacle> = faults.iter().map(shadow).collect();
            lines[axis] = match self.line(axis, &shadows, work) {
                Some(line) => line,
                None if turn == 2 => return None,
                None => self.line_round_some(axis, &shadows, work)?,
            };
            faults.retain(|fault| shadow(fault).is_on(&lines[axis]));
        }
        Some(lines)
    }

    fn line_round_some(
        &self,
        axis: usize,
        shadows: &[Obstacle],
        work: &mut usize,
    ) -> Option<Vec<Vertex>> {
        let mut avoided = Vec::new();
        let mut line = self.line(axis, &avoided, work)?;
        for &shadow in shadows {
            avoided.push(shadow);
            if shadow.is_on(&line) {
                match self.line(axis, &avoided, work) {
                    Some(better) => line = better,
                    None => avoided.truncate(avoided.len() - 1),
                }
            }
        }
        Some(line)
    }

    fn line(&self, axis: usize, obstacles: &[Obstacle], work: &mut usize) -> Option<Vec<Vertex>> {
        let (grid, length) = (&self.grids[axis], self.shape.padded[axis] as usize);
        let mut line = match self.fits[axis] {
            Fit::Closed => cycle::find(grid, length, obstacles, work)?,
            Fit::Gapped => cycle::find(grid, length + 1, obstacles, work)?,
            Fit::Interleaved => {
                let places = (0..length).step_by(2).chain((1..length).step_by(2).rev());
                places.map(|place| grid.snake(place)).collect()
            }
        };
        line.truncate(length);
        obstacles.iter().all(|obstacle| !obstacle.is_on(&line)).then_some(line)
    }
}

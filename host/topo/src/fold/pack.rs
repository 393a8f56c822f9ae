//! Lays out a shape whose lengths suit no sharing of the axes.

use std::array;

use super::block::Region;
use crate::layout::Layout;
use crate::network::Network;
use crate::node::{GROUP, Node};
use crate::place::{Placement, Search};
use crate::shape::{Point, Shape};
use crate::traffic::Traffic;

/// Squeezes the shape into a compact box, and lets the placement search improve on that for a halo
/// exchange. The nodes come in the order of the shape's points.
pub(super) fn pack(shape: Shape, region: Region, network: &Network) -> Vec<Node> {
    let has_room = |part: &Region| part.working_nodes(network) >= shape.nodes();
    let part = region.parts(shape.nodes()).into_iter().find(has_room).unwrap_or(region);
    let working = part.nodes().filter(|node| !network.faulty_nodes.contains(node));
    let mut nodes: Vec<Node> = working.take(shape.nodes()).collect();
    let mut points: Vec<Point> = shape.points().collect();

    // Laid flat as 0, n-1, 1, n-2 and so on, a ring has no long way back.
    let flat = |point: &Point| {
        array::from_fn(|axis| (2 * point[axis]).min(2 * (shape.padded[axis] - point[axis]) - 1))
    };
    let in_space = |node: &Node| {
        let Node(local) = part.local(*node).unwrap_or(*node);
        array::from_fn(|axis| u32::from(local[axis] * GROUP[axis] + local[axis + 3]))
    };
    let axes = [
        by_length(shape.padded),
        by_length(array::from_fn(|axis| (part.size.0[axis] * GROUP[axis]).into())),
    ];
    bisect((&mut points, &flat), (&mut nodes, &in_space), axes);
    let mut pairs: Vec<_> = points.into_iter().map(|point| shape.index(point)).zip(nodes).collect();
    pairs.sort_unstable();

    let plain = Layout::in_order(shape, pairs.into_iter().map(|(_, node)| node));
    let plain = Layout { network: Some(network.clone()), ..plain };
    let placement = Placement::search(&plain, &Traffic::stencil(shape, 1), Search::default());
    let layout = placement.map_or(plain, |placement| placement.layout);
    layout.ranks().map(|(_, site)| site.node).collect()
}

/// Things, and where each is in three dimensions.
type Cloud<'a, T> = (&'a mut [T], &'a dyn Fn(&T) -> Point);

/// Orders two clouds alike, by halving both again and again across the points' longest side.
/// `axes` pairs their axes.
fn bisect((points, flat): Cloud<Point>, (nodes, in_space): Cloud<Node>, axes: [[usize; 3]; 2]) {
    if points.len() < 2 {
        return;
    }
    let extent = |&pair: &usize| {
        let values = points.iter().map(|point| flat(point)[axes[0][pair]]);
        values.clone().max().unwrap_or(0) - values.min().unwrap_or(0)
    };
    let pair = (0..3).max_by_key(extent).unwrap_or(0);
    let key = |place: Point, axes: [usize; 3]| [0, 1, 2].map(|turn| place[axes[(pair + turn) % 3]]);
    let half = points.len() / 2;
    points.select_nth_unstable_by_key(half, |point| key(flat(point), axes[0]));
    nodes.select_nth_unstable_by_key(half, |node| key(in_space(node), axes[1]));
    let (points, nodes) = (points.split_at_mut(half), nodes.split_at_mut(half));
    bisect((points.0, flat), (nodes.0, in_space), axes);
    bisect((points.1, flat), (nodes.1, in_space), axes);
}

fn by_length(lengths: [u32; 3]) -> [usize; 3] {
    let mut axes = [0, 1, 2];
    axes.sort_by_key(|&axis| lengths[axis]);
    axes
}

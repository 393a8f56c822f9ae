//! Six dimensions on paper: the job seen along each axis, and its hottest groups from inside.

use std::collections::BTreeMap;

use super::lattice::{Lattice, Mark, Place};
use super::load::Residents;
use crate::load::{LinkLoad, Load};
use crate::node::{Axis, Hop, Node};
use crate::span::Span;
use crate::value::joined;

/// The most columns or rows of a view. Beyond that, groups share a box.
const MOST_BOXES: u32 = 32;
const MOST_GROUPS: usize = 6;
/// The width that a view may take.
const VIEW_PIXELS: u32 = 460;
/// The A and C links of a group make a ring of four in this order.
const COLUMNS: [[u16; 2]; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];

impl Load<'_> {
    /// The groups as seen along Z, Y and X, but for views that would show nothing new.
    pub(super) fn views(&self) -> Vec<Lattice> {
        let ends = self.links.iter().map(|link| link.hop.to);
        let mut groups: Vec<Node> =
            (self.layout.sites.iter().map(|site| site.node)).chain(ends).collect();
        groups.sort_unstable();
        groups.dedup_by_key(|node| node.group());
        let machine = Some(self.network.machine());
        let spans = Axis::BETWEEN_GROUPS
            .map(|axis| (axis, Span::of(groups.iter().copied(), axis, machine)));
        let long: Vec<_> = spans.into_iter().filter(|(_, span)| span.length > 1).collect();
        let planes = match long[..] {
            [] => vec![],
            [only] => vec![[only, spans[(only.0 as usize + 1) % 3]]],
            [first, second] => vec![[first, second]],
            _ => vec![[spans[0], spans[1]], [spans[0], spans[2]], [spans[1], spans[2]]],
        };
        let longest = spans.iter().map(|(_, span)| span.length).fold(1, u32::max);
        let merged = longest.div_ceil(MOST_BOXES);
        let pitch = (VIEW_PIXELS / longest.div_ceil(merged)).clamp(18, 56) as i32;
        planes.into_iter().map(|plane| self.view(plane, &groups, merged, pitch)).collect()
    }

    fn view(&self, plane: [(Axis, Span); 2], groups: &[Node], merged: u32, pitch: i32) -> Lattice {
        let place = |node: Node| plane.map(|(axis, span)| span.offset(node.on(axis)) / merged);
        let names = plane.map(|(_, span)| {
            let offsets = (0..span.length).step_by(merged as usize);
            offsets.map(|offset| span.coordinate(offset).to_string()).collect()
        });
        let marks = self.marks(|hop| {
            let Hop { from, port, .. } = hop;
            let mark = match plane.iter().position(|&(axis, _)| axis == port.axis) {
                Some(index) => Mark::Arrow { along_row: index == 0, back: port.down },
                None if Axis::BETWEEN_GROUPS.contains(&port.axis) => return None,
                None => Mark::Box,
            };
            Some((place(from), mark))
        });
        let mut caption = format!("{} across, {} down", plane[0].0.name(), plane[1].0.name());
        if merged > 1 {
            caption += &format!(", {merged} by {merged} groups a box");
        }
        let boxes = groups.iter().map(|&group| (place(group), String::new())).collect();
        let side = pitch / 4 * 2;
        Lattice { caption, names, box_size: [side; 2], gap: pitch - side, boxes, marks }
    }

    /// The groups with the hottest A, B or C links.
    pub(super) fn insides(&self, residents: &Residents) -> Vec<Lattice> {
        let mut hottest = Vec::new();
        for link in self.links.iter().filter(|link| is_inside(link.hop)) {
            if hottest.len() < MOST_GROUPS && !hottest.contains(&link.hop.from.group()) {
                hottest.push(link.hop.from.group());
            }
        }
        hottest.into_iter().map(|group| self.inside(group, residents)).collect()
    }

    fn inside(&self, group: [u16; 3], residents: &Residents) -> Lattice {
        let place = |node: Node| {
            let column = COLUMNS.iter().position(|&it| it == [node.on(Axis::A), node.on(Axis::C)]);
            [column.unwrap_or(0) as u32, node.on(Axis::B).into()]
        };
        let marks = self.marks(|hop| {
            let along_row = hop.port.axis != Axis::B;
            let is_next = place(hop.to)[0] == (place(hop.from)[0] + 1) % COLUMNS.len() as u32;
            let back = if along_row { !is_next } else { hop.port.down };
            let mark = (place(hop.from), Mark::Arrow { along_row, back });
            (is_inside(hop) && hop.from.group() == group).then_some(mark)
        });
        let label = |node| match self.network.faulty_nodes.contains(&node) {
            true => "faulty".to_owned(),
            false => residents.on(node, 1).unwrap_or_default(),
        };
        let boxes: BTreeMap<_, _> =
            Node::all_in(group).map(|node| (place(node), label(node))).into();
        let widest = boxes.values().map(|label| label.chars().count()).fold(5, usize::max);
        let columns = COLUMNS.map(|[a, c]| format!("a{a} c{c}")).into();
        Lattice {
            caption: format!("group {}", joined(group, ",")),
            names: [columns, (0..3).map(|b| format!("b{b}")).collect()],
            box_size: [(7 * widest as i32 + 8) / 2 * 2, 26],
            gap: 24,
            boxes,
            marks,
        }
    }

    /// Links come hottest first, so the first at a mark is the one to show.
    fn marks(
        &self,
        mark_of: impl Fn(Hop) -> Option<(Place, Mark)>,
    ) -> BTreeMap<(Place, Mark), (u64, String)> {
        let mut marks = BTreeMap::new();
        for &LinkLoad { hop, load } in &self.links {
            if let Some(mark) = mark_of(hop) {
                marks.entry(mark).or_insert_with(|| (load, format!("{} to {}", hop.from, hop.to)));
            }
        }
        marks
    }
}

fn is_inside(hop: Hop) -> bool {
    !Axis::BETWEEN_GROUPS.contains(&hop.port.axis)
}

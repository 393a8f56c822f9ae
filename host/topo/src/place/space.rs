//! The distances between a job's nodes.

use rustc_hash::FxHashMap;

use crate::layout::{Layout, Site};
use crate::machine::Machine;
use crate::node::{Axis, Node, Port};

/// The nearest sites that a search tries: a node itself and all that its ten ports reach.
const NEAR: usize = 11;
/// Up to so many sites, the nearest are sought among all, which suits scattered nodes too.
const FEW_SITES: usize = 2048;

/// An index into the layout's sites.
pub(super) type SiteId = u32;

/// Points in a space whose axes may be rings, padded to the width of a vector register.
pub(super) struct Space {
    points: Vec<[i16; 8]>,
    /// An open axis is a ring too long to go round.
    periods: [i16; 8],
    /// For each site, the nearest, starting with itself.
    pub near: Vec<Vec<SiteId>>,
}

impl Space {
    /// The sites by their hops. Faults are left to the final check, since detours are rare.
    pub fn of(layout: &Layout, machine: &Machine) -> Self {
        let period =
            |axis| if machine.is_ring(axis) { machine.length(axis) as i16 } else { i16::MAX };
        let point = |node: Node| padded(node.0.map(|coordinate| coordinate as i16));
        let mut space = Self {
            points: layout.sites.iter().map(|site| point(site.node)).collect(),
            periods: padded(Axis::ALL.map(period)),
            near: Vec::new(),
        };
        let is_small = layout.sites.len() <= FEW_SITES;
        let mut in_group = FxHashMap::<[u16; 3], Vec<SiteId>>::default();
        for (id, site) in (0..).zip(&layout.sites) {
            in_group.entry(site.node.group()).or_default().push(id);
        }
        let around = |node: Node| -> Vec<SiteId> {
            if is_small {
                return (0..layout.sites.len() as SiteId).collect();
            }
            let ports =
                Axis::BETWEEN_GROUPS.map(|axis| [false, true].map(|down| Port { axis, down }));
            let beyond = ports.as_flattened().iter().map(|&port| machine.beyond(node, port));
            let mut groups: Vec<_> = beyond.chain([node]).map(Node::group).collect();
            groups.sort_unstable();
            groups.dedup();
            groups.iter().filter_map(|group| in_group.get(group)).flatten().copied().collect()
        };
        let nearest = |(id, site): (SiteId, &Site)| {
            let mut others = around(site.node);
            others.sort_by_cached_key(|&other| space.distance(id, other));
            others[..others.len().min(NEAR)].to_vec()
        };
        space.near = (0..).zip(&layout.sites).map(nearest).collect();
        space
    }

    /// The sites by their steps in the job's logical torus, if its lengths fit.
    pub fn logical(layout: &Layout) -> Option<Self> {
        let lengths = layout.shape.padded;
        if lengths.iter().any(|&length| length > i16::MAX as u32 / 2) {
            return None;
        }
        let narrow = |numbers: [u32; 3]| padded(numbers.map(|number| number as i16));
        let points = layout.sites.iter().map(|site| narrow(site.logical)).collect();
        let id_of: FxHashMap<_, SiteId> =
            layout.sites.iter().map(|site| site.logical).zip(0..).collect();
        let mut near: Vec<_> = (0..layout.sites.len() as SiteId).map(|id| vec![id]).collect();
        for pair in layout.shape.neighbours() {
            if let [Some(&one), Some(&other)] = pair.map(|point| id_of.get(&point)) {
                near[one as usize].push(other);
                near[other as usize].push(one);
            }
        }
        Some(Self { points, periods: narrow(lengths), near })
    }

    #[inline]
    pub fn distance(&self, one: SiteId, other: SiteId) -> i64 {
        let (one, other) = (&self.points[one as usize], &self.points[other as usize]);
        // Nothing overflows, and saying so keeps the loop a few vector instructions in any build.
        let mut sum = 0i16;
        for axis in 0..8 {
            let direct = one[axis].wrapping_sub(other[axis]).wrapping_abs();
            sum = sum.wrapping_add(direct.min(self.periods[axis].wrapping_sub(direct)));
        }
        sum.into()
    }
}

fn padded<const N: usize>(numbers: [i16; N]) -> [i16; 8] {
    std::array::from_fn(|axis| numbers.get(axis).copied().unwrap_or(0))
}

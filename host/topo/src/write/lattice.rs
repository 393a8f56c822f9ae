//! Draws boxes in rows and columns, with an arrow for each link that leaves one.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use hsc_report::internal::{Scale, grouped};
use maud::{Markup, html};

/// Room for the names of rows and columns.
const LEFT: i32 = 44;
const TOP: i32 = 18;
/// With more marks than this, none has a tooltip, which keeps the page small.
const MOST_TOOLTIPS: usize = 700;

/// A column and a row.
pub(super) type Place = [u32; 2];

/// What is coloured at a place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Box,
    /// Towards the next or the previous column or row.
    Arrow {
        along_row: bool,
        back: bool,
    },
}

pub(super) struct Lattice {
    pub caption: String,
    /// The names of the columns and of the rows.
    pub names: [Vec<String>; 2],
    /// The width and height of a box, and the length of an arrow.
    pub box_size: [i32; 2],
    pub gap: i32,
    /// The boxes to draw, each with its label.
    pub boxes: BTreeMap<Place, String>,
    /// The hottest link of each mark: its load, and what it is.
    pub marks: BTreeMap<(Place, Mark), (u64, String)>,
}

impl Lattice {
    pub fn loads(&self) -> impl Iterator<Item = u64> + Clone {
        self.marks.values().map(|&(load, _)| load)
    }

    pub fn figure(&self, scale: &Scale) -> Markup {
        let [width, height] = self.corner([self.names[0].len() as u32, self.names[1].len() as u32]);
        let view = format!("0 0 {width} {height}");
        let ground: String =
            self.boxes.keys().map(|&place| self.outline(place, Mark::Box)).collect();
        html! {
            figure {
                figcaption { (self.caption) }
                svg role="img" viewBox=(view) style={ "width:" (width) "px" } {
                    (self.axis_names())
                    path.node d=(ground) {}
                    (self.coloured_marks(scale))
                    @for (&place, label) in self.boxes.iter().filter(|it| !it.1.is_empty()) {
                        @let [x, y] = self.centre(place);
                        text.name.middle x=(x) y=(y + 4) { (label) }
                    }
                }
            }
        }
    }

    fn coloured_marks(&self, scale: &Scale) -> Markup {
        let marks = self.marks.iter().map(|(&(place, mark), (load, link))| {
            (scale.class(*load), self.outline(place, mark), link, *load)
        });
        if self.marks.len() <= MOST_TOOLTIPS {
            return html! {
                @for (class, outline, link, load) in marks {
                    path class=(class) d=(outline) { title { (link) ": " (grouped(load)) } }
                }
            };
        }
        let mut by_class = BTreeMap::<String, String>::new();
        marks.for_each(|(class, outline, ..)| *by_class.entry(class).or_default() += &outline);
        html! { @for (class, outlines) in by_class { path class=(class) d=(outlines) {} } }
    }

    fn axis_names(&self) -> Markup {
        let every = |axis: usize, room: u32| {
            room.div_ceil((self.box_size[axis] + self.gap) as u32) as usize
        };
        let widest = self.names[0].iter().map(String::len).max().unwrap_or(0) as u32;
        html! {
            @for (column, name) in (0..).zip(&self.names[0]).step_by(every(0, 7 * widest + 6)) {
                text.middle x=(self.centre([column, 0])[0]) y=(TOP - 5) { (name) }
            }
            @for (row, name) in (0..).zip(&self.names[1]).step_by(every(1, 14)) {
                text.end x=(LEFT - 4) y=(self.centre([0, row])[1] + 4) { (name) }
            }
        }
    }

    /// The first gap is for the arrows that wrap around.
    fn corner(&self, place: Place) -> [i32; 2] {
        let along = |axis: usize| self.gap + place[axis] as i32 * (self.box_size[axis] + self.gap);
        [LEFT + along(0), TOP + along(1)]
    }

    fn centre(&self, place: Place) -> [i32; 2] {
        let [x, y] = self.corner(place);
        [x + self.box_size[0] / 2, y + self.box_size[1] / 2]
    }

    /// As the data of a path.
    fn outline(&self, place: Place, mark: Mark) -> String {
        let [width, height] = self.box_size;
        let Mark::Arrow { along_row, back } = mark else {
            let [x, y] = self.corner(place);
            return format!("M{x} {y}h{width}v{height}h-{width}z");
        };
        // Each direction keeps to its own side of the gap. Points are (forward, sideways).
        let start = if along_row { width } else { height } / 2 + 1;
        let (tip, lane) = (start + self.gap - 2, (width.min(height) / 2 - 1).min(10));
        let neck = tip - lane.min(self.gap / 2);
        let points =
            [(start, 1), (neck, 1), (tip, 1 + lane / 2), (neck, 1 + lane), (start, 1 + lane)];
        let ([x, y], sign) = (self.centre(place), if back { -1 } else { 1 });
        let mut outline = String::from("M");
        for (forward, sideways) in points {
            let (right, down) = if along_row { (forward, sideways) } else { (-sideways, forward) };
            // Writing to a string cannot fail.
            let _ = write!(outline, "{} {} ", x + sign * right, y + sign * down);
        }
        outline + "z"
    }
}

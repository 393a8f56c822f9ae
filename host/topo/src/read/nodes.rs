//! A list of nodes.

use std::io::Read;

use rustc_hash::FxHashMap;

use super::hosts::{check_room, check_whole, hostname};
use super::source::{Limits, Source};
use super::{ReadError, ReadFault, uncommented};
use crate::layout::{Layout, LayoutError};
use crate::node::{Axis, Node};
use crate::shape::Shape;
use crate::value::words;

impl Layout {
    /// Reads one `x,y,z,a,b,c` a line, and lays the shape [on those nodes](Self::on_nodes). A line
    /// may end in `hostname=NAME`. Messages call the file `name`.
    pub fn read_nodes(shape: Shape, name: &str, input: impl Read) -> Result<Self, ReadError> {
        let mut listed = FxHashMap::<Node, (u64, Option<String>)>::default();
        let (mut surplus, mut names, mut previous) = (0, 0, String::new());
        Source::open(name, input, Limits::LIST)?.for_each_line(|whole| {
            let line = uncommented(whole.text);
            let (line, host) = line.split_once("hostname=").unwrap_or((line, ""));
            let is_header = words(line).map(str::to_ascii_lowercase).eq(Axis::ALL.map(Axis::name));
            if is_header || words(line).next().is_none() {
                return Ok(());
            }
            let (node, host) = (line.parse()?, hostname(host)?);
            if let Some(host) = &host {
                check_room(names)?;
                check_whole(whole, host, &mut previous)?;
                names += 1;
            }
            match listed.get(&node) {
                Some(&(first, _)) => return Err(ReadFault::NodeTwice(node, first)),
                None if listed.len() == shape.nodes() => surplus += 1,
                None => drop(listed.insert(node, (whole.number, host))),
            }
            Ok(())
        })?;
        let layout = match surplus {
            0 => Self::on_nodes(shape, listed.keys().copied().collect()),
            _ => Err(LayoutError::NodeCount(shape, listed.len() + surplus)),
        };
        let mut layout = layout.map_err(|cause| ReadError::new(name, None, cause))?;
        for site in &mut layout.sites {
            site.hostname = listed.remove(&site.node).and_then(|(_, hostname)| hostname);
        }
        Ok(layout)
    }
}

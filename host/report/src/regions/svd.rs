//! CMSIS-SVD: its peripherals, and the memories that LiteX adds as a vendor's extension.

use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

use super::Entry;
use super::table::{lines, number};
use crate::ConfigFault;
use crate::document::error::{Placed, Span};

/// Far more than any device has, and a bound on what a short file can ask for with `dim`.
const MOST_PERIPHERALS: u64 = 1 << 16;
/// Bounds a chain of `derivedFrom`, which could be a circle.
const MOST_ANCESTORS: usize = 8;

/// A peripheral, and those from which it takes what it does not state.
struct Lineage<'a>(Vec<Node<'a, 'a>>);

/// `None` if it is another kind of file.
pub(super) fn read(text: &str) -> Option<Result<Vec<Entry>, Placed>> {
    let start = text.len() - text.trim_start().len();
    text[start..].starts_with('<').then(|| {
        let document = Document::parse(text).map_err(|error| {
            let line = lines(text).nth(error.pos().row as usize - 1);
            ConfigFault::Xml(error.to_string()).at(line.map_or(start..start, |(_, span)| span))
        })?;
        let mut entries = peripherals(&document)?;
        let memories = Vec::from_iter(named(document.root(), "memoryRegion"));
        entries.iter_mut().for_each(|it| it.may_nest |= !memories.is_empty());
        for memory in memories {
            let (first, bytes) = (required(memory, "baseAddress")?, required(memory, "size")?);
            let entry = Entry::sized(name(memory), first, bytes, place(memory))?;
            entries.extend(entry.map(|it| it.nesting(true)));
        }
        Ok(entries)
    })
}

fn peripherals(document: &Document) -> Result<Vec<Entry>, Placed> {
    let list = child(document.root_element(), "peripherals");
    let all = Vec::from_iter(list.into_iter().flat_map(|list| named(list, "peripheral")));
    let by_name: FxHashMap<_, _> = all.iter().map(|&node| (name(node), node)).collect();
    let mut found = Vec::new();
    // An alternate is another view of a peripheral's addresses.
    for &node in all.iter().filter(|&&it| child(it, "alternatePeripheral").is_none()) {
        let parent = |node: &Node| by_name.get(node.attribute("derivedFrom")?).copied();
        let lineage =
            Lineage(std::iter::successors(Some(node), parent).take(MOST_ANCESTORS).collect());
        let (base, span) = (required(node, "baseAddress")?, place(node));
        let (offset, end, last_register) = lineage.extent()?;
        let (copies, step) = (value(node, "dim")?.unwrap_or(1), value(node, "dimIncrement")?);
        if copies.saturating_add(found.len() as u64) > MOST_PERIPHERALS {
            return Err(ConfigFault::Value("dim", "smaller: a map has 65536 at most").at(span));
        }
        for copy in 0..copies {
            let base = copy.checked_mul(step.unwrap_or(0)).and_then(|it| it.checked_add(base));
            let first = base.and_then(|base| base.checked_add(offset));
            let (base, first) = base.zip(first).ok_or(ConfigFault::PastTheEnd.at(span.clone()))?;
            let name = name(node).replace("%s", &copy.to_string());
            let entry = Entry::sized(&name, first, end - offset, span.clone())?;
            found.extend(entry.map(|it| (it, last_register.map(|it| base.saturating_add(it)))));
        }
    }
    Ok(untangle(found))
}

/// Vendors round blocks up, and put one peripheral into a gap between another's registers. Takes
/// each with the address of its last register.
fn untangle(mut found: Vec<(Entry, Option<u64>)>) -> Vec<Entry> {
    found.sort_by_key(|(entry, _)| entry.region.first);
    let starts = Vec::from_iter(found.iter().map(|(entry, _)| entry.region.first));
    // The first byte and the last register of the one whose registers reach furthest.
    let mut outer: Option<(u64, u64)> = None;
    for (Entry { region, may_nest, .. }, last_register) in &mut found {
        let Some(last) = last_register.map(|it| it.max(region.first)) else { continue };
        let next = starts.get(starts.partition_point(|&start| start <= last));
        region.last = region.last.min(next.map_or(u64::MAX, |next| next - 1));
        match outer {
            Some((first, reach)) if first < region.first && last < reach => {
                (*may_nest, region.last) = (true, region.last.min(last | 3));
            }
            _ => outer = Some((region.first, last)),
        }
    }
    found.into_iter().map(|(entry, _)| entry).collect()
}

impl Lineage<'_> {
    /// As offsets from its base: its first byte, the one after its last, and its last register.
    fn extent(&self) -> Result<(u64, u64, Option<u64>), Placed> {
        let having = |tag| self.0.iter().copied().find(|&node| child(node, tag).is_some());
        let mut last_register = None;
        for register in having("registers").into_iter().flat_map(|it| named(it, "register")) {
            let mut nested = register.ancestors().take_while(|it| !it.has_tag_name("registers"));
            let offset = nested.try_fold(0u64, |sum, node| {
                let more = value(node, "dim")?.unwrap_or(1).saturating_sub(1);
                let copies = more.saturating_mul(value(node, "dimIncrement")?.unwrap_or(0));
                let offset = value(node, "addressOffset")?.unwrap_or(0);
                Ok::<_, Placed>(sum.saturating_add(offset).saturating_add(copies))
            })?;
            last_register = last_register.max(Some(offset));
        }
        let mut extent = None;
        for block in having("addressBlock").into_iter().flat_map(|it| named(it, "addressBlock")) {
            let offset = required(block, "offset")?;
            let end = offset.saturating_add(required(block, "size")?);
            let (lowest, highest) = extent.unwrap_or((offset, end));
            extent = Some((offset.min(lowest), end.max(highest)));
        }
        let (offset, end) =
            extent.unwrap_or((0, last_register.map_or(0, |it| it.saturating_add(4))));
        Ok((offset, end, last_register))
    }
}

fn named<'a>(node: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants().filter(move |it| it.has_tag_name(tag))
}

fn child<'a>(node: Node<'a, 'a>, tag: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|it| it.has_tag_name(tag))
}

fn name<'a>(node: Node<'a, 'a>) -> &'a str {
    child(node, "name").and_then(|it| it.text()).unwrap_or("(no name)").trim()
}

fn place(node: Node) -> Span {
    child(node, "name").unwrap_or(node).range()
}

fn value(node: Node, tag: &'static str) -> Result<Option<u64>, Placed> {
    let read = |it: Node| number(it.text().map(str::trim), tag, &it.range());
    child(node, tag).map(read).transpose()
}

fn required(node: Node, tag: &'static str) -> Result<u64, Placed> {
    value(node, tag)?.ok_or_else(|| ConfigFault::MissingElement(tag).at(place(node)))
}

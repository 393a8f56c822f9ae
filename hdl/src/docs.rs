//! A design's doc comments, gathered for its export.

use std::collections::HashMap;

use rust_hdl::prelude::*;

/// The comments of one design, which must stay where it is while they are looked up.
///
/// RustHDL shows a visitor no types. So a signal is known by its id, which it keeps in every block
/// that shows it, and a block by its place in memory.
#[derive(Default)]
pub struct Docs {
    signals: HashMap<usize, Vec<&'static str>>,
    fields: HashMap<Place, &'static str>,
    types: HashMap<Place, &'static str>,
}

/// An address and a size: a block may start where its first child does.
type Place = (usize, usize);

fn place(block: &dyn Block) -> Place {
    (std::ptr::from_ref(block).addr(), size_of_val(block))
}

impl Docs {
    /// What stands above a signal: the comments of the interfaces that it opens, then its own.
    pub fn of_signal(&self, signal: &dyn Atom) -> &[&'static str] {
        self.signals.get(&signal.id()).map_or(&[], Vec::as_slice)
    }

    /// The comment of the field that holds `block`.
    pub fn of_field(&self, block: &dyn Block) -> Option<&'static str> {
        self.fields.get(&place(block)).copied()
    }

    /// The comment of `block`'s type.
    pub fn of_type(&self, block: &dyn Block) -> Option<&'static str> {
        self.types.get(&place(block)).copied()
    }

    pub(crate) fn note_type(&mut self, block: &dyn Block, text: &'static str) {
        self.types.insert(place(block), text);
    }

    /// Gives `text` to the first signal or block in `field`, if it has any.
    pub(crate) fn note_field(&mut self, field: &dyn Block, text: &'static str) {
        field.accept("", &mut First { docs: self, text: Some(text) });
    }
}

struct First<'a> {
    docs: &'a mut Docs,
    text: Option<&'static str>,
}

impl Probe for First<'_> {
    fn visit_start_scope(&mut self, _: &str, block: &dyn Block) {
        self.docs.fields.extend(self.text.take().map(|text| (place(block), text)));
    }

    fn visit_atom(&mut self, _: &str, signal: &dyn Atom) {
        if let Some(text) = self.text.take() {
            self.docs.signals.entry(signal.id()).or_default().push(text);
        }
    }
}

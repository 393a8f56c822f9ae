//! The fast way through a trace.
//!
//! Programs write a few kinds of line, which differ only in their digits. A format's parser reads
//! the first of each kind and says where its numbers are. Later ones are recognised with vector
//! instructions, and their numbers taken from the same places. Any other line goes to the parser.

mod line;
mod number;
mod pattern;
mod shelf;
mod window;

use fearless_simd::{Level, Simd, dispatch};
use hsc_host::Batch;

use self::pattern::{Pattern, measure};
use self::shelf::Shelf;
use self::window::{BLOCK, LONGEST};
use super::context::Context;
use super::outline::Outline;

/// The chunks for which a full shelf is kept. Learning it again takes as long as parsing a few.
const PATIENCE: usize = 32;

#[derive(Clone)]
pub(super) struct Templates {
    level: Level,
    line_end: u8,
    /// The vectors that cover the longest template: 1, 2 or 4. Keys depend on it.
    blocks: usize,
    shelf: Shelf,
    /// The chunks that have found the shelf full.
    chunks_full: usize,
}

impl Templates {
    pub fn new(line_end: u8) -> Self {
        Self { level: Level::new(), line_end, blocks: 1, shelf: Shelf::new(), chunks_full: 0 }
    }

    /// Now and then makes room for the kinds of line that have come since the shelf was full.
    pub fn start_chunk(&mut self) {
        self.chunks_full += usize::from(self.shelf.is_full());
        if self.chunks_full >= PATIENCE {
            self.clear();
        }
    }

    pub fn clear(&mut self) {
        self.shelf.clear();
        self.chunks_full = 0;
    }

    /// Makes a template of the `length` bytes of `text` that are its first line.
    pub fn learn<'a>(
        &mut self,
        text: &'a [u8],
        length: usize,
        outline: impl FnOnce() -> Option<Outline<'a>>,
    ) {
        let Some(window) =
            text.first_chunk().filter(|_| length <= LONGEST && !self.shelf.is_full())
        else {
            return;
        };
        let Some(template) = outline().and_then(|outline| outline.template(&text[..length])) else {
            return;
        };
        if length > self.blocks * BLOCK {
            self.blocks = length.div_ceil(BLOCK).next_power_of_two();
            self.clear();
        }
        let measured = dispatch!(self.level, simd => match self.blocks {
            1 => measure::<1>(simd, window, self.line_end),
            2 => measure::<2>(simd, window, self.line_end),
            _ => measure::<4>(simd, window, self.line_end),
        });
        if let Some((_, key)) = measured {
            self.shelf.insert(key, template);
        }
    }

    /// Reads lines for as long as they fit templates, and gives what follows them.
    pub fn read<'a>(&self, text: &'a [u8], context: &mut Context, batch: &mut Batch) -> &'a [u8] {
        match self.blocks {
            _ if self.shelf.is_empty() => text,
            1 => dispatch!(self.level, simd => self.read_with::<1>(simd, text, context, batch)),
            2 => dispatch!(self.level, simd => self.read_with::<2>(simd, text, context, batch)),
            _ => dispatch!(self.level, simd => self.read_with::<4>(simd, text, context, batch)),
        }
    }

    #[inline(always)]
    fn read_with<'a, const BLOCKS: usize>(
        &self,
        simd: impl Simd,
        mut text: &'a [u8],
        context: &mut Context,
        batch: &mut Batch,
    ) -> &'a [u8] {
        let mut line = context.line;
        // Most of a CPU's trace is fetches that nobody wants, so their pattern is tried first.
        let mut idle: Option<(&Pattern, usize)> = None;
        loop {
            if let Some((pattern, length)) = idle {
                while let Some(window) = text.first_chunk()
                    && pattern.fits::<BLOCKS>(simd, window)
                {
                    (text, line) = (&text[length..], line + 1);
                }
            }
            if let Some(window) = text.first_chunk()
                && let Some((length, key)) = measure::<BLOCKS>(simd, window, self.line_end)
                && let Some(template) = self.shelf.get(key)
                && template.pattern.fits::<BLOCKS>(simd, window)
            {
                if template.is_idle() {
                    idle = Some((&template.pattern, length));
                } else if template.apply(simd, window, line + 1, context, batch).is_none() {
                    break;
                }
                (text, line) = (&text[length..], line + 1);
            } else {
                break;
            }
        }
        context.line = line;
        text
    }
}

#[cfg(test)]
mod tests {
    use hsc_host::TransactionType;

    use super::*;
    use crate::trace::options::TraceOptions;

    /// Every instruction set that this processor has.
    fn levels() -> Vec<Level> {
        let best = Level::new();
        let mut levels = vec![Level::baseline(), best];
        #[cfg(target_arch = "x86_64")]
        levels.extend(
            [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)]
                .into_iter()
                .flatten(),
        );
        levels.dedup_by_key(|level| std::mem::discriminant(level));
        levels
    }

    #[test]
    fn a_template_takes_its_like_and_stops_at_another_with_every_instruction_set() {
        for (level, indent) in
            levels().into_iter().flat_map(|level| [0, 30, 100].map(|it| (level, it)))
        {
            let lines =
                ["1234 0x0123456789abcdef", "0987 0xFEDCBA9876543210", "098a 0x0123456789abcdef"];
            let text = lines.map(|line| format!("{:indent$}{line}\n", "")).concat().repeat(9);
            let (text, length) = (text.as_bytes(), indent + 24);
            let mut templates = Templates { level, ..Templates::new(b'\n') };
            templates.learn(text, length, || {
                let (src, address) = (&text[indent..][..4], &text[indent + 5..length - 1]);
                let events = [Some(TransactionType::READ), None];
                Some(Outline { src, address, events, ..Outline::default() })
            });
            let (mut context, mut batch) =
                (Context::new(&TraceOptions::default()), Batch::default());
            assert_eq!(templates.read(text, &mut context, &mut batch), &text[2 * length..]);
            let read: Vec<_> =
                batch.events().iter().map(|it| (it.src, it.address.to_bytes().get())).collect();
            assert_eq!(read, [(1234, 0x0123_4567_89ab_cdec), (987, 0xfedc_ba98_7654_3210)]);
        }
    }
}

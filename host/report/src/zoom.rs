//! What to watch next, to resolve what a report has only coarsely.

use hsc_host::{ByteAddress, Scope, Sources};

use crate::{Coarse, Report, watched};

impl Report {
    /// What to watch to resolve the coarse range with the highest count.
    ///
    /// It lies inside what was watched and is smaller, so zooming again and again ends.
    pub fn zoom(&self) -> Option<Scope> {
        let now = watched::scope_of(&self.plan);
        let narrower = self.coarse.iter().map(|coarse| (coarse, self.narrowed(now, coarse)));
        let narrower = narrower.rev().filter(|(_, scope)| *scope != now);
        let best = narrower.max_by_key(|(it, _)| (it.place.is_some(), it.usage.count()));
        best.map(|(_, scope)| scope).or_else(|| self.halved(now))
    }

    fn narrowed(&self, now: Scope, coarse: &Coarse) -> Scope {
        let mut scope = now;
        if let Some((first, bytes)) = coarse.address().zip(coarse.bytes()) {
            let (low, high) = watched::window(&now).unwrap_or((0, u64::MAX));
            scope = within(now, first.get().max(low), (first.get() + (bytes - 1)).min(high));
        }
        // The id behind a thread's number may be another in the next run.
        if self.sources.len() > 1
            && self.facts.threads.is_empty()
            && let Ok(src) = u8::try_from(coarse.src)
        {
            scope.sources = Sources::only([src]);
        }
        scope
    }

    /// For a window that is itself the coarse range.
    fn halved(&self, now: Scope) -> Option<Scope> {
        let (first, last) = watched::window(&now).filter(|_| !self.coarse.is_empty())?;
        let range = self.plan.granularity().0;
        let middle = (first.midpoint(last) + 1) / range * range;
        (middle > first).then(|| within(now, first, middle - 1))
    }
}

fn within(mut scope: Scope, first: u64, last: u64) -> Scope {
    scope.window = Some((ByteAddress::new(first).to_word(), ByteAddress::new(last).to_word()));
    scope
}

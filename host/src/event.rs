//! What a monitor watches.

use std::fmt;

use hsc_regmap::Profile;

use crate::{BusError, Costs, Link, TransactionType, WordAddress};

/// One access or burst, at its first word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    /// Who made the access.
    pub src: u16,
    /// Whose memory it went to.
    pub dst: u16,
    /// The first word that it touched.
    pub address: WordAddress,
    /// What it did.
    pub transaction: TransactionType,
}

impl Event {
    /// An event with these fields.
    #[inline]
    pub const fn new(
        src: u16,
        dst: u16,
        address: WordAddress,
        transaction: TransactionType,
    ) -> Self {
        Self { src, dst, address, transaction }
    }

    /// Whether the ids and the address fit the profile's widths.
    #[inline]
    pub const fn fits(&self, profile: &Profile) -> bool {
        let ids = (self.src | self.dst) as u64;
        ids >> profile.id_bits | self.address.get() >> profile.address_bits == 0
    }

    /// Like [`fits`](Self::fits), with the reason.
    #[inline]
    pub fn check(&self, profile: &Profile) -> Result<(), Misfit> {
        if self.fits(profile) {
            return Ok(());
        }
        Err(Misfit { event: *self, profile: profile.name, widths: Widths::of(profile) })
    }
}

/// A monitor that takes its events from the host: a simulator.
pub trait EventSink {
    /// Takes as many events from the front as it can without losing one, and returns how many.
    ///
    /// Fewer than all means that the ring must be drained. Every event taken acts before any
    /// later command.
    fn offer(&mut self, events: &[Event]) -> Result<usize, BusError>;

    /// Like [`offer`](Self::offer), for a monitor that may measure bytes and latency. By default
    /// the costs are ignored.
    fn offer_with(&mut self, events: &[Event], _costs: Costs<'_>) -> Result<usize, BusError> {
        self.offer(events)
    }

    /// The link that it imitates, if any. It then takes events as their time comes, and may lose them.
    fn link(&self) -> Option<Link> {
        None
    }
}

impl<S: EventSink + ?Sized> EventSink for Box<S> {
    fn offer(&mut self, events: &[Event]) -> Result<usize, BusError> {
        (**self).offer(events)
    }

    fn offer_with(&mut self, events: &[Event], costs: Costs<'_>) -> Result<usize, BusError> {
        (**self).offer_with(events, costs)
    }

    fn link(&self) -> Option<Link> {
        (**self).link()
    }
}

impl<S: EventSink + ?Sized> EventSink for &mut S {
    fn offer(&mut self, events: &[Event]) -> Result<usize, BusError> {
        (**self).offer(events)
    }

    fn offer_with(&mut self, events: &[Event], costs: Costs<'_>) -> Result<usize, BusError> {
        (**self).offer_with(events, costs)
    }

    fn link(&self) -> Option<Link> {
        (**self).link()
    }
}

/// An event is too wide for a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Misfit {
    event: Event,
    profile: &'static str,
    widths: Widths,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Widths {
    last_id: u32,
    last_byte: u64,
}

impl Widths {
    fn of(profile: &Profile) -> Self {
        let last_word = WordAddress::new((1 << profile.address_bits) - 1);
        Self {
            last_id: (1 << profile.id_bits) - 1,
            last_byte: last_word.to_bytes().get() + (WordAddress::BYTES - 1),
        }
    }
}

impl Misfit {
    /// The smallest profile that takes the event.
    pub fn profile_that_fits(&self) -> Option<Profile> {
        Profile::ALL.iter().copied().find(|profile| self.event.fits(profile))
    }

    /// Whether the source id is among what does not fit.
    pub fn source_is_too_wide(&self) -> bool {
        u32::from(self.event.src) > self.widths.last_id
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { event, profile, widths: Widths { last_id, last_byte } } = *self;
        let last_id_text = format!("ids end at {last_id}");
        let (what, limit) = if self.source_is_too_wide() {
            (format!("source {}", event.src), last_id_text)
        } else if u32::from(event.dst) > last_id {
            (format!("destination {}", event.dst), last_id_text)
        } else {
            let address = event.address.to_bytes();
            (format!("address {address}"), format!("addresses end at {last_byte:#x}"))
        };
        write!(formatter, "{what} does not fit profile {profile}, whose {limit}; ")?;
        match self.profile_that_fits() {
            Some(fitting) => write!(formatter, "profile {fitting} takes it"),
            None => write!(formatter, "no profile takes it, so number the nodes from 0"),
        }
    }
}

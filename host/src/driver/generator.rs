//! The driver's calls for the traffic generator, and the events that it makes.

use hsc_regmap::Tap;
use hsc_regmap::code::KEY;
use hsc_regmap::reg::{generator_command, generator_events, generator_status, geometry};
use hsc_regmap::traffic::*;

use super::link;
use crate::{Bus, Driver, DriverError, Event, RecordSink, TransactionType, WordAddress};

/// The events of a run of the traffic generator, without end: take as many as were asked for.
pub fn generated_events() -> impl Iterator<Item = Event> {
    let [first, second, third] = SHIFTS;
    let next = move |&state: &u32| {
        let state = state ^ state << first;
        let state = state ^ state >> second;
        Some(state ^ state << third)
    };
    std::iter::successors(Some(SEED), next).map(|state| {
        let source = SOURCE.get(state) & SOURCE_MASK.get(state);
        let (node, page, transaction) = match CLASS.get(state) {
            0 => (COLD_NODE, COLD_PAGES + COLD_PAGE.get(state), TransactionType::READ),
            1..FIRST_OWN_CLASS => (0, SHARED_PAGE, TransactionType::READ),
            _ if OPERATION.is_set(state) => (0, OWN_PAGES + source, TransactionType::READ),
            _ => (0, OWN_PAGES + source, TransactionType::WRITE),
        };
        let address = WordAddress::new((page << WORD.width | WORD.get(state)).into());
        Event::new(source as u16, node as u16, address, transaction)
    })
}

impl<B: Bus> Driver<B> {
    /// Runs the traffic generator for so many [events](generated_events), and drains the ring to
    /// `sink` meanwhile. None is lost, and all act before any later command.
    ///
    /// A run that is under way ends first, so a run of no events stops the generator.
    pub fn generate(&mut self, events: u32, sink: &mut dyn RecordSink) -> Result<(), DriverError> {
        let tap = geometry::TAP.get(link::read(&mut self.bus, &geometry::REGISTER)?);
        if tap != Tap::Generator as u32 {
            return Err(DriverError::NoGenerator);
        }
        if u64::from(events) > generator_events::EVENTS.max() {
            return Err(DriverError::TooManyEvents(events));
        }
        let word = generator_events::KEY.put(KEY) | generator_events::EVENTS.put(events);
        link::write(&mut self.bus, &generator_events::REGISTER, word)?;
        let last = link::read(&mut self.bus, &generator_command::REGISTER)?;
        let sequence = generator_command::SEQUENCE.get(last) + 1;
        let word = generator_command::KEY.put(KEY) | generator_command::SEQUENCE.put(sequence);
        link::write(&mut self.bus, &generator_command::REGISTER, word)?;

        let (mut least, mut patience) = (events, self.patience("take the generator's events"));
        loop {
            let status = link::read(&mut self.bus, &generator_status::REGISTER)?;
            match generator_status::REMAINING.get(status) {
                0 => return Ok(()),
                remaining if remaining < least => {
                    least = remaining;
                    patience.renew();
                }
                _ => patience.spend()?,
            }
            self.drain(sink)?;
        }
    }
}

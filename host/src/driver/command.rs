//! Issues commands, and waits for them.

use hsc_regmap::code::{KEY, opcode};
use hsc_regmap::reg::command;

use super::link;
use crate::{Bus, Driver, DriverError, RecordSink};

impl<B: Bus> Driver<B> {
    /// Issues a command once the last has finished, and waits for it.
    pub(super) fn command(
        &mut self,
        opcode: u32,
        argument: u32,
        sink: &mut dyn RecordSink,
    ) -> Result<(), DriverError> {
        self.settle(Some(sink))?;
        self.issue(opcode, argument, Some(sink))?;
        self.settle(Some(sink))
    }

    /// Issues a command, and again if a damaged one was taken in its place.
    pub(super) fn issue(
        &mut self,
        opcode: u32,
        argument: u32,
        mut sink: Option<&mut (dyn RecordSink + '_)>,
    ) -> Result<(), DriverError> {
        for _ in 1..link::ATTEMPTS {
            match self.issue_once(opcode, argument) {
                Err(error) if link::is_harmless_slip(&error) => {}
                outcome => return outcome,
            }
            if opcode != opcode::RESET {
                self.settle(sink.as_deref_mut())?;
            }
        }
        self.issue_once(opcode, argument)
    }

    fn issue_once(&mut self, opcode: u32, argument: u32) -> Result<(), DriverError> {
        let last = command::SEQUENCE.get(link::read(&mut self.bus, &command::REGISTER)?);
        let word = command::KEY.put(KEY)
            | command::OPCODE.put(opcode)
            | command::SEQUENCE.put(last + 1)
            | command::ARGUMENT.put(argument);
        self.check_guard()?;
        self.guard.iter_mut().for_each(|guard| guard.command = None);
        link::write(&mut self.bus, &command::REGISTER, word)?;
        self.guard.iter_mut().for_each(|guard| guard.command = Some(word));
        Ok(())
    }

    /// Waits until no command is pending, and with a sink drains the ring meanwhile.
    pub(super) fn settle(
        &mut self,
        mut sink: Option<&mut (dyn RecordSink + '_)>,
    ) -> Result<(), DriverError> {
        // Records do not renew the patience: under sustained traffic they never stop coming.
        let mut patience = self.patience("finish its command");
        while self.status()?.command_pending {
            patience.spend()?;
            if let Some(sink) = sink.as_deref_mut() {
                self.make_room(sink)?;
            }
        }
        Ok(())
    }
}

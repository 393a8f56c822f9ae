//! An Arm debug port with one memory port (ADIv5), on the pins of OpenOCD's `remote_bitbang`.

use std::io::{Read, Write};
use std::net::TcpStream;

use hsc_host::Bus;

use super::{BASE, offset_of};

pub const ID_CODE: u32 = 0x4ba0_0477;

const READ_ID: u64 = 0xe;
const DEBUG_PORT_ACCESS: u64 = 0xa;
const MEMORY_PORT_ACCESS: u64 = 0xb;
const ACCEPTED: u64 = 0b010;
const POWER_REQUESTS: u32 = 0x5000_0000;
const STICKY_ERROR: u32 = 1 << 5;
const SINGLE_INCREMENT: u32 = 1 << 4;
const WHOLE_WORDS: u32 = 2;
const AHB_PORT_ID: u32 = 0x2477_0011;

/// The states of IEEE 1149.1. Its two columns are alike, so `is_instruction` tells them apart.
#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Reset,
    Idle,
    Select,
    Capture,
    Shift,
    FirstExit,
    Pause,
    SecondExit,
    Update,
}

#[derive(Default)]
struct Port {
    state: State,
    is_instruction: bool,
    instruction: u64,
    shifted: u64,
    length: u32,
    /// What the last access read, for the next scan.
    result: u32,
    status: u32,
    selection: u32,
    control: u32,
    address: u32,
}

/// Serves until OpenOCD ends. Memory below the monitor reads as zero, and above it fails.
pub fn serve(mut pins: TcpStream, mut monitor: impl Bus) {
    pins.set_nodelay(true).unwrap();
    let (mut port, mut clock, mut bytes) = (Port::default(), false, [0; 4096]);
    while let Ok(count @ 1..) = pins.read(&mut bytes) {
        let mut samples = Vec::new();
        for &byte in &bytes[..count] {
            match byte {
                b'R' => samples.push(b'0' + (port.shifted & 1) as u8),
                b'0'..=b'7' => {
                    let was_high = std::mem::replace(&mut clock, byte & 4 != 0);
                    if clock && !was_high {
                        port.clock(byte & 2 != 0, byte & 1, &mut monitor);
                    }
                }
                _ => {}
            }
        }
        let _ = pins.write_all(&samples);
    }
}

impl Port {
    fn clock(&mut self, mode: bool, input: u8, monitor: &mut impl Bus) {
        use State::*;

        if self.state == Shift {
            self.shifted = self.shifted >> 1 | u64::from(input) << (self.length - 1);
        }
        let next = match (self.state, mode) {
            (Reset, true) => Reset,
            (Select, true) if self.is_instruction => Reset,
            (Idle | Update | Select, true) => Select,
            (Reset | Idle | Update, false) => Idle,
            (Select, false) => Capture,
            (Capture | Shift | SecondExit, false) => Shift,
            (Capture | Shift, true) => FirstExit,
            (FirstExit | Pause, false) => Pause,
            (Pause, true) => SecondExit,
            (FirstExit | SecondExit, true) => Update,
        };
        let is_access = matches!(self.instruction, DEBUG_PORT_ACCESS | MEMORY_PORT_ACCESS);
        match next {
            Reset => self.instruction = READ_ID,
            Select => self.is_instruction = self.state == Select,
            Capture => {
                (self.shifted, self.length) = match self.instruction {
                    _ if self.is_instruction => (1, 4),
                    _ if is_access => (u64::from(self.result) << 3 | ACCEPTED, 35),
                    READ_ID => (ID_CODE.into(), 32),
                    _ => (0, 1),
                }
            }
            Update if self.is_instruction => self.instruction = self.shifted,
            Update if is_access => {
                let register = (self.shifted as u32 & 0b110) << 1;
                let written = (self.shifted & 1 == 0).then_some((self.shifted >> 3) as u32);
                self.result = match self.instruction {
                    DEBUG_PORT_ACCESS => self.debug_port(register, written),
                    _ => self.memory_port(self.selection & 0xf0 | register, written, monitor),
                };
            }
            _ => {}
        }
        self.state = next;
    }

    fn debug_port(&mut self, register: u32, written: Option<u32>) -> u32 {
        match (register, written) {
            (4, Some(word)) => {
                self.status = word & POWER_REQUESTS | self.status & STICKY_ERROR & !word
            }
            (4, None) => return self.status | (self.status & POWER_REQUESTS) << 1,
            (8, Some(word)) => self.selection = word,
            _ => {}
        }
        0
    }

    fn memory_port(&mut self, register: u32, written: Option<u32>, monitor: &mut impl Bus) -> u32 {
        let mut word = [0];
        match (register, written) {
            (0, Some(control)) => self.control = control & SINGLE_INCREMENT,
            (0, None) => word = [self.control | WHOLE_WORDS],
            (4, Some(address)) => self.address = address,
            (4, None) => word = [self.address],
            (0xc, _) => {
                match (offset_of(self.address.into()), written) {
                    (Some(offset), Some(word)) => monitor.write(offset, &[word]).unwrap(),
                    (Some(offset), None) => monitor.read(offset, &mut word).unwrap(),
                    (None, None) if u64::from(self.address) < BASE => {}
                    (None, _) => self.status |= STICKY_ERROR,
                }
                self.address += if self.control == SINGLE_INCREMENT { 4 } else { 0 };
            }
            (0xfc, None) => word = [AHB_PORT_ID],
            _ => {}
        }
        word[0]
    }
}

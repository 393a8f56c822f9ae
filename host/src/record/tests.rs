//! A format of eight words, which is only a row in this table, from a device into a capture.

use hsc_regmap::{Monitors, Profile, RecordFormat, code, reg};

use crate::capture::{CaptureError, CaptureReader, CaptureWriter, Header};
use crate::{
    Bus, BusError, Driver, DriverError, DynamicRecord, Kind, Reason, Record, RecordError,
    RecordSink, Settings, Totals, WordAddress,
};

const LONG: RecordFormat = {
    let mut format = RecordFormat::FOUR_WORDS;
    (format.code, format.words) = (31, 8);
    // The base lies across three words.
    (format.base.lsb, format.destination.lsb) = (144, 248);
    format
};
pub const FORMATS: &[RecordFormat] = &[
    RecordFormat::TWO_WORDS,
    RecordFormat::FOUR_WORDS,
    RecordFormat::MAP_FOUR_WORDS,
    RecordFormat::MAP_EIGHT_WORDS,
    RecordFormat::MAP_SIXTEEN_WORDS,
    LONG,
];

const WORDS: [u32; 8] = [0x0009_1234, 0xab, 0, 0, 0xcdef_0000, 0x4567_89ab, 0x3123, 0xcd00_0000];
const RECORD: Record = Record::Dynamic(DynamicRecord {
    src: 0xab,
    dst: 0xcd,
    base: WordAddress::new(0x3123_4567_89ab_cdef),
    count: 0x1234,
    kind: Kind::Write,
    reason: Reason::Evicted,
});

/// A `wide` monitor's registers, with a ring of four and records in its last and its first slot.
struct Registers(Vec<u32>);

impl Registers {
    fn probe(geometry: u32) -> Result<Driver<Self>, DriverError> {
        let mut device = Self(vec![0; reg::SPAN as usize / 4]);
        device.write(0, &[code::IDENTITY, code::VERSION, 0x3e08_2013, geometry])?;
        device.write(reg::ring_write::OFFSET, &[0x0005_00c5, 0x0003_00c5])?;
        device.write(reg::ring::OFFSET, &[WORDS, [0; 8], [0; 8], WORDS].concat())?;
        Driver::probe(device)
    }
}

impl Bus for Registers {
    fn read(&mut self, offset: u32, words: &mut [u32]) -> Result<(), BusError> {
        words.copy_from_slice(&self.0[offset as usize / 4..][..words.len()]);
        Ok(())
    }

    fn write(&mut self, offset: u32, words: &[u32]) -> Result<(), BusError> {
        self.0[offset as usize / 4..][..words.len()].copy_from_slice(words);
        Ok(())
    }
}

fn writer(profile: Profile, format: RecordFormat) -> std::io::Result<CaptureWriter<Vec<u8>>> {
    let mut header = Header::new(profile, Monitors::Dynamic, Settings::default());
    header.set_record_format(format);
    CaptureWriter::new(Vec::new(), &header)
}

#[test]
fn a_longer_format_passes_through_the_driver_and_a_capture() {
    let mut driver = Registers::probe(0x00f8_0802).unwrap();
    let device = *driver.capabilities();
    let mut writer = writer(device.profile, device.record_format).unwrap();
    assert_eq!(driver.drain(&mut writer).unwrap(), 2);
    let file =
        writer.finish(Totals { seen: 0x2468, counted: 0x2468, filtered: 0, lost: 0 }).unwrap();

    let stored = [WORDS; 2].concat().into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>();
    assert!(file.windows(stored.len()).any(|bytes| bytes == stored));
    assert_eq!(file[8..12], [2, 0, 5, 0], "a reader that knows no formats must refuse it");
    let (reader, mut records) = (CaptureReader::open(&file[..]).unwrap(), Vec::new());
    assert_eq!((reader.header().profile, reader.header().record_format()), (Profile::WIDE, LONG));
    reader.read_into(&mut records).unwrap();
    assert_eq!(records, [RECORD; 2]);
}

#[test]
fn every_word_of_a_longer_record_is_checked() {
    let (profile, mut words) = (Profile::WIDE.with_format(LONG).unwrap(), WORDS);
    assert_eq!(RECORD.pack(&profile).unwrap(), WORDS);
    words[7] |= 2;
    let stray = RecordError::StrayBit { bit: 225, profile: "wide" };
    assert_eq!(Record::unpack(&words, &profile), Err(stray));
}

#[test]
fn a_device_that_names_no_format_has_its_profile_s() {
    let format = Registers::probe(0x0004_0802).unwrap().capabilities().record_format;
    assert_eq!(format, RecordFormat::FOUR_WORDS);
}

#[test]
fn an_unknown_format_asks_for_an_update() {
    let refusal = Registers::probe(0x00f0_0802).err().unwrap().to_string();
    assert_eq!(
        refusal,
        "the device writes records of format 30, which this hsc cannot read: update hsc"
    );
    let mut unknown = LONG;
    unknown.code = 30;
    let mut writer = writer(Profile::WIDE, unknown).unwrap();
    writer.accept(&[RECORD]).unwrap();
    let file = writer.finish(Totals::default()).unwrap();
    assert!(matches!(CaptureReader::open(&file[..]), Err(CaptureError::RecordFormat(30))));
}

#[test]
fn a_format_that_would_cut_the_profile_s_addresses_is_refused() {
    assert!(matches!(Registers::probe(0x0008_0802), Err(DriverError::Unsupported { .. })));
    assert!(writer(Profile::WIDE, RecordFormat::TWO_WORDS).is_err());
}

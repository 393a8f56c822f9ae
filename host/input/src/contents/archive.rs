//! Compressed streams, each of any number of members.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError::SkipFrame};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const BUFFER: usize = 64 << 10;
/// The most text that a decoder must remember: four times that of `xz -9`, twice `zstd --long`'s.
const WINDOW_MIB: u32 = 256;

#[derive(Debug, thiserror::Error)]
enum ArchiveError {
    #[error("the {0} archive is cut off: copy it again, or let its writer finish")]
    CutOff(&'static str),
    #[error("the {0} archive is damaged ({1}): copy it again")]
    Damaged(&'static str, io::Error),
    #[error(
        "the {0} archive asks for a dictionary of more than {WINDOW_MIB} MiB: if it is sound, unpack it with {0} itself, and give `-` as the input"
    )]
    Window(&'static str),
}

pub struct Unpacked<R: Read> {
    decoder: Decoder<R>,
    ended: Arc<AtomicBool>,
}

enum Decoder<R: Read> {
    Plain(R),
    Gzip(Box<MultiGzDecoder<Watched<R>>>),
    Xz(Box<XzReader<Watched<R>>>),
    Zstd(Box<Zstd<Watched<R>>>),
}

impl<R: Read> Unpacked<R> {
    /// `start` is a copy of the first bytes of `input`.
    pub fn new(start: &[u8], input: R) -> Self {
        let ended = Arc::new(AtomicBool::new(false));
        let watched = |input| Watched {
            input: BufReader::with_capacity(BUFFER, input),
            ended: Arc::clone(&ended),
        };
        let decoder = match start {
            [0x1f, 0x8b, ..] => Decoder::Gzip(Box::new(MultiGzDecoder::new(watched(input)))),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => {
                // In KiB, with room for the decoder's own buffers.
                let xz = XzReader::new_mem_limit(watched(input), true, (WINDOW_MIB + 1) << 10);
                Decoder::Xz(Box::new(xz))
            }
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..0x60, 0x2a, 0x4d, 0x18, ..] => {
                let mut zstd = Zstd { input: watched(input), frame: FrameDecoder::new() };
                zstd.frame.set_max_window_size(u64::from(WINDOW_MIB) << 20);
                Decoder::Zstd(Box::new(zstd))
            }
            _ => Decoder::Plain(input),
        };
        Self { decoder, ended }
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (name, read) = match &mut self.decoder {
            Decoder::Plain(input) => return input.read(buffer),
            Decoder::Gzip(decoder) => ("gzip", decoder.read(buffer)),
            Decoder::Xz(decoder) => ("xz", decoder.read(buffer)),
            Decoder::Zstd(decoder) => ("zstd", decoder.read(buffer)),
        };
        read.map_err(|error| match self.ended.load(Ordering::Relaxed) {
            _ if error.raw_os_error().is_some() => error,
            _ if error.kind() == ErrorKind::OutOfMemory => {
                io::Error::new(ErrorKind::InvalidData, ArchiveError::Window(name))
            }
            true => io::Error::new(ErrorKind::UnexpectedEof, ArchiveError::CutOff(name)),
            false => io::Error::new(ErrorKind::InvalidData, ArchiveError::Damaged(name, error)),
        })
    }
}

/// Notes the end of the input, because the decoders do not agree on how to report an early one.
struct Watched<R> {
    input: BufReader<R>,
    ended: Arc<AtomicBool>,
}

impl<R: Read> BufRead for Watched<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let available = self.input.fill_buf()?;
        self.ended.store(available.is_empty(), Ordering::Relaxed);
        Ok(available)
    }

    fn consume(&mut self, bytes: usize) {
        self.input.consume(bytes);
    }
}

impl<R: Read> Read for Watched<R> {
    /// Fills the buffer if it can: the xz decoder takes a short read of padding for damage.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() && !self.fill_buf()?.is_empty() {
            filled += self.input.read(&mut buffer[filled..])?;
        }
        Ok(filled)
    }
}

/// Frame after frame, each checked against its checksum.
struct Zstd<R> {
    input: R,
    frame: FrameDecoder,
}

impl<R: BufRead> Zstd<R> {
    fn start_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.input) {
            Err(FrameDecoderError::ReadFrameHeaderError(SkipFrame { length, .. })) => {
                let mut skipped = (&mut self.input).take(length.into());
                io::copy(&mut skipped, &mut io::sink())?;
                if skipped.limit() == 0 { Ok(()) } else { Err(ErrorKind::UnexpectedEof.into()) }
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => Err(ErrorKind::OutOfMemory.into()),
            started => started.map_err(io::Error::other),
        }
    }
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.input, one_block).map_err(io::Error::other)?;
                continue;
            }
            let stored = self.frame.get_checksum_from_data();
            if stored.is_some() && stored != self.frame.get_calculated_checksum() {
                return Err(io::Error::other("wrong checksum"));
            }
            if self.input.fill_buf()?.is_empty() {
                return Ok(0);
            }
            self.start_frame()?;
        }
        self.frame.read(buffer)
    }
}

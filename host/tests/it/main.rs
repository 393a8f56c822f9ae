//! The host's formats, against literal words.

mod batch;
mod bitfile;
mod capture;
mod dump;
mod map_capture;
mod map_record;
#[cfg(target_os = "linux")]
mod mapped;
mod named_capture;
mod record;
mod settings;

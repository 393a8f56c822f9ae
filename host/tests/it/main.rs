//! The host's formats, against literal words.

mod dump;
mod record;
mod settings;

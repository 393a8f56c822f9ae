//! Results for people, for programs and for launchers.

mod fjmpi;
mod html;
mod json;
mod lattice;
mod launch;
mod load;
mod maps;
mod text;

pub use fjmpi::FjmpiFile;

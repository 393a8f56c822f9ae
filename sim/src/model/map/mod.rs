//! FRL_map.

mod table;

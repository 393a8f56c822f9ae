//! A SoC's bus behind `litex_server`.

use std::path::Path;

use hsc_host::transport::{AddressWidth, Base, Remote};

use super::kind::{Connection, DeviceKind};
use super::server::Server;
use crate::{AddressError, Error};

pub const KIND: DeviceKind = DeviceKind {
    scheme: "litex",
    form: "HOST[:PORT][@64]",
    is_file: false,
    parse: |text| parse(text).map(|_| (text, 0)),
    open,
};

fn parse(text: &str) -> Result<(Server<'_>, AddressWidth), String> {
    let server = Server::parse(text, KIND.scheme, 1234)?;
    match server.option {
        None | Some("32") => Ok((server, AddressWidth::Bits32)),
        Some("64") => Ok((server, AddressWidth::Bits64)),
        Some(other) => Err(format!(
            "`{other}` is not the server's --addr-width: use 32 or 64, and give the base apart"
        )),
    }
}

fn open(place: &Path, _: u64, base: Base) -> Result<Connection, Error> {
    let text = place.to_string_lossy();
    let (Server { host, port, .. }, width) = parse(&text).map_err(AddressError)?;
    let remote = Remote::litex(host, port, width, base).map_err(|cause| {
        AddressError(format!("{cause}, or add @64 for a server with --addr-width 64"))
    })?;
    Ok(Connection::new(remote))
}

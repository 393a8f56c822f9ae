//! A target's memory behind OpenOCD.

use std::path::Path;

use hsc_host::transport::{Base, Remote};

use super::kind::{Connection, DeviceKind};
use super::server::Server;
use crate::{AddressError, Error};

pub const KIND: DeviceKind = DeviceKind {
    scheme: "openocd",
    form: "HOST[:PORT][@TARGET]",
    is_file: false,
    parse: |text| parse(text).map(|_| (text, 0)),
    open,
};

fn parse(text: &str) -> Result<Server<'_>, String> {
    match Server::parse(text, KIND.scheme, 6666)? {
        Server { option: Some(""), .. } => {
            Err("name one of OpenOCD's `targets` after the @".into())
        }
        server => Ok(server),
    }
}

fn open(place: &Path, _: u64, base: Base) -> Result<Connection, Error> {
    let text = place.to_string_lossy();
    let Server { host, port, option: target } = parse(&text).map_err(AddressError)?;
    Ok(Connection::new(Remote::openocd(host, port, target, base)))
}

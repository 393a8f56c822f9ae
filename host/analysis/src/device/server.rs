//! The address of a server: `HOST[:PORT][@OPTION]`.

use std::net::Ipv6Addr;

use super::kind::split;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Server<'a> {
    pub host: &'a str,
    pub port: u16,
    pub option: Option<&'a str>,
}

impl<'a> Server<'a> {
    /// An IPv6 address stands in brackets.
    pub fn parse(text: &'a str, scheme: &str, usual_port: u16) -> Result<Self, String> {
        let (place, option) = split(text);
        let (host, port) = match place.rsplit_once(':') {
            Some((host, port)) if !place.ends_with(']') => (host, Some(port)),
            _ => (place, None),
        };
        let is_ipv6 = |host: &&str| {
            host.split_once('%')
                .map_or(*host, |(address, _zone)| address)
                .parse::<Ipv6Addr>()
                .is_ok()
        };
        // The resolver would take a port alone for an IPv4 address.
        let is_name = |host: &&str| {
            host.chars().all(|it| it.is_alphanumeric() || "._-".contains(it))
                && !host.bytes().all(|byte| byte.is_ascii_digit())
        };
        let in_brackets = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
        let host = in_brackets.filter(is_ipv6).or(Some(host).filter(is_name)).ok_or(format!(
            "name the host, as in {scheme}:localhost:{usual_port} or {scheme}:[::1]:{usual_port}"
        ))?;
        let port = port.map_or(Ok(usual_port), |port| match port.parse() {
            Ok(number @ 1..) => Ok(number),
            _ => Err(format!("`{port}` is not a port: use a number from 1 to 65535")),
        })?;
        Ok(Self { host, port, option })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_port_may_be_left_out_and_an_ipv6_address_has_brackets() {
        for (text, host, port, option) in [
            ("lab-3.example", "lab-3.example", 1234, None),
            ("127.0.0.1:7@64", "127.0.0.1", 7, Some("64")),
            ("[::1]", "::1", 1234, None),
            ("[fe80::1%eth0]:7@soc.axi", "fe80::1%eth0", 7, Some("soc.axi")),
        ] {
            assert_eq!(Server::parse(text, "litex", 1234), Ok(Server { host, port, option }));
        }
        for text in ["", ":7", "1234", "::1", "[::1", "[lab]:7", "//lab:7", "lab:", "lab:0"] {
            assert!(Server::parse(text, "litex", 1234).is_err(), "{text}");
        }
    }
}

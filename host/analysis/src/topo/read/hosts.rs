//! An Open MPI hostfile.

use std::io::Read;

use rustc_hash::FxHashSet;

use super::rows::hostname;
use super::{ReadError, ReadFault, Source, uncommented};
use crate::topo::layout::Layout;

impl Layout {
    /// Names the nodes after a hostfile's hosts, which count through the shape with X running
    /// fastest. A repeated host counts once. Messages call the file `name`.
    pub fn with_hosts(mut self, name: &str, input: impl Read) -> Result<Self, ReadError> {
        let needed = self.shape.nodes();
        let (mut hosts, mut seen) = (Vec::new(), FxHashSet::default());
        Source::open(name, input)?.for_each_line(|_, line| {
            let host = hostname(uncommented(line).split_whitespace().next().unwrap_or_default())?;
            hosts.extend(host.filter(|host| seen.len() < needed && seen.insert(host.clone())));
            Ok(())
        })?;
        if hosts.len() < needed {
            return Err(ReadError::new(name, None, ReadFault::FewHosts(self.shape, hosts.len())));
        }
        for site in &mut self.sites {
            site.hostname =
                Some(std::mem::take(&mut hosts[self.shape.index(site.logical) as usize]));
        }
        Ok(self)
    }

    /// Whether every node has a host name.
    pub fn has_hosts(&self) -> bool {
        self.sites.iter().all(|site| site.hostname.is_some())
    }
}

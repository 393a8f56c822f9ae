//! The files that tell a launcher where ranks go.

use std::io::{self, Write};
use std::num::NonZeroU16;

use crate::layout::Layout;
use crate::value::joined;

impl Layout {
    /// Writes a Fujitsu rank map: each rank's logical coordinates.
    pub fn write_rank_map(&self, mut out: impl Write) -> io::Result<()> {
        self.ranks()
            .try_for_each(|(_, site)| writeln!(out, "({})", joined(self.logical(site), ",")))
    }

    /// Writes an Open MPI rankfile, which gives each rank so many cores of its node.
    ///
    /// A node without a host name is `+nN`, the allocation's Nth host, counted through the shape
    /// with X running fastest.
    pub fn write_rankfile(
        &self,
        cores_per_rank: NonZeroU16,
        mut out: impl Write,
    ) -> io::Result<()> {
        let mut cores_taken = vec![0; self.sites.len()];
        for (rank, site) in self.ranks() {
            match &site.hostname {
                Some(hostname) => write!(out, "rank {rank}={hostname}"),
                None => write!(out, "rank {rank}=+n{}", self.shape.index(site.logical)),
            }?;
            let taken = &mut cores_taken[self.site_of_rank[rank as usize] as usize];
            let first: u64 = *taken;
            *taken += u64::from(cores_per_rank.get());
            match *taken - 1 {
                last if last == first => writeln!(out, " slot={first}"),
                last => writeln!(out, " slot={first}-{last}"),
            }?;
        }
        Ok(())
    }
}

//! `hsc topo export`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use hsc_analysis::topo::FjmpiFile;

use super::job;
use crate::failure::wrong_call;
use crate::output::OutputFile;
use crate::{files, overwrite};

#[derive(clap::Args)]
#[command(after_help = "Example:
  hsc topo export --machine fugaku --shape 2x3x2 -o fjmpi
  (cd fjmpi && mpicc -O2 -c fjmpi.c && mpifort -c mpi_ext.f90 mpi_f08_ext.f90)
  mpicc -I fjmpi app.c fjmpi/fjmpi.o -o app
  mpifort -I fjmpi app.f90 fjmpi/*.o -o app
  mpirun -n 12 ./app")]
pub struct Args {
    /// The directory for mpi-ext.h, fjmpi.c, its table and the Fortran modules
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    job: job::Args,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        if files::is_standard(&self.output) || self.output.is_file() {
            return Err(wrong_call("--output", "there are several files: name a directory"));
        }
        let path = |file: &FjmpiFile| self.output.join(file.name());
        for file in FjmpiFile::ALL {
            overwrite::refuse("--output", Some(&path(file)), &[("layout", self.job.file())])?;
        }
        let layout = self.job.layout()?;
        let directory = self.output.display();
        fs::create_dir_all(&self.output)
            .with_context(|| format!("cannot create the directory {directory}"))?;

        // All are filled before any is put in place, so that a full disk leaves no mixed set.
        let fill = |file| OutputFile::create(&path(file))?.fill(|out| file.write(&layout, out));
        let filled = FjmpiFile::ALL.iter().map(fill).collect::<Result<Vec<_>>>()?;
        filled.into_iter().try_for_each(OutputFile::commit)?;

        let (shape, ranks) = (layout.shape(), layout.rank_count());
        files::print(|out| {
            writeln!(
                out,
                "Wrote the rank queries to {directory}: shape {shape}, mpirun -n {ranks}."
            )?;
            writeln!(out, "hsc topo export --help shows how to compile them.")
        })
    }
}

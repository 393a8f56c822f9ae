//! A directory of bitstreams, and the record of what each was built from.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, thread};

use serde::{Deserialize, Serialize};

use super::error::at;
use super::{BuildError, Built, Figures, Image, Job, Stage, sha256};

const FILE_NAME: &str = "manifest.json";
const BUILDS_AT_ONCE: usize = 2;

/// The entries of one directory, by file name.
pub struct Manifest {
    directory: PathBuf,
    pub entries: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub design_hash: String,
    pub sha256: String,
    pub tools: BTreeMap<String, String>,
    #[serde(flatten)]
    pub figures: Figures,
}

/// Why a bitstream must be built again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stale {
    #[error("it is not in the manifest")]
    Unlisted,
    #[error("its gateware, constraints or options have changed")]
    Design,
    #[error("its file is missing, or differs from the manifest's checksum")]
    File,
}

/// The job of every image that is shipped.
pub fn shipped() -> Result<Vec<Job>, BuildError> {
    Image::shipped().map(|image| image.job()).collect()
}

impl Manifest {
    /// A directory without a manifest has no entries.
    pub fn read(directory: &Path) -> Result<Self, BuildError> {
        let path = directory.join(FILE_NAME);
        let entries = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => BTreeMap::new(),
            text => serde_json::from_slice(&text.map_err(at(&path))?)
                .map_err(|source| BuildError::Json { path, source })?,
        };
        Ok(Self { directory: directory.to_owned(), entries })
    }

    pub fn check(&self, job: &Job) -> Result<(), Stale> {
        let entry = self.entries.get(&job.file_name()).ok_or(Stale::Unlisted)?;
        if entry.design_hash != job.design_hash() {
            return Err(Stale::Design);
        }
        match fs::read(self.directory.join(job.file_name())) {
            Ok(bytes) if sha256(&bytes) == entry.sha256 => Ok(()),
            _ => Err(Stale::File),
        }
    }

    /// Builds the stale among `jobs` in `work`, and gives their number. Each is kept as it ends,
    /// so a failure costs none of the others.
    pub fn refresh(
        &mut self,
        jobs: &[Job],
        work: &Path,
        progress: &(dyn Fn(&Job, Stage) + Sync),
    ) -> Result<usize, BuildError> {
        let mut stale: Vec<_> = jobs.iter().filter(|job| self.check(job).is_err()).collect();
        // The largest is taken first, so that it does not run alone at the end.
        stale.sort_by_key(|job| job.verilog.len());
        let count = stale.len();
        let (queue, manifest, failures) = (Mutex::new(stale), Mutex::new(self), Mutex::new(vec![]));
        let next = || queue.lock().unwrap().pop();
        thread::scope(|scope| {
            for _ in 0..BUILDS_AT_ONCE {
                scope.spawn(|| {
                    while let Some(job) = next() {
                        let built = job.run(work, &|stage| progress(job, stage));
                        let kept = built.and_then(|built| manifest.lock().unwrap().add(job, built));
                        failures.lock().unwrap().extend(kept.err());
                    }
                });
            }
        });
        failures.into_inner().unwrap().into_iter().next().map_or(Ok(count), Err)
    }

    fn add(&mut self, job: &Job, built: Built) -> Result<(), BuildError> {
        let Built { path, figures, tools } = built;
        let bytes = fs::read(&path).map_err(at(&path))?;
        self.replace(&job.file_name(), &bytes)?;
        let entry = Entry { design_hash: job.design_hash(), sha256: sha256(bytes), tools, figures };
        self.entries.insert(job.file_name(), entry);
        let text = serde_json::to_string_pretty(&self.entries).expect("every key is a string");
        self.replace(FILE_NAME, format!("{text}\n").as_bytes())
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> Result<(), BuildError> {
        let (path, draft) = (self.directory.join(name), self.directory.join(".draft"));
        fs::create_dir_all(&self.directory).map_err(at(&self.directory))?;
        fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, &path)).map_err(at(&path))
    }
}

//! The manual names only what exists.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn files_under(directory: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files
}

#[test]
fn every_test_beside_a_feature_of_the_original_exists() {
    let files = ["sim/tests", "host/tests"].map(|folder| files_under(&root().join(folder), "rs"));
    let tests: String =
        files.concat().iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let page = fs::read_to_string(root().join("docs/internals/original.md")).unwrap();
    let cells = page.lines().filter_map(|row| row.split('|').nth(2));
    let names: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    assert!(names.len() > 20);
    for name in names {
        assert!(tests.contains(&format!("#[test]\nfn {name}()")), "there is no test `{name}`");
    }
}

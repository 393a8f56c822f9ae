//! The manual's links lead somewhere, and its index is whole.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

fn files_at(path: PathBuf) -> Vec<PathBuf> {
    match path.is_dir() {
        true => fs::read_dir(path).unwrap().flat_map(|it| files_at(it.unwrap().path())).collect(),
        false => vec![path],
    }
}

/// The text files at these paths of the repository.
fn texts(paths: &[&str]) -> Vec<(PathBuf, String)> {
    let files = paths.iter().flat_map(|path| files_at(root().join(path)));
    files.filter_map(|file| fs::read_to_string(&file).ok().map(|text| (file, text))).collect()
}

fn pages(paths: &[&str]) -> Vec<(PathBuf, String)> {
    let is_page = |file: &Path| file.extension().is_some_and(|ending| ending == "md");
    texts(paths).into_iter().filter(|(file, _)| is_page(file)).collect()
}

fn relative_links(page: &str) -> Vec<String> {
    let links = Parser::new_ext(page, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    });
    links.filter(|link| !link.contains("://")).map(String::from).collect()
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let (mut anchors, mut heading) = (Vec::new(), String::new());
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading += &text,
            Event::End(TagEnd::Heading(_)) => {
                heading.retain(|it| it.is_alphanumeric() || " -_".contains(it));
                anchors.push(heading.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

fn resolves(page: &Path, link: &str) -> bool {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if path.is_empty() { page.to_owned() } else { page.with_file_name(path) };
    let has_anchor = |text: String| anchors(&text).iter().any(|it| it == anchor);
    target.exists() && (anchor.is_empty() || fs::read_to_string(target).is_ok_and(has_anchor))
}

#[test]
fn every_relative_link_leads_to_a_file_and_its_heading() {
    let (mut broken, mut checked) = (Vec::new(), 0);
    for (page, text) in pages(&["README.md", "docs", "examples"]) {
        for link in relative_links(&text) {
            checked += 1;
            if !resolves(&page, &link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
    assert!(checked > 100, "only {checked} links were found");
}

#[test]
fn a_missing_file_or_heading_is_caught() {
    let index = root().join("docs/README.md");
    assert!(resolves(&index, "#guides") && resolves(&index, "reference/cli.md#hsc-run"));
    for link in ["#absent", "absent.md", "reference/cli.md#absent", "guides#guides"] {
        assert!(!resolves(&index, link), "{link}");
    }
}

#[test]
fn the_index_lists_every_page() {
    let index = root().join("docs/README.md");
    let links = relative_links(&fs::read_to_string(&index).unwrap());
    for (page, _) in pages(&["docs"]) {
        let is_listed = links.iter().any(|link| index.with_file_name(link) == page);
        assert!(is_listed || page == index, "the index does not list {}", page.display());
    }
}

#[test]
fn every_page_that_the_source_names_exists() {
    let sources = ["hdl", "host", "sim", "constraints", "examples", "scripts", "Makefile"];
    let is_in_path = |it: char| it.is_ascii_alphanumeric() || "/.-_".contains(it);
    let mut checked = 0;
    for (file, text) in texts(&sources) {
        for word in text.split(|it| !is_in_path(it)).map(|word| word.trim_end_matches('.')) {
            let Some(start) = word.find("docs/").filter(|_| word.ends_with(".md")) else {
                continue;
            };
            assert!(root().join(&word[start..]).exists(), "{} names {word}", file.display());
            checked += 1;
        }
    }
    assert!(checked > 10, "only {checked} names were found");
}

#[test]
fn the_library_guide_quotes_its_example() {
    let read = |path| fs::read_to_string(root().join(path)).unwrap();
    let guide = read("docs/guides/library.md");
    let (quoted, _) = guide.split_once("```rust\n").unwrap().1.split_once("```").unwrap();
    assert!(read("host/analysis/examples/report.rs").contains(quoted), "{quoted}");
}

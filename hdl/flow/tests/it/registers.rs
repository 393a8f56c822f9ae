//! The register map's exports.

use hsc_flow::{RegisterFormat, export_registers};

#[test]
fn the_manual_s_register_page_is_the_table_s() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/registers.md");
    let page = export_registers(RegisterFormat::Markdown, 0);
    if std::env::var_os("HSC_UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap();
    assert!(
        committed == page,
        "docs/reference/registers.md is stale: run this test with HSC_UPDATE_DOCS=1"
    );
    assert!(page.contains("| 10:1 | MAXRANGE | A range is this many words and one more. |"));
}

//! What RustHDL's syntax tree hides from the exporter, and so is looked for in the source.

use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ExprRange, ImplItemFn, RangeLimits};

#[derive(Debug, Default, PartialEq)]
struct Census {
    functions: usize,
    inclusive_ranges: usize,
}

struct Ranges<'a>(&'a mut usize);

impl Visit<'_> for Ranges<'_> {
    fn visit_expr_range(&mut self, range: &ExprRange) {
        *self.0 += usize::from(matches!(range.limits, RangeLimits::Closed(_)));
        visit::visit_expr_range(self, range);
    }
}

impl Visit<'_> for Census {
    fn visit_impl_item_fn(&mut self, function: &ImplItemFn) {
        if function.attrs.iter().any(|attribute| attribute.path().is_ident("hdl_gen")) {
            self.functions += 1;
            Ranges(&mut self.inclusive_ranges).visit_block(&function.block);
        }
    }
}

fn census(source: &str) -> Census {
    let mut census = Census::default();
    census.visit_file(&syn::parse_file(source).unwrap());
    census
}

/// Checks every file under `path`, and counts their `#[hdl_gen]` functions.
fn checked_functions(path: &Path) -> usize {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries.map(|entry| checked_functions(&entry.unwrap().path())).sum();
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return 0;
    }
    let census = census(&fs::read_to_string(path).unwrap());
    assert_eq!(census.inclusive_ranges, 0, "{path:?}: an export drops the last turn of `..=`");
    census.functions
}

#[test]
fn no_gateware_loops_over_an_inclusive_range() {
    assert!(checked_functions(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../src")) > 20);
}

#[test]
fn an_inclusive_range_is_found_in_gateware_only() {
    let source = "impl Logic for A {
        #[hdl_gen] fn update(&mut self) { for i in 0..2 { for j in 0..=7 {} } }
        fn new() { for i in 0..=7 {} }
    }";
    assert_eq!(census(source), Census { functions: 1, inclusive_ranges: 1 });
}

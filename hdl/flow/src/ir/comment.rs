//! Rust's doc comments, as an export keeps them.

/// Doc comments, outermost first.
#[derive(Clone, Debug, Default)]
pub struct Comment(pub Vec<&'static str>);

/// Modules that differ only in their comments are one module, so no name depends on a comment.
impl PartialEq for Comment {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Comment {
    /// Its lines, without rustdoc's links.
    pub fn lines(&self) -> Vec<String> {
        self.0.iter().flat_map(|text| text.lines()).map(without_links).collect()
    }
}

/// `[text](target)` and ``[`name`]`` lose their brackets. An index such as `bits[3]` keeps them.
fn without_links(line: &str) -> String {
    let Some((before, rest)) = line.split_once('[') else { return line.to_owned() };
    let Some((text, after)) = rest.split_once(']') else { return line.to_owned() };
    match after.strip_prefix('(').and_then(|target| target.split_once(')')) {
        Some((_, after)) => format!("{before}{text}{}", without_links(after)),
        None if text.starts_with('`') => format!("{before}{text}{}", without_links(after)),
        None => format!("{before}[{text}]{}", without_links(after)),
    }
}

#[cfg(test)]
mod tests {
    use super::without_links;

    #[test]
    fn links_lose_their_targets_and_indices_stay() {
        let line = "The [init word](a::b) of [`Top`] is `din[31:0]`, or [`x`](y). [";
        assert_eq!(without_links(line), "The init word of `Top` is `din[31:0]`, or `x`. [");
    }
}

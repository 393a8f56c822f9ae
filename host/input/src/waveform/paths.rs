//! The text of signals' paths.

const SUGGESTIONS: usize = 5;
/// How much of two paths is compared, so that long ones cost no more than short ones.
const COMPARED_BYTES: usize = 48;

/// A path as the hierarchy spells it. It has no backslashes or spaces from escaped names, and
/// nothing that a terminal would obey. A struct's member `req[ar]` becomes `req.ar`.
pub fn plain(path: &str) -> String {
    let mut text = String::with_capacity(path.len());
    let (mut letters, mut in_member) = (path.chars().peekable(), false);
    while let Some(letter) = letters.next() {
        match letter {
            '\\' | ' ' => {}
            '[' if letters.peek().is_none_or(|&next| next.is_alphabetic() || next == '_') => {
                in_member = true;
                text.push('.');
            }
            ']' if in_member => in_member = false,
            _ if letter.is_control() => text.push(char::REPLACEMENT_CHARACTER),
            _ => text.push(letter),
        }
    }
    text
}

/// The few paths most like `wanted`. One that only adds scopes before it comes first.
pub fn nearest(wanted: &str, paths: impl Iterator<Item = impl AsRef<str>>) -> Vec<String> {
    let wanted = wanted.to_ascii_lowercase().into_bytes();
    let mut best: Vec<(usize, usize, String)> = Vec::new();
    for path in paths {
        let path = path.as_ref();
        let distance = distance(&wanted, path.to_ascii_lowercase().as_bytes());
        let rank = (distance, path.len(), path);
        if let Err(place @ ..SUGGESTIONS) =
            best.binary_search_by(|other| (other.0, other.1, other.2.as_str()).cmp(&rank))
        {
            best.insert(place, (distance, path.len(), path.to_owned()));
            best.truncate(SUGGESTIONS);
        }
    }
    best.into_iter().map(|(.., path)| path).collect()
}

fn distance(wanted: &[u8], path: &[u8]) -> usize {
    if path.ends_with(wanted) {
        return 0;
    }
    let shared = wanted.iter().zip(path).take_while(|(one, other)| one == other).count();
    let [(one_skips, one), (other_skips, other)] = [wanted, path].map(|text| {
        let skipped = (text.len() - shared).saturating_sub(COMPARED_BYTES);
        (skipped, text[shared + skipped..].to_vec())
    });
    one_skips.max(other_skips) + strsim::generic_levenshtein(&one, &other)
}

/// Splits `name[left]` or `name[left:right]`.
pub fn split_range(path: &str) -> Option<(&str, i64, Option<i64>)> {
    let (base, range) = path.strip_suffix(']')?.rsplit_once('[')?;
    Some(match range.split_once(':') {
        Some((left, right)) => (base, left.parse().ok()?, Some(right.parse().ok()?)),
        None => (base, range.parse().ok()?, None),
    })
}

/// A path up to and with its last dot.
pub fn scope_of(path: &str) -> &str {
    &path[..path.rfind('.').map_or(0, |dot| dot + 1)]
}

/// The name in which a prefix ends, be it a scope's.
pub fn last_name(prefix: &str) -> &str {
    let prefix = prefix.trim_end_matches('.');
    &prefix[scope_of(prefix).len()..]
}

/// The runs of letters and digits in a name.
pub fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// Quotes a word for a shell, if it needs that.
pub fn quoted(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_.=/-".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

//! Typed values out of TOML tables, each with its place.

use hsc_host::{EventEntry, TypeMask, text};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{ConfigFault, Placed, Span, advice};
use crate::Size;

/// One `[[event]]` or `[[counter]]`.
pub(crate) struct Section<'a> {
    kind: &'static str,
    table: &'a DeTable<'a>,
    header: Span,
}

/// A key's value.
pub(crate) struct Value<'a> {
    key: &'static str,
    value: &'a Spanned<DeValue<'a>>,
}

/// Refuses the first key that is not among the known ones.
pub(crate) fn check_keys(table: &DeTable, known: &[&str]) -> Result<(), Placed> {
    let unknown = table.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
    unknown.min_by_key(|key| key.span().start).map_or(Ok(()), |key| {
        let name = key.get_ref();
        let shown = text::excerpt(name.as_bytes());
        Err(ConfigFault::UnknownKey(shown, advice(name, known)).at(key.span()))
    })
}

impl<'a> Section<'a> {
    /// Every section of one kind. They may have only these keys.
    pub fn all(
        root: &'a DeTable<'a>,
        kind: &'static str,
        keys: &[&str],
    ) -> Result<Vec<Self>, Placed> {
        let Some(list) = root.get(kind) else { return Ok(Vec::new()) };
        let wrong = |span| ConfigFault::Value(kind, "a section in double brackets").at(span);
        let section = |item: &'a Spanned<DeValue<'a>>| {
            let table = item.get_ref().as_table().ok_or_else(|| wrong(item.span()))?;
            check_keys(table, keys)?;
            Ok(Self { kind, table, header: item.span() })
        };
        list.get_ref().as_array().ok_or_else(|| wrong(list.span()))?.iter().map(section).collect()
    }

    pub fn optional(&self, key: &'static str) -> Option<Value<'a>> {
        self.table.get(key).map(|value| Value { key, value })
    }

    pub fn required(&self, key: &'static str) -> Result<Value<'a>, Placed> {
        let missing = || ConfigFault::MissingKey(self.kind, key).at(self.header.clone());
        self.optional(key).ok_or_else(missing)
    }
}

impl<'a> Value<'a> {
    pub fn span(&self) -> Span {
        self.value.span()
    }

    pub fn must_be(&self, what: &'static str) -> Placed {
        ConfigFault::Value(self.key, what).at(self.span())
    }

    pub fn name(&self) -> Result<&'a str, Placed> {
        let name = self.value.get_ref().as_str().ok_or_else(|| self.must_be("a name in quotes"))?;
        let unprintable = |c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER;
        if name.trim().is_empty() || name.contains(unprintable) {
            return Err(self.must_be("printable UTF-8 text, and not empty"));
        }
        Ok(name)
    }

    pub fn number(&self) -> Result<u64, Placed> {
        let number = match self.value.get_ref() {
            // Not through `i64`, which the upper half of a 64-bit address space exceeds.
            DeValue::Integer(digits) => u64::from_str_radix(digits.as_str(), digits.radix()).ok(),
            DeValue::String(digits) => text::number(digits.trim().as_bytes()),
            _ => None,
        };
        number.ok_or_else(|| self.must_be("a whole number, not negative, of at most 64 bits"))
    }

    pub fn bytes(&self) -> Result<u64, Placed> {
        match self.value.get_ref().as_str().map(str::parse) {
            Some(Ok(Size(bytes))) => Ok(bytes),
            Some(Err(error)) => Err(ConfigFault::Address(error).at(self.span())),
            None => self.number(),
        }
    }

    /// A list of type names, or one string of them.
    pub fn types(&self) -> Result<TypeMask, Placed> {
        const SORT: &str =
            "a list of type names, such as [\"read\", \"write\"]; leave it out for all";
        let items = match self.value.get_ref() {
            DeValue::Array(items) => &items[..],
            _ => std::slice::from_ref(self.value),
        };
        let mask_of = |item: &Spanned<DeValue>| {
            let names = item.get_ref().as_str().ok_or_else(|| self.must_be(SORT))?;
            let mask = names.parse().map_err(|error| ConfigFault::Type(error).at(item.span()))?;
            EventEntry::check_types(mask)
                .map_err(|error| ConfigFault::Table(error).at(item.span()))?;
            Ok(mask)
        };
        match &items.iter().map(mask_of).collect::<Result<Vec<TypeMask>, Placed>>()?[..] {
            [only] => Ok(*only),
            // `all` has no bits, so it would vanish beside another name.
            masks if masks.is_empty() || masks.contains(&TypeMask::ALL) => Err(self.must_be(SORT)),
            masks => TypeMask::from_bits(masks.iter().fold(0, |bits, mask| bits | mask.bits()))
                .map_err(|error| ConfigFault::Type(error).at(self.span())),
        }
    }
}

//! The manual's register page.

use hsc_regmap::{Access, Field, Register, reg};

const INTRODUCTION: &str = "\
# Registers

<!-- Generated from the table in hsc-regmap. -->

Registers have 32 bits, and offsets count bytes. No read has a side effect. Bits and offsets that
are not named here read as zero and ignore writes. A *keyed* register takes only a whole word with
0xc5 in its low byte: a serial link sends that byte last, so a write that has lost any byte is
ignored. A *table* register takes only whole words, and only while the monitor is disabled. Read a
write back to know that it arrived.
";

pub(super) fn lines() -> Vec<String> {
    let mut lines = vec![INTRODUCTION.to_owned()];
    lines.extend(["| Offset | Name | Words | Access |".into(), "|---|---|---|---|".into()]);
    lines.extend(reg::all().map(summary));
    for register in reg::all() {
        lines.push(format!("\n## {}\n\n{}", register.name, register.doc));
        if !register.fields.is_empty() {
            lines.extend(["\n| Bits | Field | Meaning |".into(), "|---|---|---|".into()]);
            lines.extend(register.fields.iter().map(field));
        }
    }
    lines
}

fn summary(register: &Register) -> String {
    let Register { offset, name, words, .. } = register;
    let access = match register.access {
        Access::ReadOnly => "read",
        Access::Keyed => "keyed",
        Access::Table => "table",
        _ => "read, write",
    };
    format!("| {offset:#07x} | [{name}](#{name}) | {words} | {access} |")
}

fn field(field: &Field) -> String {
    let Field { name, lsb, width, doc, .. } = field;
    let bits = if *width == 1 { lsb.to_string() } else { format!("{}:{lsb}", lsb + width - 1) };
    format!("| {bits} | {name} | {doc} |")
}

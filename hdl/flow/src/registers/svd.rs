//! The map in CMSIS-SVD.

use hsc_regmap::{Register, code, reg};

use super::{is_memory, is_writable};

fn description(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<description>{text}</description>")
}

pub(super) fn lines(base: u64) -> Vec<String> {
    let memories = || reg::all().filter(|register| is_memory(register));
    let first_memory = memories().map(|memory| memory.offset).min().unwrap_or(reg::SPAN);
    let mut lines = vec![format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<device schemaVersion="1.1">
  <name>HSC</name>
  <version>{}</version>
  <description>HSC memory monitor</description>
  <addressUnitBits>8</addressUnitBits>
  <width>32</width>
  <size>32</size>
  <peripherals>
    <peripheral>
      <name>HSC</name>
      <baseAddress>{base:#x}</baseAddress>
      <addressBlock><offset>0</offset><size>{first_memory:#x}</size><usage>registers</usage></addressBlock>"#,
        code::VERSION,
    )];
    for memory in memories() {
        let place =
            format!("<offset>{:#x}</offset><size>{:#x}</size>", memory.offset, 4 * memory.words);
        lines.push(format!("      <addressBlock>{place}<usage>buffer</usage></addressBlock>"));
    }
    lines.push("      <registers>".into());
    for register in reg::all().filter(|register| !is_memory(register)) {
        lines.extend(element(register).into_iter().map(|line| format!("        {line}")));
    }
    lines.push("      </registers>\n    </peripheral>\n  </peripherals>\n</device>".into());
    lines
}

fn element(register: &Register) -> Vec<String> {
    let (mut lines, mut name) = (vec!["<register>".to_owned()], register.name.to_uppercase());
    if register.words > 1 {
        lines.push(format!("  <dim>{}</dim><dimIncrement>4</dimIncrement>", register.words));
        name += "[%s]";
    }
    let access = if is_writable(register) { "read-write" } else { "read-only" };
    lines.push(format!("  <name>{name}</name>"));
    lines.push(format!("  {}", description(register.doc)));
    lines.push(format!(
        "  <addressOffset>{:#x}</addressOffset><access>{access}</access>",
        register.offset
    ));
    if !register.fields.is_empty() {
        lines.push("  <fields>".into());
        lines.extend(register.fields.iter().map(|field| {
            let bits =
                format!("<bitOffset>{}</bitOffset><bitWidth>{}</bitWidth>", field.lsb, field.width);
            format!(
                "    <field><name>{}</name>{}{bits}</field>",
                field.name,
                description(field.doc)
            )
        }));
        lines.push("  </fields>".into());
    }
    lines.push("</register>".into());
    lines
}

//! The map in SystemRDL.

use hsc_regmap::reg;

use super::is_writable;

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\\\""))
}

pub(super) fn lines() -> Vec<String> {
    let mut lines = vec![
        "// The registers of an HSC memory monitor, from `hsc regs`.".into(),
        "addrmap hsc {\n    name = \"HSC memory monitor\";\n    default regwidth = 32;".into(),
    ];
    for register in reg::all() {
        let access = if is_writable(register) { "sw = rw; hw = r;" } else { "sw = r; hw = w;" };
        lines.push(format!("\n    reg {{\n        desc = {};", quoted(register.doc)));
        for field in register.fields {
            let (doc, msb) = (quoted(field.doc), field.lsb + field.width - 1);
            lines.push(format!(
                "        field {{ desc = {doc}; {access} }} {}[{msb}:{}];",
                field.name, field.lsb
            ));
        }
        if register.fields.is_empty() {
            lines.push(format!("        field {{ {access} }} VALUE[31:0];"));
        }
        let count =
            if register.words > 1 { format!("[{}]", register.words) } else { String::new() };
        lines.push(format!("    }} {}{count} @ {:#x};", register.name, register.offset));
    }
    lines.push("};".into());
    lines
}

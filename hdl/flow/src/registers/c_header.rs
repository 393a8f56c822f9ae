//! The map as C macros.

use hsc_regmap::code::{self, kind, opcode, reason, tag};
use hsc_regmap::{Field, Profile, record, reg};

const CODES: [(&str, u32); 17] = [
    ("IDENTITY_VALUE", code::IDENTITY),
    ("VERSION_VALUE", code::VERSION),
    ("KEY", code::KEY),
    ("OPCODE_RESET", opcode::RESET),
    ("OPCODE_INIT", opcode::INIT),
    ("OPCODE_SWAP_ALL", opcode::SWAP_ALL),
    ("OPCODE_GLOBAL", opcode::GLOBAL),
    ("OPCODE_SWAP_COUNTER", opcode::SWAP_COUNTER),
    ("REASON_EVICTED", reason::EVICTED),
    ("REASON_OVERFLOW", reason::OVERFLOW),
    ("REASON_FLUSHED", reason::FLUSHED),
    ("KIND_UNKNOWN", kind::UNKNOWN),
    ("KIND_READ", kind::READ),
    ("KIND_WRITE", kind::WRITE),
    ("KIND_LOCK", kind::LOCK),
    ("TAG_DYNAMIC", tag::DYNAMIC),
    ("TAG_STATIC", tag::STATIC),
];

pub(super) fn define(name: &str, value: u32) -> String {
    format!("#define HSC_{name} {value:#x}u")
}

pub(super) fn lines(base: u64) -> Vec<String> {
    let mut lines = vec![
        "/* The registers of an HSC memory monitor, from `hsc regs`. Offsets count bytes. */"
            .into(),
        "#ifndef HSC_REGISTERS_H\n#define HSC_REGISTERS_H\n".into(),
        format!("#ifndef HSC_BASE\n#define HSC_BASE {base:#x}u\n#endif"),
        define("SPAN", reg::SPAN),
    ];
    lines.extend(CODES.map(|(name, value)| define(name, value)));
    for (bit, name) in hsc_regmap::transaction::NAMES.iter().enumerate() {
        lines.push(define(&format!("TYPE_{}", name.to_uppercase()), 1 << bit));
    }
    for register in reg::all() {
        let name = register.name.to_uppercase();
        lines.push(format!("\n/* {} */", register.doc));
        lines.push(define(&format!("{name}_OFFSET"), register.offset));
        lines.push(define(&format!("{name}_WORDS"), register.words));
        for field in register.fields {
            lines.push(define(&format!("{name}_{}_SHIFT", field.name), field.lsb));
            lines.push(define(&format!("{name}_{}_MASK", field.name), field.mask()));
        }
    }
    for profile in Profile::ALL {
        let (name, layout) = (format!("RECORD_{}", profile.name.to_uppercase()), profile.record);
        lines
            .push(format!("\n/* A record of profile {profile}, as one number: low word first. */"));
        lines.push(define(&format!("{name}_WORDS"), layout.words as u32));
        let shared = [record::COUNT, record::REASON, record::KIND, record::TAG];
        let own = [layout.source, layout.destination, layout.base, layout.counter];
        for Field { name: field, lsb, width, .. } in [shared, own].concat() {
            lines.push(define(&format!("{name}_{field}_SHIFT"), lsb));
            lines.push(define(&format!("{name}_{field}_BITS"), width));
        }
    }
    lines.push("\n#endif".into());
    lines
}

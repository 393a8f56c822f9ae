//! The map as LiteX's `csr.csv`.

use hsc_regmap::reg;

use super::{is_memory, is_writable};

/// LiteX joins a register's words high word first, so each word of an array is a register.
pub(super) fn lines(base: u64) -> Vec<String> {
    let mut lines = vec![
        "# The registers of an HSC memory monitor, from `hsc regs`.".into(),
        format!("csr_base,hsc,{base:#010x},,"),
    ];
    for register in reg::all() {
        let (name, address) = (register.name, base + u64::from(register.offset));
        let access = if is_writable(register) { "rw" } else { "ro" };
        if is_memory(register) {
            lines.push(format!(
                "memory_region,hsc_{name},{address:#010x},{},io",
                4 * register.words
            ));
            continue;
        }
        for word in 0..u64::from(register.words) {
            let index = if register.words > 1 { word.to_string() } else { String::new() };
            lines.push(format!(
                "csr_register,hsc_{name}{index},{:#010x},1,{access}",
                address + 4 * word
            ));
        }
    }
    lines.push("constant,config_csr_data_width,32,,".into());
    lines.push("constant,config_bus_address_width,32,,".into());
    lines
}

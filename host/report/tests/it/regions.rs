//! Memory maps in each format.

use hsc_report::MemoryMap;

fn regions(text: &str) -> Vec<String> {
    let map = MemoryMap::read("map", text.as_bytes()).unwrap();
    map.regions().iter().map(|it| format!("{} {:x} {:x}", it.name, it.first, it.last)).collect()
}

fn refusal(text: &str) -> String {
    MemoryMap::read("map", text.as_bytes()).unwrap_err().to_string()
}

const CSR: &str = "#---- Auto-generated
csr_base,ctrl,0xf0000000,,
csr_base,uart,0xf0001800,,
csr_register,ctrl_reset,0xf0000000,1,rw
constant,config_csr_data_width,32,,
memory_region,flash,0x00000000,1048576,cached
memory_region,rom,0x00040000,32768,cached+linker
memory_region,csr,0xf0000000,65536,io
";

#[test]
fn litex_s_banks_and_linker_regions_take_their_bytes_from_the_regions_around_them() {
    let expected = [
        "flash 0 3ffff",
        "rom 40000 47fff",
        "flash 48000 fffff",
        "ctrl f0000000 f00007ff",
        "csr f0000800 f00017ff",
        "uart f0001800 f0001fff",
        "csr f0002000 f000ffff",
    ];
    assert_eq!(regions(CSR), expected);
    let quoted =
        format!("\u{feff}My SoC\r\n\r\n\"{}", CSR.replace(',', "\";\"").replace('\n', "\"\r\n\""));
    assert_eq!(regions(&quoted.replace("memory_region", "Memory_Region")), expected);
    assert!(refusal(&CSR.replace(",csr,", ",,")).contains("line 8: `name` must be given"));
    assert!(
        refusal(&CSR.replace("+linker", "")).contains("line 7: regions `flash` and `rom` overlap")
    );
    assert!(
        refusal(&CSR.replace("65536", "6.5E+4")).contains("line 8: `size` must be a whole number")
    );
}

fn svd(peripherals: &str, rest: &str) -> String {
    format!(
        "<?xml version='1.0'?>\n<device><peripherals>\n{peripherals}\n</peripherals>{rest}</device>"
    )
}

fn peripheral(name: &str, base: u64, last_register: u64) -> String {
    format!(
        "<peripheral><name>{name}</name><baseAddress>{base:#x}</baseAddress>
         <addressBlock><offset>0</offset><size>0x400</size></addressBlock><registers><cluster>
         <addressOffset>{last_register}</addressOffset><register><name>R</name>
         <addressOffset>0</addressOffset></register></cluster></registers></peripheral>"
    )
}

#[test]
fn an_svd_s_peripherals_inherit_repeat_and_end_at_the_next_where_no_register_is() {
    let others = "
        <peripheral derivedFrom='ADC1'><name>ADC2</name><baseAddress>0x1100</baseAddress></peripheral>
        <peripheral derivedFrom='ADC1'><name>VIEW</name><baseAddress>0x1000</baseAddress>
          <alternatePeripheral>ADC1</alternatePeripheral></peripheral>
        <peripheral derivedFrom='ADC1'><dim>2</dim><dimIncrement>0x1000</dimIncrement>
          <name>T%s&amp;</name><baseAddress>0x4000</baseAddress></peripheral>";
    let file = |last_register| svd(&(peripheral("ADC1", 0x1000, last_register) + others), "");
    let expected = ["ADC1 1000 10ff", "ADC2 1100 14ff", "T0& 4000 43ff", "T1& 5000 53ff"];
    assert_eq!(regions(&file(0xfc)), expected);
    assert!(refusal(&file(0x100)).contains("`ADC1` and `ADC2` overlap from 0x1100 to 0x13ff"));
    let around = svd(&(peripheral("CORE", 0x1000, 0x3f0) + &peripheral("TICK", 0x1010, 8)), "");
    assert_eq!(regions(&around), ["CORE 1000 100f", "TICK 1010 101b", "CORE 101c 13ff"]);
    assert!(refusal(&file(0)[..200]).contains("not valid XML"));
    assert!(refusal(&file(0).replace(">2<", ">99999999999<")).contains("`dim` must be smaller"));
    let no_base = svd("<peripheral><name>A</name></peripheral>", "");
    assert!(refusal(&no_base).contains("line 3: this has no <baseAddress>"));
}

#[test]
fn litex_s_svd_has_memories_too() {
    let memory = "<vendorExtensions><memoryRegions><memoryRegion><name>CSR</name>
        <baseAddress>0x0</baseAddress><size>0x10000</size></memoryRegion></memoryRegions></vendorExtensions>";
    let found = regions(&svd(&peripheral("UART", 0x800, 0), memory));
    assert_eq!(found, ["CSR 0 7ff", "UART 800 bff", "CSR c00 ffff"]);
}

#[test]
fn lld_s_map_gives_the_sections_that_are_loaded() {
    let map = "     VMA      LMA     Size Align Out     In      Symbol
       0        0       40     4 .text
       0        0       40     4         a.o:(.text)
       0        0       40     1                 main
    1000     1000        8     8 .tbss
    1000     1000      100    16 .bss
    1100     1100        0     1 _end = .
       0        0       86     1 .comment
";
    assert_eq!(regions(map), [".text 0 3f", ".bss 1000 10ff"]);
}

#[test]
fn toml_gives_a_region_by_its_size_or_its_last_byte() {
    let map = "[[region]]\nname = 'top'\nfrom = 0xffff_ffff_ffff_f000\nsize = '4KiB'\n
               [[region]]\nname = 'low'\nfrom = 0\nto = 0xfff\n";
    assert_eq!(regions(map), ["low 0 fff", "top fffffffffffff000 ffffffffffffffff"]);
    for (old, new, message) in [
        ("4KiB", "8KiB", "line 2: this region passes the end"),
        ("4KiB", "0", "line 4: `size` must be above 0"),
        ("from = 0\n", "from = 0x2000\n", "line 7: the bounds are reversed"),
        ("to = 0xfff", "to = 0xffff_ffff_ffff_f000", "line 7: regions `top` and `low` overlap"),
        ("to = 0xfff", "to = 0xfff\nsize = 1", "line 10: `size` must be left out beside `to`"),
        ("to = 0xfff", "", "line 6: this [[region]] has no `to`"),
        ("size", "sise", "line 4: unknown key `sise`: did you mean `size`?"),
        (map, "", "there is no region"),
        (map, "address,type\n0x10,read\n", "line 1: this is no csr.csv, SVD file or linker map"),
    ] {
        let refusal = refusal(&map.replace(old, new));
        assert!(refusal.contains(message), "{refusal}");
    }
}

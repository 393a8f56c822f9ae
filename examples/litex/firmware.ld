/* LiteX writes the regions, and the CPU starts at the ROM's first word. */
INCLUDE generated/regions.ld
ENTRY(_start)
SECTIONS {
    .text : { *(.start) *(.text*) *(.rodata* .srodata*) } > rom
    /* Nothing clears or loads the RAM, so the firmware has no initial values there. */
    .bss (NOLOAD) : { *(.bss* .sbss*) } > sram
    stack_top = ORIGIN(sram) + LENGTH(sram);
}

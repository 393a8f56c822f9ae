/* The RAM of soc.v. The CPU starts at its first word. */
MEMORY { ram : ORIGIN = 0, LENGTH = 16K }
ENTRY(_start)
SECTIONS {
    .text : { *(.start) *(.text*) *(.rodata* .srodata*) } > ram
    .data ALIGN(4K) : { *(.data* .sdata*) *(.bss* .sbss*) } > ram
    stack_top = ORIGIN(ram) + LENGTH(ram);
}

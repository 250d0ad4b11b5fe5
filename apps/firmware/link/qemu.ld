INCLUDE budget.ld
ENTRY(_start)

SECTIONS {
  . = 0x80000000;
  .text : { KEEP(*(.text.start)) *(.text .text.*) }
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
  /* QEMU is slow to write to a page that holds code. */
  .data : ALIGN(4K) { *(.data .data.* .sdata .sdata.*) }
  .bss (NOLOAD) : ALIGN(4) { _bss_start = .; *(.bss .bss.* .sbss .sbss.*) . = ALIGN(4); _bss_end = .; }
  /DISCARD/ : { *(.eh_frame) }

  _guard_start = ALIGN(4K);
  _stack_end = _guard_start + 1M;
  _stack_start = _stack_end + STACK_BUDGET;
}

_firmware_bytes = SIZEOF(.text) + SIZEOF(.rodata) + SIZEOF(.data);

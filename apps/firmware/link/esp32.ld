INCLUDE budget.ld
_firmware_bytes = SIZEOF(.text) + SIZEOF(.rodata) + SIZEOF(.data) + SIZEOF(.rwtext);
/* The rest is for esp-hal's own frames and its guard word, which QEMU does not have. */
ASSERT(_stack_start - _stack_end >= STACK_BUDGET + 4K, "This chip has less stack than QEMU tests the firmware with.");

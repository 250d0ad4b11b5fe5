INCLUDE budget.ld
_firmware_bytes = SIZEOF(.text) + SIZEOF(.rodata) + SIZEOF(.data) + SIZEOF(.rwtext);

/* QEMU gets exactly this much stack and traps beyond it, so what passes there fits every chip. */
STACK_BUDGET = 136K;

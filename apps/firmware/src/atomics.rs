//! Atomic operations for a core that has none, such as the ESP32-C3's. rustls needs `Arc`, so the target file claims
//! them and LLVM calls these. With one core it is enough to mask interrupts.

use core::arch::asm;

/// Replaces the value by what `change` makes of it, and gives the old one.
unsafe fn update<T: Copy>(place: *mut T, change: impl FnOnce(T) -> T) -> T {
    const INTERRUPTS_ENABLED: usize = 1 << 3;
    let status: usize;
    // SAFETY: the firmware runs in machine mode, and the compiler passes a valid, aligned address.
    unsafe {
        asm!("csrrc {}, mstatus, {}", out(reg) status, in(reg) INTERRUPTS_ENABLED);
        let old = place.read_volatile();
        place.write_volatile(change(old));
        asm!("csrs mstatus, {}", in(reg) status & INTERRUPTS_ENABLED);
        old
    }
}

macro_rules! operations {
    ($($name:ident: $type:ty = |$old:pat_param, $($argument:ident),+| $new:expr;)+) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(place: *mut $type, $($argument: $type),+) -> $type {
            // SAFETY: the address is passed on as it came.
            unsafe { update(place, |$old| $new) }
        }
    )+};
}

operations! {
    __sync_fetch_and_add_4: u32 = |old, value| old.wrapping_add(value);
    __sync_fetch_and_sub_4: u32 = |old, value| old.wrapping_sub(value);
    __sync_fetch_and_and_4: u32 = |old, value| old & value;
    __sync_fetch_and_or_4: u32 = |old, value| old | value;
    __sync_lock_test_and_set_4: u32 = |_, value| value;
    __sync_val_compare_and_swap_4: u32 = |old, expected, value| if old == expected { value } else { old };
}

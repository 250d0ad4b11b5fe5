//! How deep a call goes: paint the free stack, and see afterwards how much of the paint is left.

use core::arch::asm;

unsafe extern "C" {
    /// The lowest address.
    static mut _stack_end: u32;
    static _stack_start: u32;
}

const PAINT: u32 = 0xa5c3_5a3c;
/// esp-hal watches a word near the end, and traps on a write to it.
const GUARD_BYTES: usize = 256;

pub fn size() -> usize {
    (&raw const _stack_start).addr() - (&raw const _stack_end).addr()
}

#[inline(never)]
pub fn peak_of(work: &mut dyn FnMut()) -> usize {
    let (bottom, top): (*mut u32, *mut u32);
    bottom = (&raw mut _stack_end).wrapping_byte_add(GUARD_BYTES);
    // SAFETY: RISC-V has no red zone, so nothing below the stack pointer is in use. The loop is in assembly so that it
    // calls nothing, which would put a frame there.
    unsafe {
        asm!(
            "mv {top}, sp",
            "2: sw {paint}, 0({word})",
            "addi {word}, {word}, 4",
            "bltu {word}, sp, 2b",
            top = out(reg) top,
            word = inout(reg) bottom => _,
            paint = in(reg) PAINT,
        );
    }
    work();
    let mut word = bottom;
    // SAFETY: these are the words painted above.
    while word < top && unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    top.addr() - word.addr()
}

//! What liboqs' `common.c` and `rand.c` would provide: memory from Rust's allocator, and the caller's randomness.

use alloc::alloc::{self as heap, Layout};
use core::ffi::c_int;
use core::slice;

use crate::RandomSource;

#[cfg(not(target_os = "none"))]
thread_local!(static RANDOM: core::cell::Cell<Option<RandomSource>> = const { core::cell::Cell::new(None) });

#[cfg(target_os = "none")]
static RANDOM: Shared = Shared(critical_section::Mutex::new(core::cell::Cell::new(None)));

/// A chip has no threads, and no storage of their own for them.
#[cfg(target_os = "none")]
struct Shared(critical_section::Mutex<core::cell::Cell<Option<RandomSource>>>);

#[cfg(target_os = "none")]
impl Shared {
    fn get(&self) -> Option<RandomSource> {
        critical_section::with(|section| self.0.borrow(section).get())
    }

    fn set(&self, random: Option<RandomSource>) {
        critical_section::with(|section| self.0.borrow(section).set(random));
    }
}

/// Each SHA-3 front end fills in its function pointers on first use, without a lock.
#[cfg(not(target_os = "none"))]
fn prepare_for_threads() {
    unsafe extern "C" {
        fn OQS_SHA3_shake128(output: *mut u8, output_length: usize, input: *const u8, input_length: usize);
        fn OQS_SHA3_shake128_x4_inc_init(state: *mut *mut u8);
        fn OQS_SHA3_shake128_x4_inc_ctx_release(state: *mut *mut u8);
    }
    static DISPATCH: std::sync::Once = std::sync::Once::new();
    // SAFETY: the buffers have the stated lengths, and the x4 state is a struct of one pointer.
    DISPATCH.call_once(|| unsafe {
        OQS_SHA3_shake128([0].as_mut_ptr(), 1, [0].as_ptr(), 1);
        let mut state = std::ptr::null_mut();
        OQS_SHA3_shake128_x4_inc_init(&raw mut state);
        OQS_SHA3_shake128_x4_inc_ctx_release(&raw mut state);
    });
}

/// Runs one liboqs function and tells whether it succeeded.
pub(crate) fn call(random: Option<RandomSource>, function: impl FnOnce() -> c_int) -> bool {
    #[cfg(not(target_os = "none"))]
    prepare_for_threads();
    RANDOM.set(random);
    function() == 0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn OQS_randombytes(buffer: *mut u8, length: usize) {
    let random = RANDOM.get().expect("a call that draws randomness was given a source");
    // SAFETY: liboqs passes a writable buffer of this length, which is initialised before Rust sees it.
    random(unsafe {
        buffer.write_bytes(0, length);
        slice::from_raw_parts_mut(buffer, length)
    });
}

/// C frees a block without saying how long it is, so its length is kept in a header. The header's size is also the
/// largest alignment that liboqs asks for.
const HEADER: usize = 32;

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size.saturating_add(HEADER), HEADER).expect("liboqs allocates no more than a message")
}

#[unsafe(no_mangle)]
extern "C" fn OQS_MEM_malloc(size: usize) -> *mut u8 {
    // SAFETY: the layout is never empty, and starts with an aligned header.
    unsafe {
        let block = heap::alloc(layout(size));
        if block.is_null() {
            heap::handle_alloc_error(layout(size));
        }
        block.cast::<usize>().write(size);
        block.add(HEADER)
    }
}

#[unsafe(no_mangle)]
extern "C" fn OQS_MEM_aligned_alloc(alignment: usize, size: usize) -> *mut u8 {
    assert!(alignment <= HEADER);
    OQS_MEM_malloc(size)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn OQS_MEM_insecure_free(pointer: *mut u8) {
    if !pointer.is_null() {
        // SAFETY: the pointer came from `OQS_MEM_malloc`, so a header precedes it.
        unsafe {
            let block = pointer.sub(HEADER);
            heap::dealloc(block, layout(block.cast::<usize>().read()));
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn OQS_MEM_aligned_free(pointer: *mut u8) {
    // SAFETY: all allocations are made alike.
    unsafe { OQS_MEM_insecure_free(pointer) }
}

/// Nothing is wiped: a simulation's keys follow from its seed, and a board sends its own to the page.
#[unsafe(no_mangle)]
unsafe extern "C" fn OQS_MEM_secure_free(pointer: *mut u8, _length: usize) {
    // SAFETY: all allocations are made alike.
    unsafe { OQS_MEM_insecure_free(pointer) }
}

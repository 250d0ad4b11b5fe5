//! The public-key work of one TLS 1.3 handshake with ML-KEM-512 and Falcon-512, and nothing else. The benchmark builds
//! it as a WASM module, to set a whole simulated handshake against.
#![allow(unsafe_code, reason = "exports a function by name")]

use std::cell::Cell;

use lab_liboqs::kem::ML_KEM_512;
use lab_liboqs::signature::FALCON_512;

/// Xorshift, so that drawing costs next to nothing.
fn random(bytes: &mut [u8]) {
    thread_local!(static STATE: Cell<u64> = const { Cell::new(1) });
    let mut state = STATE.get();
    for byte in bytes {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        *byte = state as u8;
    }
    STATE.set(state);
}

/// Each handshake verifies `certificates` signatures beside the server's own. Gives how many came out right.
#[unsafe(no_mangle)]
extern "C" fn handshakes(count: u32, certificates: u32) -> u32 {
    let (server, transcript) = (FALCON_512.generate(random), [0; 130]);
    let handshake = || {
        let share = ML_KEM_512.generate(random);
        let (ciphertext, secret) = ML_KEM_512.encapsulate(&share.public, random)?;
        let signature = FALCON_512.sign(&server.private, &transcript, random)?;
        let verified = (0..=certificates).all(|_| FALCON_512.verify(&server.public, &transcript, &signature));
        Some(verified && ML_KEM_512.decapsulate(&share.private, &ciphertext)? == secret)
    };
    (0..count).map(|_| u32::from(handshake() == Some(true))).sum()
}

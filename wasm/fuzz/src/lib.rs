//! Seeded damage to valid input, for the tests of parsers.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use lab_base::{Random, Seeds};

/// Calls `case` with so many generators, the same ones every time.
///
/// With `FUZZ_SECONDS` set it goes on for that long instead. `FUZZ_CASE` starts at the case that a failure named.
pub fn fuzz(cases: u64, mut case: impl FnMut(Random)) {
    let variable = |name| std::env::var(name).ok().map(|text| text.parse().expect("a whole number"));
    let first = variable("FUZZ_CASE").unwrap_or(0);
    let end = variable("FUZZ_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let mut done = 0;
    while end.map_or(done < cases, |end| Instant::now() < end) {
        let seed = first + done;
        let random = Seeds { seed, repeat: 0 }.stream("fuzz", 0);
        assert!(catch_unwind(AssertUnwindSafe(|| case(random))).is_ok(), "repeat this with FUZZ_CASE={seed}");
        done += 1;
    }
    println!("{done} cases");
}

pub fn pick<'a, T>(choices: &'a [T], random: &mut Random) -> &'a T {
    &choices[random.below(choices.len() as u64) as usize]
}

/// Makes one to three changes of the kinds that upset lengths, counts and types.
pub fn damage(bytes: &mut Vec<u8>, random: &mut Random) {
    for _ in 0..=random.below(3) {
        // Headers come first and padding last, so early places are likelier.
        let reach = (*pick(&[16, 128, 512, usize::MAX], random)).min(bytes.len());
        let start = random.below(reach as u64) as usize;
        let end = (start + 1 + random.below(8) as usize).min(bytes.len());
        match (random.below(10), bytes.get_mut(start)) {
            (0 | 1, Some(byte)) => *byte ^= 1 << random.below(8),
            (2, Some(byte)) => *byte = byte.wrapping_add(*pick(&[1, 2, 0xfe, 0xff], random)),
            (3, Some(byte)) => *byte = *pick(&[0, 1, 0x3f, 0x40, 0x7f, 0x80, 0xff], random),
            (4, _) => bytes[start..end].fill(*pick(&[0, 0xff], random)),
            (5, _) => random.fill(&mut bytes[start..end]),
            (6, _) => drop(bytes.drain(start..end)),
            (7, _) => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            (8, _) => bytes.truncate(start),
            _ => bytes.extend_from_within(start..),
        }
    }
}

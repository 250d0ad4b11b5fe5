//! The event queue: earliest first, ties in the order of scheduling.

use std::collections::VecDeque;

use lab_base::{Span, Time};

const DIGIT_BITS: u32 = 6;
const DIGITS: usize = 1 << DIGIT_BITS;
const LEVELS: usize = u64::BITS.div_ceil(DIGIT_BITS) as usize;

/// A radix heap. An event is filed under the highest digit in which its time differs from now, and moves to a lower level
/// only when the clock reaches that digit. So far-off timers, which are most of a large run's events, slow nothing down.
/// Equal times always share a bucket, and buckets keep their order.
pub struct EventQueue<E> {
    now: u64,
    due: VecDeque<E>,
    /// Level by level, and within a level by digit, which is the order of time.
    buckets: Vec<Vec<(u64, E)>>,
    /// A bit for each bucket that holds events.
    filled: [u64; LEVELS],
}

impl<E> Default for EventQueue<E> {
    fn default() -> Self {
        let buckets = (0..LEVELS * DIGITS).map(|_| Vec::new()).collect();
        Self { now: 0, due: VecDeque::new(), buckets, filled: [0; LEVELS] }
    }
}

impl<E> EventQueue<E> {
    /// The time of the last event taken.
    pub fn now(&self) -> Time {
        Time::at(Span::nanos(self.now))
    }

    pub fn next_time(&self) -> Option<Time> {
        let nanos = if self.due.is_empty() { earliest(&self.buckets[self.first_bucket()?])? } else { self.now };
        Some(Time::at(Span::nanos(nanos)))
    }

    /// A time that has passed means now.
    pub fn schedule(&mut self, at: Time, event: E) {
        self.file(at.elapsed().as_nanos(), event);
    }

    /// Takes the next event and moves the clock to it.
    pub fn pop(&mut self) -> Option<E> {
        if self.due.is_empty() {
            let index = self.first_bucket()?;
            self.filled[index / DIGITS] &= !(1 << (index % DIGITS));
            let mut bucket = std::mem::take(&mut self.buckets[index]);
            self.now = earliest(&bucket)?;
            for (at, event) in bucket.drain(..) {
                self.file(at, event);
            }
            // Small buckets are filled again and again; large ones would only hold on to memory.
            if bucket.capacity() <= 4 * DIGITS {
                self.buckets[index] = bucket;
            }
        }
        self.due.pop_front()
    }

    fn file(&mut self, at: u64, event: E) {
        if at <= self.now {
            return self.due.push_back(event);
        }
        let level = (at ^ self.now).ilog2() / DIGIT_BITS;
        let digit = (at >> (level * DIGIT_BITS)) as usize % DIGITS;
        self.filled[level as usize] |= 1 << digit;
        self.buckets[level as usize * DIGITS + digit].push((at, event));
    }

    fn first_bucket(&self) -> Option<usize> {
        let level = self.filled.iter().position(|digits| *digits != 0)?;
        Some(level * DIGITS + self.filled[level].trailing_zeros() as usize)
    }
}

fn earliest<E>(bucket: &[(u64, E)]) -> Option<u64> {
    bucket.iter().map(|(at, _)| *at).min()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn events_leave_by_time_and_then_by_scheduling(
            steps in prop::collection::vec((0..6u64, 0..61u32, any::<bool>(), 0..3usize), 0..200),
        ) {
            let (mut queue, mut sorted) = (EventQueue::default(), BTreeSet::new());
            let rest = (0, 0, false, steps.len() + 1);
            for (index, (small, shift, from_now, pops)) in steps.into_iter().chain([rest]).enumerate() {
                let at = if from_now { queue.now() } else { Time::ZERO } + Span::nanos(small << shift);
                queue.schedule(at, index);
                sorted.insert((at.max(queue.now()), index));
                for _ in 0..pops {
                    prop_assert_eq!(queue.next_time(), sorted.first().map(|(at, _)| *at));
                    prop_assert_eq!(queue.pop().map(|index| (queue.now(), index)), sorted.pop_first());
                }
            }
        }
    }
}

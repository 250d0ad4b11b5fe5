//! The event queue: earliest first, ties in the order of scheduling.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use lab_base::Time;

/// Events stay in a slab, so that the heap moves only small keys.
pub struct EventQueue<E> {
    now: Time,
    sequence: u64,
    heap: BinaryHeap<Reverse<(Time, u64, usize)>>,
    slots: Vec<Option<E>>,
    free: Vec<usize>,
}

impl<E> Default for EventQueue<E> {
    fn default() -> Self {
        Self { now: Time::ZERO, sequence: 0, heap: BinaryHeap::new(), slots: Vec::new(), free: Vec::new() }
    }
}

impl<E> EventQueue<E> {
    /// The time of the last event taken.
    pub fn now(&self) -> Time {
        self.now
    }

    pub fn next_time(&self) -> Option<Time> {
        self.heap.peek().map(|Reverse((at, ..))| *at)
    }

    /// A time that has passed means now.
    pub fn schedule(&mut self, at: Time, event: E) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        self.slots[slot] = Some(event);
        self.sequence += 1;
        self.heap.push(Reverse((at.max(self.now), self.sequence, slot)));
    }

    /// Takes the next event and moves the clock to it.
    pub fn pop(&mut self) -> Option<E> {
        let Reverse((at, _, slot)) = self.heap.pop()?;
        self.now = at;
        self.free.push(slot);
        self.slots[slot].take()
    }
}

#[cfg(test)]
mod tests {
    use lab_base::Span;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn events_leave_as_a_stable_sort_would_order_them(times in prop::collection::vec(0..20u64, 0..100)) {
            let mut queue = EventQueue::default();
            for (index, &time) in times.iter().enumerate() {
                queue.schedule(Time::at(Span::nanos(time)), index);
            }
            let mut sorted: Vec<usize> = (0..times.len()).collect();
            sorted.sort_by_key(|&index| times[index]);
            prop_assert_eq!(std::iter::from_fn(|| queue.pop()).collect::<Vec<_>>(), sorted);
        }
    }
}

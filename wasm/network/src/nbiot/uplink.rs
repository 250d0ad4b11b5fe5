//! The uplink's subcarriers, subframe by subframe.

use std::collections::VecDeque;

use super::Subframe;
use super::parameters::{Level, Rules};

/// A long transmission pauses for 40 ms after every 256, so that the device can tune again: TS 36.211 10.1.3.6.
const LONGEST_RUN: Subframe = 256;
const PAUSE: Subframe = 40;

/// Preambles lie 3.75 kHz apart.
const PREAMBLES_A_SUBCARRIER: u32 = 4;

/// Some subcarriers for some subframes.
#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    pub start: Subframe,
    pub end: Subframe,
    /// The subframes with the transmitter on; the rest are pauses.
    pub on_air: Subframe,
    subcarriers: u16,
}

pub struct Uplink {
    level: Level,
    subcarriers: u32,
    /// The lowest subcarriers belong to random access during its occasions.
    preamble_subcarriers: u32,
    /// One bit a subcarrier, from subframe `first` on.
    booked: VecDeque<u16>,
    first: Subframe,
}

impl Uplink {
    pub fn new(rules: &Rules, level: Level, preambles: u32) -> Self {
        let preamble_subcarriers =
            if rules.occasions_take_room { preambles.div_ceil(PREAMBLES_A_SUBCARRIER) } else { 0 };
        Self { level, subcarriers: rules.uplink_subcarriers, preamble_subcarriers, booked: VecDeque::new(), first: 0 }
    }

    pub fn forget_before(&mut self, now: Subframe) {
        self.booked.drain(..(now - self.first).min(self.booked.len() as u64) as usize);
        self.first = now;
    }

    /// Room for a transmission that starts exactly then.
    pub fn find(&self, start: Subframe, on_air: Subframe, tones: u32) -> Option<Allocation> {
        let mut end = start + on_air + (on_air - 1) / LONGEST_RUN * PAUSE;
        let mut taken = 0;
        let preamble = self.level.preamble_subframes();
        let mut occasion = self.level.next_occasion(start.saturating_sub(preamble - 1));
        while occasion < end {
            // What cannot pass beside an occasion is postponed by it.
            if self.preamble_subcarriers + tones > self.subcarriers {
                end += occasion + preamble - occasion.max(start);
            } else {
                taken = (1 << self.preamble_subcarriers) - 1;
            }
            occasion += self.level.occasion_period;
        }

        let index = |subframe: Subframe| ((subframe - self.first) as usize).min(self.booked.len());
        taken = self.booked.range(index(start)..index(end)).fold(taken, |taken, booked| taken | booked);
        let mut groups = (0..self.subcarriers / tones).map(|group| ((1 << tones) - 1) << (group * tones));
        groups.find(|group| group & taken == 0).map(|subcarriers| Allocation { start, end, on_air, subcarriers })
    }

    /// The first room at or after `from`.
    pub fn find_from(&self, mut from: Subframe, on_air: Subframe, tones: u32) -> Allocation {
        loop {
            match self.find(from, on_air, tones) {
                Some(allocation) => return allocation,
                None => from += on_air.div_ceil(8),
            }
        }
    }

    pub fn book(&mut self, allocation: Allocation) {
        let (start, end) = ((allocation.start - self.first) as usize, (allocation.end - self.first) as usize);
        self.booked.resize(end.max(self.booked.len()), 0);
        for booked in self.booked.range_mut(start..end) {
            *booked |= allocation.subcarriers;
        }
    }
}

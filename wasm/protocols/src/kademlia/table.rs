//! The routing table: one bucket for each number of leading bits shared with the own identifier.

use alloc::vec::Vec;

use lab_base::{Random, Span, Time};

use super::NodeId;
use crate::Address;

/// A contact that was heard from this recently is taken to be alive without a PING, as in BitTorrent's BEP 5.
const TRUSTED_FOR: Span = Span::seconds(15 * 60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact {
    pub id: NodeId,
    pub address: Address,
}

#[derive(Clone, Copy)]
struct Entry {
    contact: Contact,
    heard: Time,
    /// It left a request unanswered. It stays until there is a replacement, in case the fault is our own link's.
    stale: bool,
}

#[derive(Default)]
struct Bucket {
    /// The least recently heard first.
    entries: Vec<Entry>,
    /// The latest contact that found the bucket full.
    replacement: Option<Entry>,
    pinging: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Admission {
    Added,
    Unchanged,
    /// The bucket is full. The newcomer gets this contact's place unless it answers a PING.
    Ping(Contact),
}

pub struct Table {
    own: NodeId,
    k: usize,
    buckets: Vec<Bucket>,
}

impl Table {
    pub fn new(own: NodeId, k: usize) -> Self {
        Self { own, k, buckets: Vec::new() }
    }

    /// The table in which every bucket has k of the nodes in its range, or all of them. `census` is sorted.
    pub fn settled(own: NodeId, k: usize, census: &[Contact], random: &mut Random) -> Self {
        let mut table = Self::new(own, k);
        let mut near = census;
        for bit in 0..NodeId::BITS {
            if near.iter().all(|contact| contact.id == own) {
                break;
            }
            let (zeros, ones) = near.split_at(near.partition_point(|contact| !contact.id.bit(bit)));
            let far;
            (near, far) = if own.bit(bit) { (ones, zeros) } else { (zeros, ones) };
            // Floyd's algorithm draws k without a pass over the whole range.
            let mut drawn = Vec::new();
            for last in far.len().saturating_sub(k)..far.len() {
                let index = random.below(last as u64 + 1) as usize;
                drawn.push(if drawn.contains(&index) { last } else { index });
            }
            let entry = |index: usize| Entry { contact: far[index], heard: Time::ZERO, stale: false };
            table.buckets.push(Bucket { entries: drawn.into_iter().map(entry).collect(), ..Bucket::default() });
        }
        table
    }

    pub fn own(&self) -> NodeId {
        self.own
    }

    /// Notes a message from `contact`. A PING is asked for only if `may_ping`.
    pub fn heard(&mut self, contact: Contact, now: Time, may_ping: bool) -> Admission {
        let index = self.own.shared_bits(contact.id);
        if index == NodeId::BITS {
            return Admission::Unchanged;
        }
        if self.buckets.len() <= index {
            self.buckets.resize_with(index + 1, Bucket::default);
        }
        let bucket = &mut self.buckets[index];
        let entry = Entry { contact, heard: now, stale: false };
        if let Some(position) = bucket.position(contact.id) {
            bucket.pinging &= position != 0;
            bucket.entries.remove(position);
            bucket.entries.push(entry);
            return Admission::Unchanged;
        }
        if bucket.entries.len() == self.k {
            let Some(position) = bucket.entries.iter().position(|entry| entry.stale) else {
                bucket.replacement = Some(entry);
                let oldest = bucket.entries[0];
                let ping = may_ping && !bucket.pinging && now - oldest.heard >= TRUSTED_FOR;
                bucket.pinging |= ping;
                return if ping { Admission::Ping(oldest.contact) } else { Admission::Unchanged };
            };
            bucket.entries.remove(position);
        }
        bucket.replacement.take_if(|waiting| waiting.contact.id == contact.id);
        bucket.entries.push(entry);
        Admission::Added
    }

    /// Notes that a request went unanswered.
    pub fn silent(&mut self, id: NodeId) {
        let Some(bucket) = self.buckets.get_mut(self.own.shared_bits(id)) else { return };
        bucket.replacement.take_if(|waiting| waiting.contact.id == id);
        let Some(position) = bucket.position(id) else { return };
        bucket.pinging &= position != 0;
        match bucket.replacement.take() {
            Some(replacement) => {
                bucket.entries.remove(position);
                bucket.entries.push(replacement);
            }
            None => bucket.entries[position].stale = true,
        }
    }

    /// The contacts that are not known to be silent.
    pub fn live(&self) -> impl Iterator<Item = Contact> {
        self.buckets.iter().flat_map(Bucket::live)
    }

    /// Each bucket's contacts, the farthest bucket first.
    pub fn buckets(&self) -> impl ExactSizeIterator<Item = impl Iterator<Item = Contact>> {
        self.buckets.iter().map(|bucket| bucket.entries.iter().map(|entry| entry.contact))
    }

    /// The k live contacts closest to `target`, the closest first, leaving out `except`.
    pub fn closest(&self, target: NodeId, except: NodeId) -> Vec<Contact> {
        // Where the target differs from us, that bit's bucket is closer to it than all deeper ones; else farther.
        let differs = |bit: &usize| self.own.bit(*bit) != target.bit(*bit);
        let bits = 0..self.buckets.len();
        let mut closest = Vec::with_capacity(2 * self.k);
        for bit in bits.clone().filter(differs).chain(bits.rev().filter(|bit| !differs(bit))) {
            closest.extend(self.buckets[bit].live().filter(|contact| contact.id != except));
            if closest.len() >= self.k {
                break;
            }
        }
        closest.sort_by_cached_key(|contact| contact.id.distance(target));
        closest.truncate(self.k);
        closest
    }
}

impl Bucket {
    fn position(&self, id: NodeId) -> Option<usize> {
        self.entries.iter().position(|entry| entry.contact.id == id)
    }

    fn live(&self) -> impl Iterator<Item = Contact> {
        self.entries.iter().filter(|entry| !entry.stale).map(|entry| entry.contact)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::HostId;

    const LATER: Time = Time::at(TRUSTED_FOR);

    fn contact(first_byte: u8) -> Contact {
        let id = NodeId::from_bytes(core::array::from_fn(|index| if index == 0 { first_byte } else { 0 }));
        Contact { id, address: HostId(first_byte.into()).port(1) }
    }

    /// Its farthest bucket is full, with 0x80 the oldest.
    fn full_table() -> Table {
        let mut table = Table::new(contact(0).id, 2);
        for byte in [0x80, 0x81] {
            assert_eq!(table.heard(contact(byte), Time::ZERO, true), Admission::Added);
        }
        table
    }

    fn live(table: &Table) -> Vec<u32> {
        table.live().map(|contact| contact.address.host.0).collect()
    }

    #[test]
    fn the_oldest_contact_keeps_its_place_by_answering() {
        let mut table = full_table();
        assert_eq!(table.heard(contact(0x82), Time::ZERO, true), Admission::Unchanged);
        assert_eq!(table.heard(contact(0x82), LATER, true), Admission::Ping(contact(0x80)));
        assert_eq!(table.heard(contact(0x83), LATER, true), Admission::Unchanged);
        table.heard(contact(0x80), LATER, false);
        assert_eq!(live(&table), [0x81, 0x80]);
    }

    #[test]
    fn the_oldest_contact_is_evicted_if_it_is_silent() {
        let mut table = full_table();
        table.heard(contact(0x82), LATER, true);
        table.silent(contact(0x80).id);
        assert_eq!(live(&table), [0x81, 0x82]);
    }

    #[test]
    fn a_silent_contact_is_not_handed_out_and_yields_to_the_next_newcomer() {
        let mut table = full_table();
        table.silent(contact(0x81).id);
        assert_eq!(table.closest(contact(0x81).id, table.own()), [contact(0x80)]);
        assert_eq!(table.heard(contact(0x82), Time::ZERO, true), Admission::Added);
        assert_eq!(live(&table), [0x80, 0x82]);
    }

    #[test]
    fn closest_agrees_with_sorting_the_whole_table() {
        let mut random = Random::from_key([2; 32]);
        let mut table = Table::new(NodeId::random(&mut random), 4);
        for _ in 0..300 {
            table.heard(Contact { id: NodeId::random(&mut random), ..contact(1) }, Time::ZERO, false);
        }
        for bits in (0..12).cycle().take(120) {
            let target = table.own().random_in_bucket(bits, &mut random);
            let mut all: Vec<_> = table.live().collect();
            all.sort_by_key(|contact| contact.id.distance(target));
            assert_eq!(table.closest(target, table.own()), all[..4]);
        }
    }
}

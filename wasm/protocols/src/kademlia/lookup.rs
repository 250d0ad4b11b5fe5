//! Whom an iterative look-up asks next, and when it is over (Kademlia, section 2.3).

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::id::Distance;
use super::{Contact, NodeId};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unasked,
    Asked,
    Answered,
    Failed,
}

struct Candidate {
    contact: Contact,
    /// 1 for a contact of our own table, otherwise one more than for the node that first named it.
    hop: u32,
    state: State,
}

pub struct Lookup {
    pub target: NodeId,
    k: usize,
    alpha: usize,
    candidates: BTreeMap<Distance, Candidate>,
    in_flight: usize,
    /// Answers in a row that brought no node closer than the closest seen.
    fruitless: usize,
}

impl Lookup {
    pub fn new(target: NodeId, k: usize, alpha: usize, contacts: impl IntoIterator<Item = Contact>) -> Self {
        let candidate =
            |contact: Contact| (contact.id.distance(target), Candidate { contact, hop: 1, state: State::Unasked });
        Self { target, k, alpha, candidates: contacts.into_iter().map(candidate).collect(), in_flight: 0, fruitless: 0 }
    }

    /// The next node to ask and its hop, if one may be asked now.
    pub fn next(&mut self) -> Option<(Contact, u32)> {
        // Once a whole round has brought nothing closer, all the rest of the k closest are asked at once.
        let limit = if self.fruitless >= self.alpha { self.k.max(self.alpha) } else { self.alpha };
        if self.in_flight >= limit {
            return None;
        }
        let mut shortlist = self.candidates.values_mut().filter(|each| each.state != State::Failed).take(self.k);
        let candidate = shortlist.find(|each| each.state == State::Unasked)?;
        candidate.state = State::Asked;
        self.in_flight += 1;
        Some((candidate.contact, candidate.hop))
    }

    /// An answer counts even if it comes after the node was given up.
    pub fn answered(&mut self, id: NodeId, contacts: impl IntoIterator<Item = Contact>) {
        let Some(hop) = self.settle(id, State::Answered) else { return };
        let closest = |lookup: &Self| lookup.shortlist().next().map(|candidate| candidate.contact.id);
        let before = closest(self);
        for contact in contacts {
            let candidate = Candidate { contact, hop: hop + 1, state: State::Unasked };
            self.candidates.entry(contact.id.distance(self.target)).or_insert(candidate);
        }
        self.fruitless = if closest(self) == before { self.fruitless + 1 } else { 0 };
    }

    pub fn failed(&mut self, id: NodeId) {
        self.settle(id, State::Failed);
    }

    /// Whether the k closest nodes seen, those that failed aside, have all answered.
    pub fn is_over(&self) -> bool {
        self.shortlist().all(|candidate| candidate.state == State::Answered)
    }

    /// The k closest nodes seen that have not failed, the closest first.
    pub fn closest(&self) -> Vec<Contact> {
        self.shortlist().map(|candidate| candidate.contact).collect()
    }

    /// The hops that it took to reach the closest of them.
    pub fn hops(&self) -> u32 {
        self.shortlist().next().map_or(0, |candidate| candidate.hop)
    }

    fn shortlist(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.values().filter(|candidate| candidate.state != State::Failed).take(self.k)
    }

    fn settle(&mut self, id: NodeId, state: State) -> Option<u32> {
        let candidate =
            self.candidates.get_mut(&id.distance(self.target)).filter(|each| each.state != State::Answered)?;
        self.in_flight -= usize::from(candidate.state == State::Asked);
        candidate.state = state;
        Some(candidate.hop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::HostId;

    /// The target is zero, so the number is the distance.
    fn at(distance: u8) -> Contact {
        Contact { id: NodeId::from_bytes([distance; NodeId::BYTES]), address: HostId(distance.into()).port(1) }
    }

    fn ask_all(lookup: &mut Lookup) -> Vec<(u32, u32)> {
        core::iter::from_fn(|| lookup.next()).map(|(contact, hop)| (contact.address.host.0, hop)).collect()
    }

    /// kadence/kadence#108
    #[test]
    fn nodes_learned_on_the_way_are_asked() {
        let mut lookup = Lookup::new(at(0).id, 3, 2, [at(50), at(60), at(70)]);
        assert_eq!(ask_all(&mut lookup), [(50, 1), (60, 1)]);
        lookup.answered(at(50).id, [at(20)]);
        assert_eq!(ask_all(&mut lookup), [(20, 2)]);
        lookup.answered(at(20).id, [at(5), at(50)]);
        assert_eq!(ask_all(&mut lookup), [(5, 3)]);
        lookup.answered(at(5).id, []);
        assert!(lookup.is_over());
        assert_eq!((lookup.closest(), lookup.hops()), (vec![at(5), at(20), at(50)], 3));
    }

    /// spacemeshos/go-spacemesh#348
    #[test]
    fn it_is_over_only_when_the_k_closest_seen_have_answered() {
        let mut lookup = Lookup::new(at(0).id, 3, 1, [at(10), at(20), at(30), at(40)]);
        assert_eq!(ask_all(&mut lookup), [(10, 1)]);
        lookup.answered(at(10).id, [at(20)]);
        assert!(!lookup.is_over(), "an answer without a closer node does not end it");
        assert_eq!(ask_all(&mut lookup), [(20, 1), (30, 1)]);
        lookup.answered(at(20).id, []);
        lookup.failed(at(30).id);
        assert!(!lookup.is_over(), "the next closest takes a failed node's place");
        assert_eq!(ask_all(&mut lookup), [(40, 1)]);
        lookup.answered(at(40).id, [at(1)]);
        assert!(!lookup.is_over(), "the last answer may still bring a closer node");
        assert_eq!(ask_all(&mut lookup), [(1, 2)]);
        lookup.answered(at(1).id, []);
        assert!(lookup.is_over());
        assert_eq!(lookup.closest(), [at(1), at(10), at(20)]);
    }
}

//! The records that one node holds.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use lab_base::Time;

use super::record::{Genesis, Refusal};
use super::{NodeId, Record};

#[derive(Default)]
pub struct Store {
    /// Each with the time at which it is to be republished.
    records: BTreeMap<NodeId, (Record, Time)>,
}

impl Store {
    pub fn get(&self, identifier: NodeId) -> Option<&Record> {
        self.records.get(&identifier).map(|(record, _)| record)
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.records.values().map(|(record, _)| record)
    }

    /// Whether a STORE may be obeyed. A copy of what is held needs no second look at its signature.
    pub fn admit(&self, record: &Record, genesis: &Genesis) -> Result<(), Refusal> {
        let held = self.get(record.identifier);
        if held == Some(record) {
            return Ok(());
        }
        genesis.check(record)?;
        if held.is_some_and(|held| held.sequence >= record.sequence) { Err(Refusal::Outdated) } else { Ok(()) }
    }

    /// Gives whether nothing was held under the record's identifier.
    pub fn insert(&mut self, record: Record, due: Time) -> bool {
        self.records.insert(record.identifier, (record, due)).is_none()
    }

    pub fn remove(&mut self, identifier: NodeId) -> bool {
        self.records.remove(&identifier).is_some()
    }

    pub fn next_due(&self) -> Option<Time> {
        self.records.values().map(|(_, due)| *due).min()
    }

    /// The records to republish now. They are due again at `next`.
    pub fn take_due(&mut self, now: Time, next: Time) -> Vec<Record> {
        let due = self.records.values_mut().filter(|(_, due)| *due <= now);
        due.map(|(record, due)| {
            *due = next;
            record.clone()
        })
        .collect()
    }
}

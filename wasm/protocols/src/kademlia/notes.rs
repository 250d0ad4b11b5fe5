//! What the DHT view draws. The topics are listed in `docs/protocols/kademlia.md`.

use alloc::borrow::Cow;
use alloc::string::ToString;
use alloc::vec::Vec;

use lab_base::settings::Value;

use super::table::Table;
use super::{Contact, NodeId};
use crate::{Io, Note};

/// `data` is computed only while tracing.
pub fn note<const N: usize>(io: &mut dyn Io, topic: &'static str, data: impl FnOnce() -> [(&'static str, Value); N]) {
    if io.tracing() {
        io.note(Note { topic, text: Cow::Borrowed(""), data: data().into() });
    }
}

pub fn id(id: NodeId) -> Value {
    Value::Text(id.to_string())
}

pub fn count(count: u32) -> Value {
    Value::Number(count.into())
}

pub fn ids(contacts: impl IntoIterator<Item = Contact>) -> Value {
    Value::List(contacts.into_iter().map(|contact| id(contact.id)).collect())
}

pub fn table(io: &mut dyn Io, table: &Table) {
    note(io, "dht.table", || {
        [("id", id(table.own())), ("buckets", Value::List(table.buckets().map(ids).collect::<Vec<_>>()))]
    });
}

//! Requests and responses as `hq-interop` has them: one stream for each pair, each message ended by the stream's end.

use std::collections::{BTreeMap, VecDeque};

use bytes::Bytes;
use quinn_proto::{Connection, StreamId, WriteError};

use crate::{Io, exchange};

static FILLER: [u8; 16_384] = [exchange::FILLER; 16_384];

/// A message is these bytes around as much filler as its size asks for.
#[derive(Clone, Copy)]
pub struct Template {
    head: &'static [u8],
    tail: &'static [u8],
}

pub const REQUEST: Template = Template { head: b"GET /", tail: b"\r\n" };
pub const RESPONSE: Template = Template { head: b"Response", tail: b"" };

pub const SHORTEST_REQUEST: usize = REQUEST.head.len() + REQUEST.tail.len();

impl Template {
    /// Tells the host that the application acts on a message that should be of this kind.
    pub fn accept(self, message: &[u8], io: &mut dyn Io) {
        if !message.is_empty() {
            io.accept(message, self.chunks(message.len()).concat() == message);
        }
    }

    fn chunks(self, size: usize) -> Vec<Bytes> {
        let head = &self.head[..self.head.len().min(size)];
        let tail = &self.tail[..self.tail.len().min(size - head.len())];
        let filler = size - head.len() - tail.len();
        let whole = std::iter::repeat_n(&FILLER[..], filler / FILLER.len());
        let parts = [head].into_iter().chain(whole).chain([&FILLER[..filler % FILLER.len()], tail]);
        parts.filter(|part| !part.is_empty()).map(Bytes::from_static).collect()
    }
}

#[derive(Default)]
pub struct Streams {
    /// What flow control has not let quinn take yet.
    unwritten: VecDeque<(StreamId, Vec<Bytes>)>,
    /// How much has been read of each message that is coming in, and the bytes that were to be kept.
    partial: BTreeMap<StreamId, (usize, Vec<u8>)>,
}

impl Streams {
    pub fn queue(&mut self, id: StreamId, template: Template, size: usize) {
        self.unwritten.push_back((id, template.chunks(size)));
    }

    pub fn has_unwritten(&self) -> bool {
        !self.unwritten.is_empty()
    }

    /// Gives how much quinn took, counting one for the end of each stream.
    pub fn write(&mut self, connection: &mut Connection) -> usize {
        let mut total = 0;
        while let Some((id, chunks)) = self.unwritten.front_mut() {
            let mut stream = connection.send_stream(*id);
            if chunks.is_empty() {
                total += usize::from(stream.finish().is_ok());
                self.unwritten.pop_front();
                continue;
            }
            match stream.write_chunks(chunks) {
                Ok(written) => {
                    total += written.bytes;
                    chunks.drain(..written.chunks);
                }
                Err(WriteError::Blocked) => break,
                Err(WriteError::Stopped(_) | WriteError::ClosedStream) => chunks.clear(),
            }
        }
        total
    }

    /// Gives the message's length once it has ended, and its bytes if `keep`.
    pub fn read(&mut self, connection: &mut Connection, id: StreamId, keep: bool) -> Option<(usize, Vec<u8>)> {
        let mut stream = connection.recv_stream(id);
        let mut chunks = stream.read(true).ok()?;
        let (length, bytes) = self.partial.entry(id).or_default();
        let has_ended = loop {
            match chunks.next(usize::MAX) {
                Ok(Some(chunk)) => {
                    *length += chunk.bytes.len();
                    if keep {
                        bytes.extend_from_slice(&chunk.bytes);
                    }
                }
                Err(quinn_proto::ReadError::Blocked) => break false,
                Ok(None) | Err(quinn_proto::ReadError::Reset(_)) => break true,
            }
        };
        // Any credit that this frees goes with the flush that follows every input.
        let _ = chunks.finalize();
        if has_ended { self.partial.remove(&id) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_has_the_size_that_was_asked_for() {
        for size in [0, 1, 5, 6, 7, 16_391, 100_000] {
            assert_eq!(REQUEST.chunks(size).concat().len(), size);
        }
        assert_eq!(REQUEST.chunks(10).concat(), b"GET /...\r\n");
    }
}

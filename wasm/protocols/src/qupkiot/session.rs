//! A side of the handshake as quinn's `crypto::Session`.

use std::any::Any;
use std::collections::VecDeque;

use quinn_proto::crypto::{self, ExportKeyingMaterialError, HeaderKey, KeyPair, Keys, PacketKey};
use quinn_proto::transport_parameters::TransportParameters;
use quinn_proto::{ConnectionId, Side, TransportError};

use super::failure::{self, Refusal};
use super::message::Message;
use super::protection::{self, Direction};
use super::schedule::Schedule;
use crate::quic::keys;

pub trait Role: Send + Sync + 'static {
    fn receive(&mut self, message: Message, output: &mut Output) -> Result<(), Refusal>;
}

/// What a role has for quinn.
#[derive(Default)]
pub struct Output {
    steps: VecDeque<Step>,
    /// For 0-RTT packets.
    pub early: Option<Schedule>,
    pub peer_parameters: Option<Vec<u8>>,
    /// The peer has proved who it is.
    pub is_secured: bool,
}

enum Step {
    Send(Message),
    HandshakePackets,
    DataPackets(Schedule),
}

impl Output {
    pub fn send(&mut self, message: Message) {
        self.steps.push_back(Step::Send(message));
    }

    /// Later messages go in Handshake packets.
    pub fn leave_initial(&mut self) {
        self.steps.push_back(Step::HandshakePackets);
    }

    /// Later messages go in 1-RTT packets, as does data.
    pub fn leave_handshake(&mut self, schedule: Schedule) {
        self.steps.push_back(Step::DataPackets(schedule));
    }
}

pub fn encode(parameters: &TransportParameters) -> Vec<u8> {
    let mut bytes = Vec::new();
    parameters.write(&mut bytes);
    bytes
}

pub fn start(side: Side, role: impl Role, output: Output) -> Box<dyn crypto::Session> {
    Box::new(Session { side, role, output, received: Vec::new(), directions: None })
}

struct Session<R> {
    side: Side,
    role: R,
    output: Output,
    /// The beginning of a message.
    received: Vec<u8>,
    directions: Option<KeyPair<Direction>>,
}

impl<R: Role> crypto::Session for Session<R> {
    fn initial_keys(&self, destination: &ConnectionId, side: Side) -> Keys {
        keys::initial(destination, side)
    }

    fn read_handshake(&mut self, bytes: &[u8]) -> Result<bool, TransportError> {
        self.received.extend_from_slice(bytes);
        while let Some(message) = Message::take(&mut self.received).map_err(failure::to_close)? {
            self.role.receive(message, &mut self.output).map_err(failure::to_close)?;
        }
        Ok(false)
    }

    fn write_handshake(&mut self, bytes: &mut Vec<u8>) -> Option<Keys> {
        loop {
            match self.output.steps.pop_front()? {
                Step::Send(message) => bytes.extend(message.encode()),
                Step::HandshakePackets => return Some(protection::handshake_keys()),
                Step::DataPackets(schedule) => {
                    return Some(protection::data_keys(self.directions.insert(Direction::pair(&schedule, self.side))));
                }
            }
        }
    }

    fn next_1rtt_keys(&mut self) -> Option<KeyPair<Box<dyn PacketKey>>> {
        let KeyPair { local, remote } = self.directions.as_mut()?;
        (*local, *remote) = (local.next(), remote.next());
        Some(KeyPair { local: local.packet_key(), remote: remote.packet_key() })
    }

    fn early_crypto(&self) -> Option<(Box<dyn HeaderKey>, Box<dyn PacketKey>)> {
        let direction = Direction::new(self.output.early.as_ref()?, "early data");
        Some((direction.header_key(), direction.packet_key()))
    }

    /// A server that takes a ticket takes the early data too.
    fn early_data_accepted(&self) -> Option<bool> {
        Some(self.output.early.is_some())
    }

    fn is_handshaking(&self) -> bool {
        !self.output.is_secured
    }

    fn transport_parameters(&self) -> Result<Option<TransportParameters>, TransportError> {
        let read = |mut bytes| TransportParameters::read(self.side, &mut bytes);
        Ok(self.output.peer_parameters.as_deref().map(read).transpose()?)
    }

    fn is_valid_retry(&self, original_destination: &ConnectionId, header: &[u8], payload: &[u8]) -> bool {
        keys::is_valid_retry(original_destination, header, payload)
    }

    fn export_keying_material(&self, _: &mut [u8], _: &[u8], _: &[u8]) -> Result<(), ExportKeyingMaterialError> {
        Err(ExportKeyingMaterialError)
    }

    fn handshake_data(&self) -> Option<Box<dyn Any>> {
        None
    }

    fn peer_identity(&self) -> Option<Box<dyn Any>> {
        None
    }
}

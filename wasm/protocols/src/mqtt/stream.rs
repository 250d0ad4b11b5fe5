//! MQTT packets on a channel. Each is written by itself, and so has a TLS record of its own.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::packet::Packet;
use crate::exchange::Channel;
use crate::tls13::failure::PROTOCOL_ERROR;
use crate::{Failure, Io, Outgoing, Purpose, Session, Socket};

pub struct Stream {
    pub channel: Channel<Box<dyn Session>>,
    /// The start of a packet whose end has not come.
    partial: Vec<u8>,
}

pub fn violation(what: &str) -> Failure {
    Failure { kind: &PROTOCOL_ERROR, detail: alloc::format!("MQTT: {what}.") }
}

fn outgoing(packet: &Packet, io: &dyn Io) -> Outgoing {
    let purpose = if matches!(packet, Packet::Publish { .. }) { Purpose::Application } else { Purpose::Control };
    Outgoing::message(packet.encode(), &packet.term(), purpose, io.tracing())
}

impl Stream {
    pub fn new(socket: Socket, session: Box<dyn Session>) -> Self {
        Self { channel: Channel::new(socket, session), partial: Vec::new() }
    }

    /// Starts the handshake; `first` goes as soon as that allows.
    pub fn start(&mut self, first: &Packet, io: &mut dyn Io) -> Result<(), Failure> {
        self.channel.start(Some(outgoing(first, io)), io)
    }

    pub fn send(&mut self, packet: &Packet, io: &mut dyn Io) -> Result<(), Failure> {
        self.channel.send(outgoing(packet, io), io)
    }

    pub fn receive(&mut self, bytes: &[u8], io: &mut dyn Io) -> Result<Vec<Packet>, Failure> {
        self.partial.extend(self.channel.receive(bytes, io)?);
        let (mut rest, mut packets) = (self.partial.as_slice(), Vec::new());
        while let Some(packet) = Packet::decode(&mut rest).map_err(|_| violation("a packet is malformed"))? {
            packets.push(packet);
        }
        self.partial.drain(..self.partial.len() - rest.len());
        Ok(packets)
    }
}

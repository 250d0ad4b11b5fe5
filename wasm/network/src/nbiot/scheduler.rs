//! Gives out grants in turn, and moves the blocks that they allow.

use lab_base::{Part, Span};

use super::Subframe;
use super::access::Broadcast;
use super::blocks::reported;
use super::cell::{Cell, Event};
use super::device::{Grant, Reception};
use super::downlink::Stretch;
use super::frames::Kind;
use super::rlc::{Filling, STATUS_BYTES, Unit};
use crate::{Direction, Frame, FrameFate, LinkIo, StationId};

/// After sending, a half-duplex device is deaf for this long: TS 36.213 16.6.
pub const TURNAROUND: Subframe = 3;

/// From a downlink block to its acknowledgement, TS 36.213 table 16.4.2-2.
const ACK_GAPS: [Subframe; 4] = [13, 15, 17, 18];

/// From the end of a downlink block until the device has read it.
const DOWNLINK_DECODING: Subframe = 1;

/// What the base station adds to a buffer report, for the headers.
const REPORT_MARGIN: usize = 4;

/// When so many stations in one pass find no room, the carrier is full and the pass ends.
const MOST_REFUSALS: u32 = 16;

impl Cell {
    pub fn update_waiting(&mut self, station: StationId, io: &mut dyn LinkIo) {
        let device = &self.devices[station.index()];
        if device.next_direction().is_some() {
            self.waiting.insert(station);
            self.request_pass(device.listens_from, io);
        } else {
            self.waiting.remove(&station);
        }
    }

    /// Makes sure that the scheduler runs in time for someone who listens from then on.
    pub fn request_pass(&mut self, listening: Subframe, io: &mut dyn LinkIo) {
        let from = self.now(io).max(self.last_pass.map_or(0, |last| last + 1));
        let pass = self.downlink.next_decision(from, listening);
        if self.next_pass.is_none_or(|next| pass < next) {
            self.next_pass = Some(pass);
            Event::Pass.at(self.clock.time(pass), io);
        }
    }

    pub fn pass(&mut self, io: &mut dyn LinkIo) {
        let now = self.now(io);
        if self.next_pass != Some(now) {
            return;
        }
        self.last_pass = Some(now);
        self.downlink.forget_before(now);
        self.uplink.forget_before(now);
        self.downlink.grant_candidates(now, &mut self.candidates);
        self.serve_broadcasts(now, io);
        self.serve_stations(now, io);

        self.next_pass = None;
        let mut listening = self.broadcasts.front().map(Broadcast::earliest);
        for station in &self.waiting {
            if listening.is_some_and(|listening| listening <= now) {
                break;
            }
            let from = self.devices[station.index()].listens_from;
            listening = Some(listening.map_or(from, |listening| listening.min(from)));
        }
        if let Some(listening) = listening {
            self.request_pass(listening, io);
        }
    }

    /// Round robin: each station gets at most one grant, starting after the last one served.
    fn serve_stations(&mut self, now: Subframe, io: &mut dyn LinkIo) {
        let mut refusals = 0;
        for (mut from, until) in [(self.turn, StationId(u32::MAX)), (StationId(0), self.turn)] {
            while let Some(station) = self.next_listener(from, until) {
                from = StationId(station.0 + 1);
                let direction = self.devices[station.index()].next_direction();
                let served = match direction {
                    Some(Direction::Down) => self.grant_downlink(station, now, io),
                    Some(Direction::Up) => self.grant_uplink(station, now, io),
                    None => false,
                };
                if served {
                    self.turn = from;
                    self.devices[station.index()].last_served = direction;
                    self.attend(station, io);
                } else if refusals == MOST_REFUSALS {
                    self.turn = from;
                    return;
                } else {
                    refusals += 1;
                }
            }
        }
    }

    fn next_listener(&self, from: StationId, until: StationId) -> Option<StationId> {
        let latest = self.candidates.last()?.first;
        self.waiting.range(from..until).copied().find(|station| self.devices[station.index()].listens_from <= latest)
    }

    fn audible(&self, station: StationId) -> impl Iterator<Item = Stretch> {
        let listens_from = self.devices[station.index()].listens_from;
        self.candidates.iter().copied().filter(move |grant| grant.first >= listens_from)
    }

    pub fn book_grant(&mut self, station: StationId, grant: Stretch, now: Subframe, io: &mut dyn LinkIo) {
        self.downlink.book(grant);
        self.downlink.grant_candidates(now, &mut self.candidates);
        if io.tracing() {
            io.frame(self.clock.downlink(station, Kind::Grant, grant));
        }
    }

    fn grant_downlink(&mut self, station: StationId, now: Subframe, io: &mut dyn LinkIo) -> bool {
        let device = &self.devices[station.index()];
        let header = self.parameters.rules.downlink_header;
        let wanted = device.down.wanted(header) + if device.status_owed { STATUS_BYTES } else { 0 };
        let block = self.parameters.downlink_blocks.fitting(wanted);
        // A device that is about to send a preamble would miss the block.
        let leaves = device.access.and_then(|access| access.occasion).unwrap_or(Subframe::MAX);
        let booking = self.audible(station).find_map(|grant| {
            let stretch = self.downlink.block_candidates(grant, block.subframes).next()?;
            let room = |gap| self.uplink.find(stretch.last + gap, self.parameters.level.ack_subframes, 1);
            ACK_GAPS.into_iter().find_map(room).filter(|ack| ack.end <= leaves).map(|ack| (grant, stretch, ack))
        });
        let Some((grant, stretch, ack)) = booking else { return false };
        self.downlink.book(stretch);
        self.uplink.book(ack);
        self.book_grant(station, grant, now, io);

        let fate = self.draw_fate();
        let device = &mut self.devices[station.index()];
        device.listens_from = ack.end + TURNAROUND;
        let filling = device.down.fill(block.bytes, header, device.status_owed);
        device.down.transmit(filling, Span::millis(block.subframes), &mut self.numbers);
        let frame = self.clock.downlink(station, kind(filling, &self.numbers), stretch);
        io.frame(Frame { length: block.bytes, packets: &self.numbers, fate, ..frame });
        let ack = self.clock.uplink(station, Kind::Ack, ack, io);
        if io.tracing() {
            io.frame(ack);
        }
        if fate == FrameFate::Received {
            self.receive_downlink_block(station, filling, stretch.last + 1, io);
        }
        true
    }

    fn receive_downlink_block(&mut self, station: StationId, filling: Filling, end: Subframe, io: &mut dyn LinkIo) {
        let arrival = self.clock.time(end + DOWNLINK_DECODING);
        let device = &mut self.devices[station.index()];
        device.status_owed = false;
        if self.parameters.rules.polls(filling.bytes, device.down.backlog()) {
            device.status_expected = true;
            device.polls.push_back(end + DOWNLINK_DECODING);
        }
        let mut bytes = filling.bytes;
        loop {
            let device = &mut self.devices[station.index()];
            match device.down.take(&mut bytes, device.set_up, self.clock.time(end)) {
                Some(Unit::Packet(mut packet)) => {
                    packet.cause.advance(Part::Propagation, arrival);
                    io.deliver(packet);
                }
                Some(Unit::Signal(signal)) => self.signalled(station, signal, arrival, io),
                None => break,
            }
        }
    }

    fn grant_uplink(&mut self, station: StationId, now: Subframe, io: &mut dyn LinkIo) -> bool {
        let (device, rules) = (&self.devices[station.index()], &self.parameters.rules);
        let wanted = device.known_backlog + if device.status_expected { STATUS_BYTES } else { 0 };
        let block = self.parameters.uplink_blocks.fitting(wanted + rules.grant_margin);
        let booking = self.audible(station).find_map(|grant| {
            let room = |gap| self.uplink.find(grant.last + gap, block.subframes, self.parameters.tones);
            rules.uplink_gaps.into_iter().find_map(room).map(|allocation| (grant, allocation))
        });
        let Some((grant, allocation)) = booking else { return false };
        self.uplink.book(allocation);
        self.book_grant(station, grant, now, io);
        self.cancel_access(station);

        let device = &mut self.devices[station.index()];
        device.listens_from = allocation.end + TURNAROUND;
        (device.known_backlog, device.status_expected) = (wanted.saturating_sub(block.bytes), false);
        device.grants.push_back(Grant { allocation, bytes: block.bytes });
        Event::BlockDue.for_station(station, self.clock.time(allocation.start), io);
        true
    }

    /// The device fills a granted block with what it has by now.
    pub fn send_uplink_block(&mut self, station: StationId, io: &mut dyn LinkIo) {
        let fate = self.draw_fate();
        let (device, rules) = (&mut self.devices[station.index()], &self.parameters.rules);
        let Some(Grant { allocation, bytes }) = device.grants.pop_front() else { return };
        let polls = device.polls.partition_point(|&poll| poll <= allocation.start);
        let filling = device.up.fill(bytes, rules.uplink_header, polls > 0);
        device.up.transmit(filling, Span::millis(allocation.on_air), &mut self.numbers);
        let frame = self.clock.uplink(station, kind(filling, &self.numbers), allocation, io);
        io.frame(Frame { length: bytes, packets: &self.numbers, fate, ..frame });

        let read = self.clock.time(allocation.end + rules.uplink_decoding);
        Event::BlockRead.for_station(station, read, io);
        if fate != FrameFate::Received {
            return device.receptions.push_back(Reception::Corrupted { bytes });
        }
        device.polls.drain(..polls);
        let polled = rules.polls(filling.bytes, device.up.backlog());
        let mut bytes = filling.bytes;
        while let Some(unit) = device.up.take(&mut bytes, device.set_up, frame.end) {
            if let Unit::Packet(mut packet) = unit {
                packet.cause.advance(Part::Propagation, read + self.settings.delay);
                io.deliver(packet);
            }
        }
        device.receptions.push_back(Reception::Read { backlog: device.up.backlog(), polled });
    }

    pub fn read_uplink_block(&mut self, station: StationId, io: &mut dyn LinkIo) {
        let device = &mut self.devices[station.index()];
        match device.receptions.pop_front() {
            Some(Reception::Read { backlog, polled }) => {
                device.known_backlog = if backlog == 0 { 0 } else { reported(backlog) + REPORT_MARGIN };
                device.status_owed |= polled;
            }
            Some(Reception::Corrupted { bytes }) => {
                device.known_backlog += bytes.saturating_sub(self.parameters.rules.grant_margin).max(1);
            }
            None => {}
        }
        self.attend(station, io);
    }

    /// A block that is not read stays in its queue, so the next grant in its direction is HARQ's retransmission.
    fn draw_fate(&mut self) -> FrameFate {
        if self.block_errors.chance(self.parameters.block_errors) { FrameFate::Corrupted } else { FrameFate::Received }
    }
}

fn kind(filling: Filling, packets: &[u32]) -> Kind {
    match (packets, filling.units) {
        ([], 0) => Kind::Status,
        ([], _) => Kind::Signalling,
        _ => Kind::Data,
    }
}

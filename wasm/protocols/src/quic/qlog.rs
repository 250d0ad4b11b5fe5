//! A connection's events as trace notes, each with its `data` as qlog 0.3 defines it
//! (draft-ietf-quic-qlog-quic-events-02).

use lab_base::settings;
use quinn_proto::transport_parameters::TransportParameters;
use quinn_proto::{ConnectionId, PathStats, Side};
use serde_json::{Value, json};

use super::wire::{Body, Flow, Frame, Packet, PacketKind, Reader};
use crate::{Io, Note};

/// RFC 9000, 18.2: the transport parameters that are numbers.
const PARAMETERS: &[(u64, &str)] = &[
    (0x01, "max_idle_timeout"),
    (0x03, "max_udp_payload_size"),
    (0x04, "initial_max_data"),
    (0x05, "initial_max_stream_data_bidi_local"),
    (0x06, "initial_max_stream_data_bidi_remote"),
    (0x07, "initial_max_stream_data_uni"),
    (0x08, "initial_max_streams_bidi"),
    (0x09, "initial_max_streams_uni"),
    (0x0a, "ack_delay_exponent"),
    (0x0b, "max_ack_delay"),
    (0x0e, "active_connection_id_limit"),
];

/// With the default `ack_delay_exponent` of 3.
const ACK_DELAY_UNITS_PER_MILLISECOND: f64 = 125.0;

pub struct Qlog {
    /// The client's first choice of a connection ID, which both sides know.
    group: ConnectionId,
    side: Side,
    metrics: Value,
}

impl Qlog {
    pub fn new(group: ConnectionId, side: Side) -> Self {
        Self { group, side, metrics: Value::Null }
    }

    pub fn sent(&self, packet: &Packet, io: &mut dyn Io) {
        self.note("qlog.transport:packet_sent", || describe(packet), io);
    }

    pub fn received(&self, packet: &Packet, io: &mut dyn Io) {
        self.note("qlog.transport:packet_received", || describe(packet), io);
    }

    pub fn received_retry(&self, length: usize, io: &mut dyn Io) {
        let data = || json!({ "header": { "packet_type": PacketKind::Retry.id() }, "raw": { "length": length }, "frames": [] });
        self.note("qlog.transport:packet_received", data, io);
    }

    pub fn lost(&self, kind: PacketKind, number: u64, io: &mut dyn Io) {
        self.note("qlog.recovery:packet_lost", || json!({ "header": header(kind, number) }), io);
    }

    /// `owner` is `local` or `remote`.
    pub fn parameters(&self, owner: &str, parameters: &TransportParameters, io: &mut dyn Io) {
        let data = || {
            let mut encoded = Vec::new();
            parameters.write(&mut encoded);
            let mut reader = Reader(&encoded);
            let mut data = json!({ "owner": owner });
            while let Some((id, value)) = reader.number().zip(reader.counted()) {
                if let Some((_, name)) = PARAMETERS.iter().find(|(known, _)| *known == id) {
                    data[name] = Reader(value).number().into();
                }
            }
            data
        };
        self.note("qlog.transport:parameters_set", data, io);
    }

    pub fn metrics(&mut self, path: &PathStats, in_flight: usize, io: &mut dyn Io) {
        if !io.tracing() {
            return;
        }
        let metrics = json!({
            "smoothed_rtt": path.rtt.as_micros() as f64 / 1e3,
            "min_rtt": path.min_rtt.as_micros() as f64 / 1e3,
            "congestion_window": path.cwnd,
            "bytes_in_flight": in_flight,
        });
        if metrics != self.metrics {
            self.note("qlog.recovery:metrics_updated", || metrics.clone(), io);
            self.metrics = metrics;
        }
    }

    pub fn closed(&self, owner: &str, reason: &str, io: &mut dyn Io) {
        self.note("qlog.connectivity:connection_closed", || json!({ "owner": owner, "reason": reason }), io);
    }

    fn note(&self, topic: &'static str, data: impl FnOnce() -> Value, io: &mut dyn Io) {
        if io.tracing() {
            let data = vec![
                ("group", settings::Value::Text(self.group.to_string())),
                ("vantage", if self.side.is_client() { "client" } else { "server" }.into()),
                ("json", settings::Value::Text(data().to_string())),
            ];
            io.note(Note { topic, text: "".into(), data });
        }
    }
}

fn header(kind: PacketKind, number: u64) -> Value {
    json!({ "packet_type": kind.id(), "packet_number": number })
}

fn describe(packet: &Packet) -> Value {
    let frames: Vec<_> = packet.frames.iter().map(describe_frame).collect();
    json!({ "header": header(packet.kind, packet.number), "raw": { "length": packet.length }, "frames": frames })
}

fn describe_frame(frame: &Frame) -> Value {
    match &frame.body {
        Body::Padding => json!({ "frame_type": "padding", "length": frame.at.len() }),
        Body::Ack { delay, ranges } => {
            let ranges: Vec<_> = ranges.iter().rev().map(|range| [range.start(), range.end()]).collect();
            json!({ "frame_type": "ack", "ack_delay": *delay as f64 / ACK_DELAY_UNITS_PER_MILLISECOND, "acked_ranges": ranges })
        }
        Body::Data { flow: Flow::Crypto(_), offset, length, .. } => {
            json!({ "frame_type": "crypto", "offset": offset, "length": length })
        }
        Body::Data { flow: Flow::Stream(id), offset, length, fin } => {
            json!({ "frame_type": "stream", "stream_id": id, "offset": offset, "length": length, "fin": fin })
        }
        Body::Close { application, code, reason } => {
            let space = if *application { "application" } else { "transport" };
            json!({ "frame_type": "connection_close", "error_space": space, "error_code": code, "reason": reason })
        }
        Body::Control { name, numbers } => {
            let mut data = json!({ "frame_type": name });
            numbers.iter().for_each(|&(field, number)| data[field] = number.into());
            data
        }
    }
}

//! No loss stops a handshake.

use lab_simulation::testing::{simulate, traced, with};
use serde_json::{Value, json};

use super::*;

fn survives_each(fault: &str, point: Value) {
    for packet in 1..=traced(point.clone()).trace.packets.len() {
        let outcome = simulate(with(point.clone(), json!({fault: [packet]})));
        assert!(outcome.rows.iter().all(|row| row.outcome() == "ok"), "{fault} {packet} of {point}");
    }
}

#[test]
fn any_one_packet_may_be_dropped() {
    for settings in [
        json!({"traffic.request": 0, "traffic.response": 0, "protocol.resumption": "ticket"}),
        json!({"protocol.mutual": true, "protocol.signature": "falcon-512"}),
        json!({"protocol.retry": true, "protocol.firstKeyShare": "p256"}),
        json!({"protocol.resumption": "0-rtt", "traffic.connections": 2, "traffic.response": 5000}),
        json!({"protocol.resumption": "0-rtt", "traffic.connections": 2, "traffic.response": 0, "protocol.retry": true}),
        json!({"protocol.resumption": "0-rtt", "traffic.connections": 2, "traffic.request": 0, "protocol.retry": true}),
        json!({"protocol.resumption": "0-rtt", "traffic.connections": 2, "protocol.earlyData": "refused"}),
    ] {
        survives_each("link.drop", exchange(settings));
    }
}

#[test]
fn any_one_packet_may_be_altered() {
    survives_each("link.alter", exchange(json!({"protocol.retry": true})));
}

/// nginx/nginx#1616
#[test]
fn a_server_hello_that_spans_two_initials_survives_each_loss() {
    let point = exchange(json!({"protocol.keyExchange": "ml-kem-1024", "protocol.signature": "ml-dsa-44"}));
    assert_eq!(carrying(&traced(point.clone()), "ServerHello").len(), 2);
    survives_each("link.drop", point);
}

#[test]
fn a_flight_of_50_kilobytes_survives_each_loss() {
    let point = quic(json!({"protocol.signature": "sphincs-sha2-128f"}));
    for packet in carrying(&traced(point.clone()), "Certificate").into_iter().step_by(4) {
        simulate(with(point.clone(), json!({"link.drop": [packet]}))).only();
    }
}

#[test]
fn packets_that_the_peer_cannot_read_yet_never_hold_up_the_keys() {
    survives_each(
        "link.drop",
        exchange(json!({
            "protocol.keyExchange": "ml-kem-1024", "protocol.signature": "ml-dsa-44", "protocol.mutual": true,
            "protocol.resumption": "0-rtt", "traffic.connections": 2, "traffic.request": 15_000,
        })),
    );
}

#[test]
fn heavy_loss_with_jitter_only_takes_time() {
    let outcome = simulate(exchange(json!({
        "link.loss": 0.2, "link.jitter": 0.05, "repeat": 20, "traffic.connections": 3, "traffic.response": 8000,
        "protocol.resumption": "0-rtt", "protocol.keyExchange": "ml-kem-768", "timeLimit": 1e5,
    })));
    assert_eq!(outcome.rows.iter().map(Cells::outcome).collect::<Vec<_>>(), ["ok"; 60]);
}

#[test]
fn padded_acknowledgements_that_fill_the_window_never_hold_up_the_finished() {
    let outcome = simulate(quic(json!({
        "seed": 2256, "link.loss": 0.2, "link.jitter": 0.05, "traffic.connections": 2, "traffic.response": 8000,
        "protocol.keyExchange": "ml-kem-1024", "protocol.signature": "ed25519", "protocol.mutual": true,
        "protocol.resumption": "0-rtt", "protocol.initialWindow": 2,
    })));
    assert_eq!(outcome.rows.iter().map(Cells::outcome).collect::<Vec<_>>(), ["ok"; 2]);
}

#[test]
fn a_round_trip_longer_than_the_first_time_out_causes_needless_probes() {
    let point = exchange(json!({"link.delay": 4}));
    let hasty = traced(point.clone());
    assert!(hasty.only().get("retransmissions") > 0.0);
    assert!((hasty.only().get("complete_s") - 16.0).abs() < 0.01);
    assert_eq!(simulate(with(point, json!({"protocol.initialRtt": 4}))).only().get("retransmissions"), 0.0);
}

#[test]
fn the_qlog_notes_name_the_packet_that_was_lost() {
    let point = exchange(json!({"traffic.response": 8000}));
    let dropped = carrying(&traced(point.clone()), "Response")[2];
    let outcome = traced(with(point, json!({"link.drop": [dropped]})));
    let numbers = |host, topic: &str| -> Vec<u64> {
        let notes = outcome.trace.notes.iter().filter(|note| note.host == host && note.topic == topic);
        let events = notes.map(|note| serde_json::from_str::<Value>(note.data["json"].as_text().unwrap()).unwrap());
        let events = events.filter(|event| event["header"]["packet_type"] == "1RTT");
        events.map(|event| event["header"]["packet_number"].as_u64().unwrap()).collect()
    };
    let received = numbers(1, "qlog.transport:packet_received");
    let mut missing = numbers(0, "qlog.transport:packet_sent");
    missing.retain(|number| !received.contains(number));
    assert_eq!((missing.len(), numbers(0, "qlog.recovery:packet_lost")), (1, missing));
    assert_eq!((outcome.only().get("retransmissions"), stalls(&outcome, 0)[0].0), (1.0, "loss"));
}

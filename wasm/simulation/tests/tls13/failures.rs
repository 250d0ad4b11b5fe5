//! What must fail, and what must not.

use lab_simulation::testing::{simulate, traced, with};
use serde_json::json;

use crate::tls;

#[test]
fn a_faulty_server_fails_with_its_reason() {
    for mode in ["real", "sized"] {
        for signature in ["ecdsa-p256", "ml-dsa-44"] {
            for (fault, outcome, alert) in
                [("untrusted-chain", "untrusted-chain", "unknown_ca"), ("wrong-key", "bad-signature", "decrypt_error")]
            {
                let run =
                    traced(tls(json!({"crypto": mode, "protocol.signature": signature, "protocol.fault": fault})));
                assert_eq!(run.rows[0].outcome(), outcome);
                assert!(run.rows[0].get("handshake_s").is_nan());
                assert!(run.trace.messages.iter().any(|message| message.label == format!("Alert: {alert}")));
            }
        }
    }
}

#[test]
fn a_record_altered_in_either_direction_fails_the_handshake() {
    for mode in ["real", "sized"] {
        let point = tls(json!({"crypto": mode, "traffic.response": 10}));
        let trace = traced(point.clone()).trace;
        let finished = trace.packets.iter().filter(|packet| trace.labels(packet).contains(&"Finished"));
        let outcomes: Vec<_> = finished
            .map(|packet| simulate(with(point.clone(), json!({"link.alter": [packet.number]}))).rows[0].outcome())
            .collect();
        assert_eq!(outcomes, ["bad-record"; 2]);
    }
}

#[test]
fn four_sphincs_128f_certificates_are_too_large() {
    let run = simulate(tls(json!({"protocol.signature": "sphincs-sha2-128f", "protocol.chainLength": 4})));
    assert_eq!(run.rows[0].outcome(), "message-too-large");
}

#[test]
fn dropping_any_one_packet_still_succeeds() {
    for variant in [
        json!({}),
        json!({"protocol.mutual": true, "protocol.signature": "ml-dsa-65", "protocol.firstKeyShare": "ml-kem-1024"}),
        json!({"protocol.resumption": "0-rtt", "traffic.connections": 2}),
        json!({"protocol.resumption": "0-rtt", "traffic.connections": 2, "protocol.earlyData": "refused"}),
    ] {
        let traffic =
            json!({"protocol.keyExchange": "x25519-ml-kem-768", "traffic.request": 9000, "traffic.response": 100});
        let point = with(tls(traffic), variant);
        let clean = traced(point.clone());
        for number in 1..=clean.trace.packets.len() {
            let lossy = simulate(with(point.clone(), json!({"link.drop": [number]})));
            for (row, clean) in lossy.rows.iter().zip(&clean.rows) {
                assert_eq!(row.outcome(), "ok", "without packet {number} of {point}");
                assert_eq!(row.get("handshake_bytes"), clean.get("handshake_bytes"));
            }
        }
    }
}

use super::*;

const SUITES: [&str; 3] = ["ecdhe-psk", "ecdhe-ecdsa", "ecdhe-rsa"];

fn resuming(suite: &str) -> Value {
    plain(
        "tls12",
        json!({"protocol.suite": suite, "protocol.resumption": "ticket", "traffic.connections": 2, "traffic.response": 50}),
    )
}

#[test]
fn a_handshake_takes_two_round_trips_after_tcps_and_one_with_a_ticket() {
    for suite in SUITES {
        let rows = simulate(resuming(suite)).rows;
        assert_round_trips(rows[0].get("handshake_s"), 3.0);
        assert_round_trips(rows[1].get("handshake_s"), 2.0);
        assert_round_trips(rows[1].get("complete_s"), 3.0);
    }
}

#[test]
fn any_one_packet_may_be_lost() {
    for suite in SUITES {
        survives_the_loss_of_any_one_packet(&with(resuming(suite), json!({"protocol.mutual": true, "tcp.mss": 536})));
    }
}

#[test]
fn a_wrong_pre_shared_key_ends_in_bad_record_mac() {
    for point in [plain("tls12", json!({"protocol.suite": "ecdhe-psk"})), mqtt(json!({"protocol.subscribers": 0}))] {
        let outcome = traced(with(point, json!({"protocol.fault": "wrong-psk", "crypto": "real"})));
        assert_eq!(outcome.rows[0].outcome(), "bad-record");
        assert!(outcome.rows[0].get("handshake_s").is_nan());
        assert_eq!(count(&outcome, "Alert: bad_record_mac"), 1);
    }
}

#[test]
fn both_modes_cost_the_same() {
    let cost = |mode| {
        let point = plain("tls12", json!({"protocol.suite": "ecdhe-psk", "device.profile": "esp32", "crypto": mode}));
        let outcome = simulate(point);
        ["handshake_bytes", "cpu_s", "complete_s"].map(|column| outcome.only().get(column))
    };
    assert_eq!(cost("real"), cost("sized"));
}

#[test]
fn a_trace_keeps_what_decrypts_it() {
    let outcome = traced(plain("tls12", json!({"protocol.suite": "ecdhe-psk", "crypto": "real"})));
    for label in ["CLIENT_RANDOM", "pre-shared key", "x25519 private key"] {
        assert!(outcome.trace.secrets.iter().any(|secret| secret.label == label), "{label}");
    }
}

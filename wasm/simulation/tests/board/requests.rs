//! The requests other than a run's, and the rules for repeating one.

use lab_base::Span;
use lab_board::{Frame, PROTOCOL_VERSION, kind};
use serde_json::{Value, json};

use crate::line::{Line, Port, board, port};

pub fn assert_self_test_passes(port: &mut Port) {
    let checks = port.json(kind::SELF_TEST, None)["checks"].as_array().unwrap().clone();
    assert!(checks.len() > 10 && checks.iter().all(|check| check["passed"] == true), "{checks:?}");
}

pub fn measure_all(port: &mut Port) -> Vec<Value> {
    let hello = port.json(kind::HELLO, None);
    assert_eq!((&hello["protocol"], &hello["basis"]), (&json!(PROTOCOL_VERSION), &json!("emulated")));
    hello["primitives"].as_array().unwrap().iter().map(|primitive| port.json(kind::MEASURE, Some(primitive))).collect()
}

#[test]
fn the_self_test_passes_and_notices_a_stopped_clock() {
    assert_self_test_passes(&mut port(1));
    let findings = Port::new(board(1, Span::ZERO)).json(kind::SELF_TEST, None);
    let failed = findings["checks"].as_array().unwrap().iter().filter(|check| check["passed"] == false);
    assert_eq!(Vec::from_iter(failed.map(|check| &check["name"])), ["The clock runs"]);
}

#[test]
fn every_measurement_is_a_setting_of_the_device() {
    for measured in measure_all(&mut Port::new(board(1, Span::millis(20)))) {
        let (seconds, bytes) = (measured["seconds"].as_f64().unwrap(), measured["bytes"].as_f64().unwrap());
        assert!((seconds - 0.02).abs() < 1e-12, "{measured}");
        let [algorithm, operation] = ["algorithm", "operation"].map(|key| measured[key].as_str().unwrap());
        assert_eq!(bytes > 0.0, ["encrypt", "decrypt", "hash", "mac", "derive"].contains(&operation), "{measured}");
        let cost = if bytes > 0.0 { 8.0 * bytes / seconds } else { seconds };
        let path = format!("device.costs.{algorithm}.{operation}");
        lab_simulation::testing::plan(json!({"protocol.type": "tls13", path: cost})).unwrap();
    }
}

#[test]
fn a_repeated_request_is_answered_again_but_carried_out_once() {
    let mut board = board(1, Span::millis(1));
    let mut kinds = |kind, sequence| {
        let mut kinds =
            Vec::from_iter(board.exchange(&Frame { kind, sequence, payload: vec![] }).iter().map(|frame| frame.kind));
        kinds.dedup();
        kinds
    };
    let (afresh, again) = ([kind::WORKING, kind::LOG, kind::REPLY], [kind::WORKING, kind::REPLY]);
    assert_eq!(kinds(kind::SELF_TEST, 5), afresh);
    assert_eq!(kinds(kind::SELF_TEST, 5), again);
    assert_eq!(kinds(kind::HELLO, 5), [kind::REPLY]);
    assert_eq!(kinds(kind::SELF_TEST, 5), afresh);
    assert!(kinds(kind::REPLY, 6).is_empty());
}

#[test]
fn bad_requests_get_their_codes() {
    let falcon = br#"{"algorithm":"falcon-512","operation":"sign"}"#;
    let requests: [(_, &[u8], _); 4] = [
        (0x7f, b"", "unknown-command"),
        (kind::MEASURE, b"{", "malformed"),
        (kind::MEASURE, falcon, "unsupported"),
        (kind::RUN, b"\xff", "malformed"),
    ];
    for (kind, payload, code) in requests {
        let error: Value = serde_json::from_str(&port(1).request(kind, payload.into()).unwrap_err()).unwrap();
        assert_eq!(error["code"], code);
    }
}

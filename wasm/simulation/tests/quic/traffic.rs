//! Downloads, uploads, several messages, and pauses between them.

use lab_simulation::testing::{simulate, traced, with};
use serde_json::json;

use super::*;

#[test]
fn a_download_or_upload_may_be_larger_than_every_window() {
    for (setting, column) in [("traffic.response", "payload_down_bytes"), ("traffic.request", "payload_up_bytes")] {
        let outcome = simulate(quic(json!({setting: 2_000_000, "link.rate": 1e7, "link.loss": 0.005})));
        let overhead = outcome.only().get(column) / 2e6 - 1.0;
        assert!((0.02..0.04).contains(&overhead), "about 32 B in each 1200: {overhead}");
    }
}

#[test]
fn messages_take_turns_only_when_each_has_a_request_and_a_response() {
    let time = |request, response, messages| {
        let point =
            quic(json!({"traffic.request": request, "traffic.response": response, "traffic.messages": messages}));
        round_trips(simulate(point).only(), "complete_s")
    };
    assert_eq!((time(10, 10, 3), time(0, 10, 3), time(10, 0, 3)), (4.0, 2.0, 1.5));
    // The server admits 100 streams at a time.
    assert!(time(10, 0, 250) >= 3.5);
}

/// zephyrproject-rtos/zephyr#25935
#[test]
fn when_a_nat_forgets_a_sleeping_device_tcp_reconnects_and_quic_goes_on() {
    let point = exchange(json!({"traffic.messages": 2, "traffic.pause": 600, "link.natTimeout": 120}));
    let has_reconnected = |outcome: &Outcome| stalls(outcome, 0).iter().any(|stall| stall.0 == "reconnect");

    let quic = traced(point.clone());
    assert_eq!((carrying(&quic, "ClientHello").len(), has_reconnected(&quic)), (1, false));
    assert!(!carrying(&quic, "PATH_CHALLENGE").is_empty());

    let tcp = traced(with(point, json!({"protocol.type": "tls13"})));
    assert_eq!((carrying(&tcp, "ClientHello").len(), has_reconnected(&tcp)), (2, true));
    assert!(quic.only().get("complete_s") < tcp.only().get("complete_s"));
}

#[test]
fn a_connection_that_was_idle_for_too_long_is_set_up_again() {
    for (response, expected) in [(1000, 3.0 * 2.0), (0, 1.0 + 1.0 + 1.5)] {
        let outcome = traced(exchange(json!({
            "traffic.messages": 3, "traffic.pause": 600, "traffic.response": response, "protocol.idleTimeout": 30,
        })));
        assert_eq!(carrying(&outcome, "ClientHello").len(), 3);
        assert_eq!(in_round_trips(outcome.only().get("complete_s") - 1200.0), expected);
    }
}

#[test]
fn many_devices_share_one_server() {
    let outcome = simulate(exchange(json!({"devices": 40, "traffic.connections": 2, "protocol.resumption": "0-rtt"})));
    assert_eq!(
        outcome.rows.iter().map(|row| round_trips(row, "complete_s")).collect::<Vec<_>>(),
        [2.0, 1.0].repeat(40)
    );
}

//! Every extra round trip has its name.

use lab_simulation::testing::{simulate, traced, with};
use serde_json::json;

use super::*;

/// quicwg/base-drafts#3784
#[test]
fn a_large_chain_meets_the_amplification_limit_unless_the_hello_is_large_too() {
    let point = quic(json!({"protocol.signature": "falcon-512"}));
    let limited = traced(point.clone());
    assert_eq!(round_trips(limited.only(), "handshake_s"), 2.0);
    assert_eq!(stalls(&limited, 0), [("amplification-limit", 1.0, 1)]);
    let first_flight = limited.trace.packets.iter().filter(|packet| packet.from == 0);
    let first_flight = first_flight.filter(|packet| packet.sent.elapsed().as_seconds() < ROUND_TRIP);
    assert_eq!(first_flight.map(|packet| packet.bytes.1 - packet.header_length).sum::<usize>(), 3 * 1200);

    let large_hello = traced(with(point, json!({"protocol.keyExchange": "x25519-ml-kem-768"})));
    assert_eq!(carrying(&large_hello, "ClientHello"), [1, 2]);
    assert_eq!((round_trips(large_hello.only(), "handshake_s"), stalls(&large_hello, 0)), (1.0, vec![]));
}

#[test]
fn a_still_larger_chain_then_meets_the_congestion_window() {
    let outcome = traced(quic(json!({"protocol.signature": "sphincs-sha2-128s"})));
    let stalls = stalls(&outcome, 0);
    assert_eq!(stalls.iter().map(|stall| stall.0).collect::<Vec<_>>(), ["congestion-window", "amplification-limit"]);
    assert_eq!(stalls[1], ("amplification-limit", 1.0, 1));
    assert!((round_trips(outcome.only(), "handshake_s") - 2.0 - stalls[0].1).abs() < 0.015, "{stalls:?}");
}

#[test]
fn retry_costs_a_round_trip_and_lifts_the_limit() {
    let outcome = traced(quic(json!({"protocol.retry": true, "protocol.signature": "falcon-512"})));
    assert_eq!((round_trips(outcome.only(), "handshake_s"), stalls(&outcome, 0)), (2.0, vec![("retry", 1.0, 1)]));
    assert_eq!((carrying(&outcome, "Retry"), outcome.only().get("retransmissions")), (vec![2], 0.0));
}

#[test]
fn an_address_token_spares_later_connections_both() {
    let point = exchange(json!({"protocol.resumption": "0-rtt", "traffic.connections": 2, "traffic.response": 5000}));
    for (retry, stall) in [(false, "amplification-limit"), (true, "retry")] {
        let point = with(point.clone(), json!({"protocol.retry": retry}));
        assert_eq!(stalls(&traced(point.clone()), 1), [(stall, 1.0, 1)]);
        let with_token = simulate(with(point, json!({"protocol.addressTokens": true})));
        assert_eq!(round_trips(&with_token.rows[1], "complete_s"), 1.0);
    }
}

#[test]
fn a_wrong_key_share_costs_a_round_trip() {
    let outcome = traced(quic(json!({"protocol.firstKeyShare": "p256"})));
    assert_eq!((round_trips(outcome.only(), "handshake_s"), stalls(&outcome, 0)), (2.0, vec![("hello-retry", 1.0, 1)]));
}

#[test]
fn a_lost_hello_waits_for_the_probe_time_out() {
    let outcome = traced(quic(json!({"link.drop": [1], "protocol.initialRtt": 0.2})));
    assert_eq!(stalls(&outcome, 0), [("loss", 6.0, 1)]);
    assert_eq!(round_trips(outcome.only(), "time_timer_s"), 6.0);
    assert_eq!(outcome.only().get("retransmissions"), 2.0, "RFC 9002, 6.2.4: two probes");
}

#[test]
fn a_download_is_held_by_the_congestion_window_for_all_its_extra_time() {
    let outcome = traced(exchange(json!({"traffic.response": 100_000})));
    let (stalls, extra) = (stalls(&outcome, 0), round_trips(outcome.only(), "complete_s") - 2.0);
    assert_eq!(stalls[0].0, "congestion-window");
    assert!(
        extra > 2.0 && (stalls.iter().map(|stall| stall.1).sum::<f64>() - extra).abs() < 0.03,
        "{stalls:?} {extra}"
    );
}

/// cloudflare/quiche#1426
#[test]
fn with_retry_and_a_loss_on_a_long_path_quic_loses_to_tcp() {
    let point = exchange(json!({"link.delay": 0.12}));
    let tcp_point = with(point.clone(), json!({"protocol.type": "tls13"}));
    let retry_point = with(point.clone(), json!({"protocol.retry": true}));
    let time = |point: &Value| simulate(point.clone()).only().get("complete_s");
    assert!((time(&tcp_point) - time(&point) - 0.24).abs() < 0.01, "QUIC saves a round trip");
    assert!((time(&tcp_point) - time(&retry_point)).abs() < 0.01, "Retry gives it back");

    // Each loses its last hello. TCP has measured the path by then; QUIC takes no sample from a Retry.
    let lose_hello = |point: Value| {
        let hello = *carrying(&traced(point.clone()), "ClientHello").last().unwrap();
        traced(with(point, json!({"link.drop": [hello]})))
    };
    let (tcp, quic) = (lose_hello(tcp_point), lose_hello(retry_point));
    assert!(quic.only().get("complete_s") > tcp.only().get("complete_s") + 0.1);
    assert_eq!(stalls(&quic, 0).iter().map(|stall| stall.0).collect::<Vec<_>>(), ["loss", "retry"]);
}

use lab_simulation::testing::{simulate, with};
use serde_json::{Value, json};

use crate::{assert_survives_each_drop, column, outcomes, point, round_trips};

fn twice(more: Value) -> Value {
    let traffic = json!({"traffic.connections": 2, "traffic.request": 100, "traffic.response": 100});
    point("iot-pki", with(traffic, more))
}

#[test]
fn both_sides_ask_the_node_at_first_and_resumption_takes_one_round_trip_after_tcps() {
    for mode in ["sized", "real"] {
        let outcome = simulate(twice(json!({"crypto": mode})));
        assert_eq!(column(&outcome, "lookups"), [2.0, 0.0]);
        // A query is TCP's round trip, TLS's two and its own.
        assert_eq!(round_trips(outcome.rows[0].get("lookup_s")), 8.0);
        assert_eq!(column(&outcome, "handshake_s").into_iter().map(round_trips).collect::<Vec<_>>(), [11.0, 2.0]);
        assert_eq!(round_trips(outcome.rows[1].get("complete_s")), 3.0);
    }
}

#[test]
fn rechecking_asks_the_node_on_resumption_too() {
    let outcome = simulate(twice(json!({"protocol.recheck": true})));
    assert_eq!((outcomes(&outcome), column(&outcome, "lookups")), (vec!["ok"; 2], vec![2.0; 2]));
    assert!(outcome.rows[1].get("handshake_bytes") < outcome.rows[0].get("handshake_bytes") / 3.0);
}

#[test]
fn a_node_beside_the_server_is_no_round_trip_away_from_it() {
    let outcome = simulate(twice(json!({"protocol.node": "service"})));
    assert_eq!(round_trips(outcome.rows[0].get("lookup_s")), 4.0);
}

#[test]
fn a_revoked_certificate_and_one_that_is_not_on_the_ledger_are_refused() {
    for fault in ["revoked", "impostor-server"] {
        assert_eq!(outcomes(&simulate(twice(json!({"protocol.fault": fault})))), ["untrusted-chain"; 2]);
    }
}

#[test]
fn any_one_packet_may_be_lost() {
    assert_survives_each_drop(twice(json!({"protocol.recheck": true})));
}

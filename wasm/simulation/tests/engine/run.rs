//! Hosts, limits, seeds and repeated connections.

use lab_simulation::testing::{plan, simulate, traced, with};
use serde_json::json;

use crate::{assert_near, flights};

/// shadow/shadow#666.
#[test]
fn a_seed_gives_the_same_run_whether_or_not_it_is_traced() {
    let point = with(
        flights(&[500, 9000, 80, 500]),
        json!({"devices": 5, "link.loss": 0.1, "link.jitter": 0.01, "link.shared": true}),
    );
    assert_eq!(format!("{:?}", simulate(point.clone()).rows), format!("{:?}", traced(point).rows));
}

/// SoonyangZhang/ns3-tcp-bbr#5.
#[test]
fn each_repeat_has_its_own_seed() {
    let rows = simulate(with(flights(&[500, 9000]), json!({"repeat": 5, "link.jitter": 0.01}))).rows;
    let mut times: Vec<u64> = rows.iter().map(|row| row.get("complete_s").to_bits()).collect();
    times.sort_unstable();
    times.dedup();
    assert_eq!(times.len(), 5);
}

#[test]
fn more_devices_leave_the_first_ones_losses_alone() {
    let first = |devices| {
        simulate(with(flights(&[500, 30_000]), json!({"devices": devices, "link.loss": 0.2}))).rows[0].get("complete_s")
    };
    assert_eq!(first(1), first(7));
}

#[test]
fn a_connection_past_the_time_limit_fails_and_the_next_one_runs() {
    let more = json!({"timeLimit": 0.5, "link.drop": [1], "traffic.connections": 2, "traffic.interval": 0});
    let rows = simulate(with(flights(&[100, 100]), more)).rows;
    assert_eq!([rows[0].outcome(), rows[1].outcome()], ["timeout", "ok"]);
    assert_eq!(rows[1].get("start_s"), 0.5);
}

#[test]
fn connections_start_an_interval_apart() {
    let rows = simulate(with(flights(&[100, 100]), json!({"traffic.connections": 3, "traffic.interval": 60}))).rows;
    assert_eq!(rows.iter().map(|row| row.get("start_s")).collect::<Vec<_>>(), [0.0, 60.0, 120.0]);
}

#[test]
fn a_busy_server_queues_and_more_cores_serve_more() {
    let slowest = |cores| {
        let more = json!({"devices": 4, "server.cores": cores, "server.overhead.connection": 1, "link.rate": 1e12});
        simulate(with(flights(&[100, 100]), more)).rows.iter().map(|row| row.get("time_compute_s")).fold(0.0, f64::max)
    };
    assert_near(slowest(1), 4.0, 1e-6);
    assert_near(slowest(2), 2.0, 1e-6);
    assert_near(slowest(4), 1.0, 1e-6);
}

#[test]
fn a_run_stops_at_its_event_limit_and_says_so() {
    let outcome = simulate(with(flights(&[100, 1_000_000]), json!({"eventLimit": 50})));
    assert_eq!((outcome.rows[0].outcome(), outcome.warnings[0].path.as_str()), ("stopped", "eventLimit"));
}

#[test]
fn a_scenario_too_large_to_hold_is_refused() {
    let path = |more| plan(with(flights(&[100]), more)).err().map(|problem| problem.path);
    assert_eq!(path(json!({"devices": 1e6, "traffic.connections": 3})).unwrap(), "traffic.connections");
    assert_eq!(path(json!({"devices": 1e5, "traffic.response": 1e6})).unwrap(), "traffic.response");
    assert_eq!(path(json!({"devices": 1e5, "protocol.sizes": [1e6]})).unwrap(), "protocol.sizes");
}

#[test]
fn datagram_flights_survive_the_loss_of_any_one_packet() {
    let point = with(flights(&[3000, 2, 80, 2000]), json!({"protocol.transport": "udp"}));
    let clean = simulate(point.clone()).only().clone();
    assert_eq!((clean.get("packets"), clean.get("payload_up_bytes")), (7.0, 3080.0));
    for number in 1..=7 {
        let row = simulate(with(point.clone(), json!({"link.drop": [number]}))).only().clone();
        assert_near(row.get("time_timer_s"), 10.0, 1e-9);
        assert_eq!(row.get("payload_up_bytes"), 3080.0);
    }
}

/// thingsboard/thingsboard#2026.
#[test]
fn a_slow_device_misses_the_servers_deadline() {
    let outcome = |deadline| {
        let slow = json!({"protocol.type": "tls13", "link.profile": "custom", "crypto": "sized", "device.profile": "ideal", "device.costs.ecdsa-p256.verify": 4});
        simulate(with(slow, json!({"server.handshakeDeadline": deadline}))).rows[0].outcome()
    };
    assert_eq!((outcome(8), outcome(13)), ("server-deadline", "ok"));
}

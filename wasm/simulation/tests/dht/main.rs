//! QUPKIoT, its DHT and its baseline IoT-PKI in whole runs.

mod iot_pki;
mod qupkiot;

use lab_simulation::testing::{Cells, Outcome, simulate, traced, with};
use serde_json::{Value, json};

const ROUND_TRIP: f64 = 0.1;

/// A link so fast, and processors so quick, that only round trips take time.
fn point(protocol: &str, more: Value) -> Value {
    let base = json!({
        "protocol.type": protocol,
        "crypto": "sized",
        "link.profile": "custom",
        "link.delay": ROUND_TRIP / 2.0,
        "link.rate": 1e9,
        "device.profile": "ideal",
        "server.profile": "ideal",
    });
    with(base, more)
}

fn outcomes(outcome: &Outcome) -> Vec<&'static str> {
    outcome.rows.iter().map(Cells::outcome).collect()
}

fn column(outcome: &Outcome, name: &str) -> Vec<f64> {
    outcome.rows.iter().map(|row| row.get(name)).collect()
}

/// A time in round trips, to the nearest tenth.
fn round_trips(seconds: f64) -> f64 {
    (seconds / ROUND_TRIP * 10.0).round() / 10.0
}

fn assert_survives_each_drop(point: Value) {
    let packets = traced(point.clone()).trace.packets.len();
    assert!(packets > 10);
    for number in 1..=packets {
        let outcome = simulate(with(point.clone(), json!({"link.drop": [number]})));
        assert!(
            outcomes(&outcome).iter().all(|each| *each == "ok"),
            "packet {number}: {:?} in {point}",
            outcomes(&outcome)
        );
    }
}

//! What tickets and early data save.

use lab_simulation::testing::{Cells, simulate, with};
use serde_json::{Value, json};

use crate::{round_trips, tls};

const CLOSE_NOTIFY_BYTES: f64 = 24.0;

fn connections(count: u32, more: Value) -> Vec<Cells> {
    let traffic = json!({"traffic.connections": count, "traffic.request": 100, "traffic.response": 100});
    simulate(with(tls(traffic), more)).rows
}

fn column(rows: &[Cells], name: &str) -> Vec<f64> {
    rows.iter().map(|row| row.get(name)).collect()
}

#[test]
fn a_ticket_saves_the_certificates_and_their_verification() {
    let rows = |signature| {
        connections(
            3,
            json!({"protocol.resumption": "ticket", "protocol.signature": signature, "device.profile": "esp32"}),
        )
    };
    let (classical, post_quantum) = (rows("ecdsa-p256"), rows("ml-dsa-65"));
    assert!(post_quantum[0].get("handshake_bytes") > 14_000.0 && post_quantum[1].get("handshake_bytes") < 600.0);
    for name in ["handshake_bytes", "cpu_s"] {
        assert_eq!(column(&classical[1..], name), column(&post_quantum[1..], name));
        assert!(classical[1].get(name) < classical[0].get(name) / 2.0, "{name}");
    }
}

#[test]
fn only_accepted_early_data_saves_a_round_trip() {
    let times = |more| column(&connections(3, more), "complete_s").into_iter().map(round_trips).collect::<Vec<_>>();
    assert_eq!(times(json!({"protocol.resumption": "ticket"})), [3.0, 3.0, 3.0]);
    assert_eq!(times(json!({"protocol.resumption": "0-rtt"})), [3.0, 2.0, 2.0]);
    assert_eq!(times(json!({"protocol.resumption": "0-rtt", "protocol.mutual": true})), [3.0, 2.0, 2.0]);
    assert_eq!(times(json!({"protocol.resumption": "0-rtt", "protocol.earlyData": "refused"})), [3.0, 3.0, 3.0]);
    assert_eq!(times(json!({"protocol.resumption": "0-rtt", "protocol.tickets": 0})), [3.0, 3.0, 3.0]);
}

#[test]
fn a_monthly_report_resumes_only_with_a_long_lived_ticket() {
    const DAY: u32 = 24 * 3600;
    let resumed = |lifetime| {
        let point =
            json!({"protocol.resumption": "ticket", "protocol.ticketLifetime": lifetime, "traffic.interval": 30 * DAY});
        let bytes = column(&connections(12, point), "handshake_bytes");
        bytes.iter().filter(|&&later| later < bytes[0]).count()
    };
    assert_eq!((resumed(7 * DAY), resumed(31 * DAY)), (0, 11));
}

#[test]
fn a_bare_handshake_waits_for_its_tickets_but_does_not_count_them() {
    let [without, with] = [0, 2].map(|tickets| simulate(tls(json!({"protocol.tickets": tickets}))).only().clone());
    assert_eq!(without.get("handshake_bytes"), with.get("handshake_bytes"));
    assert_eq!(
        without.get("handshake_bytes"),
        without.get("payload_up_bytes") + without.get("payload_down_bytes") - CLOSE_NOTIFY_BYTES
    );
    assert_eq!([&without, &with].map(|row| round_trips(row.get("handshake_s"))), [2.0, 2.0]);
    assert_eq!([&without, &with].map(|row| round_trips(row.get("complete_s"))), [2.5, 3.0]);
}

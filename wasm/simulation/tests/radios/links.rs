use lab_simulation::testing::{Cells, simulate, traced, with};
use serde_json::{Value, json};

fn tls(link: &str, more: Value) -> Value {
    let base = json!({
        "protocol.type": "tls13", "link.profile": link, "link.ip": "v6", "crypto": "sized",
        "device.profile": "ideal", "server.profile": "ideal",
    });
    with(base, more)
}

#[test]
fn real_tls_runs_over_6lowpan_with_either_mac() {
    for mac in ["csma", "tsch"] {
        let more = json!({"link.mac": mac, "link.slotframe": 7, "crypto": "real", "traffic.response": 3000});
        let outcome = traced(tls("802.15.4", more));
        assert!(outcome.only().get("frames") > 2.0 * outcome.only().get("packets"));
        assert!(outcome.trace.frames.iter().all(|frame| frame.length <= 127));
    }
}

#[test]
fn tcp_repairs_what_a_noisy_crowded_star_loses() {
    let more = json!({"devices": 4, "repeat": 5, "link.frameLoss": 0.05, "link.retries": 1, "traffic.startSpread": 1});
    let outcome = simulate(tls("802.15.4", more));
    assert_eq!(outcome.rows.iter().map(Cells::outcome).collect::<Vec<_>>(), ["ok"; 20]);
    assert!(outcome.mean("retransmissions") > 0.0);
}

#[test]
fn the_parts_add_up_on_every_radio() {
    let parts = ["compute", "radio_setup", "medium_wait", "transmission", "propagation", "timer"];
    for link in ["802.15.4", "wifi", "4g"] {
        for row in simulate(tls(link, json!({"devices": 3, "traffic.response": 20_000, "link.loss": 0.02}))).rows {
            let sum: f64 = parts.iter().map(|part| row.get(&format!("time_{part}_s"))).sum();
            assert!((sum - row.get("complete_s")).abs() < 1e-9, "{link}: {}", row.outcome());
        }
    }
}

#[test]
fn wifi_and_4g_add_their_set_up_to_two_round_trips() {
    for (link, stays, set_up, delay) in
        [("wifi", false, 0.66, 0.0125), ("wifi", true, 0.0, 0.0125), ("4g", false, 0.1, 0.05)]
    {
        let outcome = simulate(tls(link, json!({"link.stayAssociated": stays, "traffic.connections": 2})));
        for row in &outcome.rows {
            assert_eq!(row.get("time_radio_setup_s"), set_up);
            assert!((0.0..0.005).contains(&(row.get("handshake_s") - set_up - 4.0 * delay)), "{link}");
        }
    }
}

#[test]
fn staying_associated_pays_only_for_frequent_connections() {
    let years = |stays: bool, interval: u32| {
        let more = json!({"link.stayAssociated": stays, "traffic.interval": interval, "radio.profile": "esp32"});
        simulate(tls("wifi", more)).only().get("battery_years")
    };
    assert!(years(true, 1) > years(false, 1) && years(true, 3600) < years(false, 3600));
}

#[test]
fn the_tail_is_most_of_a_4g_connections_energy() {
    let energy = |tail: f64| {
        simulate(tls("4g", json!({"link.inactivityTimer": tail, "radio.profile": "eg91"}))).only().get("energy_j")
    };
    assert!(energy(10.0) > 5.0 * energy(0.2));
}

#[test]
fn a_tsch_node_pays_for_listening_in_every_shared_cell_between_connections() {
    let energy = |cells: u32, interval: u32| {
        let more = json!({
            "link.mac": "tsch", "link.sharedCells": cells, "traffic.interval": interval,
            "protocol.type": "flights", "protocol.transport": "udp", "protocol.sizes": [10],
            "radio.current.listening": 0.02, "radio.current.idle": 0, "radio.voltage": 3,
        });
        simulate(tls("802.15.4", more)).only().get("energy_j")
    };
    for cells in [1, 5] {
        // 1010 s more are 1000 slotframes more.
        let (extra, wanted) =
            (energy(cells, 2020) - energy(cells, 1010), f64::from(1000 * cells) * 0.0022 * 0.02 * 3.0);
        assert!((extra / wanted - 1.0).abs() < 1e-6, "{extra} J");
    }
}

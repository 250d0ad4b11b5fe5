//! Our TCP beside ns-3's and Linux's.

use lab_simulation::testing::{simulate, with};
use serde_json::{Value, json};

use crate::flights;

fn like_ns3(sizes: [u32; 4], delay_ms: f64, mbit_s: f64, mss: u32, window: u32) -> Value {
    let link = json!({"link.delay": delay_ms / 1e3, "link.rate": mbit_s * 1e6, "link.mtu": 1600, "link.overhead": 2});
    with(with(flights(&sizes), link), json!({"tcp.profile": "ns-3", "tcp.mss": mss, "tcp.initialWindow": window}))
}

/// Measured with ns-3.37: NewReno on one point-to-point link, with initial windows of 1, 4 and 10.
#[test]
fn without_loss_completion_is_within_a_thousandth_of_ns3() {
    let cases = [
        ([415, 1059, 80, 494], 12.5, 20.0, 1460, [75.9952, 75.9952, 75.9952]),
        ([1143, 5248, 80, 494], 12.5, 20.0, 1460, [328.0700, 78.0484, 78.0484]),
        ([1143, 25113, 80, 494], 12.5, 20.0, 1460, [407.1440, 132.7064, 106.4736]),
        ([415, 1059, 80, 494], 50.0, 10.0, 536, [602.0768, 302.0768, 302.0768]),
        ([415, 1059, 80, 494], 50.0, 10.0, 1460, [301.9904, 301.9904, 301.9904]),
        ([1143, 5248, 80, 494], 50.0, 10.0, 536, [1005.1992, 405.5416, 306.4424]),
        ([1143, 5248, 80, 494], 50.0, 10.0, 1460, [706.1400, 306.0968, 306.0968]),
        ([1143, 25113, 80, 494], 50.0, 10.0, 536, [1312.4784, 712.7344, 604.6672]),
        ([1143, 25113, 80, 494], 50.0, 10.0, 1460, [1014.2880, 515.4128, 412.9472]),
        ([415, 1059, 80, 494], 300.0, 1.5, 1460, [1813.2693, 1813.2693, 1813.2693]),
        ([1143, 5248, 80, 494], 300.0, 1.5, 1460, [3240.9333, 1840.6453, 1840.6453]),
        ([1143, 25113, 80, 494], 300.0, 1.5, 1460, [4878.8160, 3102.7520, 2486.3147]),
    ];
    for (sizes, delay, rate, mss, completions) in cases {
        for (window, wanted) in [1, 4, 10].into_iter().zip(completions) {
            let ours = simulate(like_ns3(sizes, delay, rate, mss, window)).only().get("complete_s") * 1e3;
            assert!(
                (ours / wanted - 1.0).abs() < 0.001,
                "{sizes:?} {delay} ms, MSS {mss}, window {window}: {ours}, not {wanted}"
            );
        }
    }
}

/// Measured with ns-3.37 over 5,000 seeds.
#[test]
fn under_loss_the_mean_is_within_a_fifth_of_ns3() {
    for (sizes, loss, wanted) in [([415, 1059, 80, 494], 0.05, 0.8812), ([1143, 25113, 80, 494], 0.1, 2.2192)] {
        let point = with(like_ns3(sizes, 50.0, 10.0, 1460, 10), json!({"link.loss": loss, "devices": 1000}));
        let ours = simulate(point).mean("complete_s");
        assert!((ours / wanted - 1.0).abs() < 0.2, "{sizes:?} at {loss}: {ours}, not {wanted}");
    }
}

/// Paquin, Stebila and Tamvada (ePrint 2019/1447): Linux and OpenSSL over netem at 5% loss. The flights are the sizes
/// of that handshake, each one segment.
#[test]
fn under_loss_the_percentiles_are_within_a_tenth_of_linux() {
    for (round_trip, percentiles) in [(0.031169, [0.0638, 0.3002, 1.0786]), (0.195719, [0.3930, 0.9922, 1.4119])] {
        let link = json!({"link.delay": round_trip / 2.0, "link.rate": 1e9, "link.loss": 0.05, "devices": 2000, "tcp.nagle": false});
        let mut ours: Vec<f64> =
            simulate(with(flights(&[250, 750]), link)).rows.iter().map(|row| row.get("handshake_s")).collect();
        ours.sort_by(f64::total_cmp);
        for (percent, wanted) in [50, 85, 95].into_iter().zip(percentiles) {
            let ours = ours[ours.len() * percent / 100];
            assert!((ours / wanted - 1.0).abs() < 0.1, "p{percent} at {round_trip} s: {ours}, not {wanted}");
        }
    }
}

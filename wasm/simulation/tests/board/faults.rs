//! Boards that vanish or talk nonsense.

use lab_base::Random;
use lab_board::kind;
use serde_json::json;

use crate::line::{Played, ecqv, mqtt, play_with, port, tls13};

/// Two boards with three connections each; `fault` meets the first board's requests from its second connection on.
fn with_a_fault(mut fault: impl FnMut(Vec<u8>) -> Result<Vec<u8>, String>) -> Played {
    let point = |connections| mqtt(json!({"devices": 2, "traffic.connections": connections}));
    let mut ports = [port(1), port(2)];
    let mut good =
        play_with(point(1), 2, |board, request| ports[board].request(kind::RUN, request)).boards[0].calls + 3;
    play_with(point(3), 2, |board, request| {
        if board == 0 && good == 0 {
            return fault(request);
        }
        good -= u32::from(board == 0);
        ports[board].request(kind::RUN, request)
    })
}

#[test]
fn an_unplugged_board_loses_only_its_own_unfinished_rows() {
    let played = with_a_fault(|_| Err("Unplugged.".into()));
    assert_eq!(played.outcomes(), ["ok", "board-lost", "board-lost", "ok", "ok", "ok"]);
    assert_eq!(played.trace.connections[1].detail, "Unplugged.");
    assert_eq!((played.boards[0].problem.as_deref(), played.boards[1].keys_agree), (Some("Unplugged."), true));
}

#[test]
fn a_board_that_was_reset_says_that_it_is_in_no_run() {
    let played = with_a_fault(|request| port(3).request(kind::RUN, request));
    assert_eq!(played.outcomes()[..3], ["ok", "board-lost", "board-lost"]);
    assert!(played.trace.connections[1].detail.contains("no-run"));
}

#[test]
fn nonsense_has_its_own_outcome() {
    let played = with_a_fault(|_| Ok(b"ESP-ROM:esp32c3".into()));
    assert_eq!(played.outcomes(), ["ok", "board-fault", "board-fault", "ok", "ok", "ok"]);
}

#[test]
fn a_board_that_never_answers_leaves_the_other_devices_their_rows() {
    let played = play_with(tls13(json!({"devices": 2})), 1, |_, _| Err("Silence.".into()));
    assert_eq!((played.outcomes(), played.boards[0].basis), (vec!["board-lost", "ok"], None));
}

#[test]
fn altered_requests_and_answers_never_panic_either_side() {
    let mut random = Random::from_key([9; 32]);
    for round in 0..90 {
        let point = [mqtt, mqtt, mqtt, tls13, tls13, ecqv][round % 6](json!({"timeLimit": 60, "eventLimit": 20_000}));
        let mut port = port(1);
        let mut alter = |mut bytes: Vec<u8>| {
            if random.chance(0.15) {
                // The structure is densest at both ends.
                let depth = random.below(bytes.len().min(40) as u64) as usize;
                let place = if random.chance(0.5) { depth } else { bytes.len() - 1 - depth };
                bytes[place] ^= 1 << random.below(8);
            }
            bytes
        };
        let played = play_with(point, 1, |_, request| port.request(kind::RUN, alter(request)).map(&mut alter));
        assert_eq!(played.rows.len(), 1);
    }
}

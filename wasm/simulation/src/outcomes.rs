//! How a connection can end.

use lab_base::Term;
use lab_protocols::exchange::CLOSED_EARLY;
use lab_transport::tcp;

pub const OK: Term = Term::new("ok", "Finished", "The whole exchange arrived.");
pub const TIMEOUT: Term =
    Term::new("timeout", "Time limit", "The exchange was not over within the scenario's time limit.");
pub const SERVER_DEADLINE: Term =
    Term::new("server-deadline", "Server's deadline", "The server gave up on a handshake that took too long.");
pub const STOPPED: Term =
    Term::new("stopped", "Stopped", "The run reached its limit of events before this connection ended.");
pub const BOARD_LOST: Term =
    Term::new("board-lost", "Board lost", "The board that was this device was unplugged, was reset or fell silent.");
pub const BOARD_FAULT: Term =
    Term::new("board-fault", "Board fault", "The board that was this device gave an answer that makes no sense.");

pub const INTERCEPTED: Term = Term::new(
    "intercepted",
    "Intercepted",
    "The device noticed nothing, but its whole exchange was with the attacker.",
);

/// `ok` first, each once.
pub fn all() -> Vec<&'static Term> {
    let common = [
        &OK,
        &TIMEOUT,
        &SERVER_DEADLINE,
        &STOPPED,
        &tcp::CONNECT_FAILED,
        &tcp::GAVE_UP,
        &tcp::RESET,
        &CLOSED_EARLY,
        &INTERCEPTED,
    ];
    let of_protocols = lab_protocols::kinds().flat_map(|kind| kind.failures.iter().copied());
    let mut outcomes = Vec::<&Term>::new();
    for outcome in common.into_iter().chain(of_protocols).chain([&BOARD_LOST, &BOARD_FAULT]) {
        if outcomes.iter().all(|known| known.id != outcome.id) {
            outcomes.push(outcome);
        }
    }
    outcomes
}

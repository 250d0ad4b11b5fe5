//! The client's probe against a deadlock (RFC 9002, 6.2.2.1).
//!
//! A server at its amplification limit cannot repeat what was lost until the client sends more. quinn probes for that
//! reason only when nothing is in flight, so unacknowledged early data would leave both sides waiting for ever.

use lab_base::{Span, Time};
use quinn_proto::Connection;

use super::ledger::Ledger;
use super::wire::Space;

/// As in quinn.
const MOST_DOUBLINGS: u32 = 16;

#[derive(Default)]
pub struct Probe {
    due: Option<Time>,
    count: u32,
    is_queued: bool,
}

impl Probe {
    pub fn deadline(&mut self, quinn: &Connection, ledger: &Ledger, now: Time) -> Option<Time> {
        let is_needed = quinn.side().is_client()
            && quinn.is_handshaking()
            && ledger.in_flight() > 0
            && ledger.in_flight() == ledger.in_flight_after(Space::Handshake);
        // RFC 9002, 6.2.1, with the variance of a first sample.
        let timeout = (Span::from_seconds(quinn.rtt().as_secs_f64()) * 3).max(Span::millis(1));
        self.due = is_needed.then(|| self.due.unwrap_or(now + timeout * (1 << self.count.min(MOST_DOUBLINGS))));
        self.due
    }

    pub fn wake(&mut self, quinn: &mut Connection, now: Time) {
        if self.due.take_if(|due| *due <= now).is_some() {
            quinn.ping();
            self.count += 1;
            self.is_queued = true;
        }
    }

    /// What lets the probe past the congestion window (RFC 9002, 7.5).
    pub fn take_allowance(&mut self, ledger: &Ledger) -> usize {
        if std::mem::take(&mut self.is_queued) { ledger.in_flight() } else { 0 }
    }
}

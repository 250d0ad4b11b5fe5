//! NewReno (RFC 9002, 7), with a way out of a deadlock in quinn.
//!
//! A peer cannot acknowledge packets for which it has no keys yet. If those fill the window, the handshake data that
//! would give it the keys never leaves, since quinn's probes repeat only the packets in flight. So while handshake
//! data waits, the packets of later spaces and padded ACKs do not count against the window (compare RFC 9002, 7.4).

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use quinn_proto::RttEstimator;
use quinn_proto::congestion::{Controller, ControllerFactory, NewRenoConfig};
use web_time::Instant;

/// Bytes added to the window of whichever of an endpoint's connections is sending.
#[derive(Clone, Default)]
pub struct Allowance(Arc<AtomicU64>);

impl Allowance {
    pub fn during<R>(&self, bytes: usize, work: impl FnOnce() -> R) -> R {
        self.0.store(bytes as u64, Ordering::Relaxed);
        let result = work();
        self.0.store(0, Ordering::Relaxed);
        result
    }
}

pub struct Factory {
    pub initial_window: u64,
    pub allowance: Allowance,
}

impl ControllerFactory for Factory {
    fn build(self: Arc<Self>, now: Instant, datagram_size: u16) -> Box<dyn Controller> {
        // Unlike CUBIC it needs no cube roots, which differ from one machine to the next.
        let mut config = NewRenoConfig::default();
        config.initial_window(self.initial_window);
        Box::new(Widened { inner: Arc::new(config).build(now, datagram_size), allowance: self.allowance.clone() })
    }
}

struct Widened {
    inner: Box<dyn Controller>,
    allowance: Allowance,
}

impl Controller for Widened {
    fn window(&self) -> u64 {
        self.inner.window() + self.allowance.0.load(Ordering::Relaxed)
    }

    fn initial_window(&self) -> u64 {
        self.inner.initial_window()
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, app_limited: bool, rtt: &RttEstimator) {
        self.inner.on_ack(now, sent, bytes, app_limited, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_persistent: bool, lost_bytes: u64) {
        self.inner.on_congestion_event(now, sent, is_persistent, lost_bytes);
    }

    fn on_mtu_update(&mut self, datagram_size: u16) {
        self.inner.on_mtu_update(datagram_size);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self { inner: self.inner.clone_box(), allowance: self.allowance.clone() })
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

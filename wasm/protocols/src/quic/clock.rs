//! The run's times and addresses as quinn wants them.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use lab_base::{Span, Time};
use web_time::Instant;

use super::config::duration;
use crate::{Address, HostId};

/// An `Instant` cannot be made from a number. quinn only ever takes differences, so any one serves as time zero.
#[derive(Clone, Copy)]
pub struct Clock(Instant);

impl Clock {
    pub fn new() -> Self {
        Self(Instant::now())
    }

    pub fn instant(self, time: Time) -> Instant {
        self.0 + duration(time.elapsed())
    }

    pub fn time(self, instant: Instant) -> Time {
        Time::at(Span::nanos(instant.duration_since(self.0).as_nanos().try_into().unwrap_or(u64::MAX)))
    }
}

/// These addresses only name hosts to quinn. The link gives packets their own.
const FIRST_HOST: u32 = Ipv4Addr::new(10, 0, 0, 1).to_bits();

pub fn socket_address(address: Address) -> SocketAddr {
    SocketAddr::new(Ipv4Addr::from_bits(FIRST_HOST.wrapping_add(address.host.0)).into(), address.port)
}

pub fn address(socket_address: SocketAddr) -> Address {
    let IpAddr::V4(ip) = socket_address.ip() else { unreachable!("quinn answers the addresses that it was given") };
    HostId(ip.to_bits().wrapping_sub(FIRST_HOST)).port(socket_address.port())
}

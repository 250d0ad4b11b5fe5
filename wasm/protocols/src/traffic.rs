//! What the devices do with their connections.

use lab_base::settings::{Bytes, field};
use lab_base::{Span, settings};

settings! {
    #[derive(Copy)]
    pub struct Traffic {
        /// Bytes that the device sends in each message once the connection is secure.
        pub request: Bytes = Bytes(0) => field("request", "Request").range(0.0, 1e8);
        /// Bytes that the server sends back for each message. Without a request or a response, a connection is the
        /// handshake alone.
        pub response: Bytes = Bytes(0) => field("response", "Response").range(0.0, 1e8);
        /// Messages on each connection. Each waits for the response to the one before.
        pub messages: u32 = 1 => field("messages", "Messages").range(1.0, 1e6).advanced();
        /// The time that the device lets pass between one message and the next.
        pub pause: Span = Span::ZERO => field("pause", "Pause between messages").range(0.0, 1e7).advanced();
        /// Connections that each device makes, one after another.
        pub connections: u32 = 1 => field("connections", "Connections").range(1.0, 1e6);
        /// The time from the start of one connection to the start of the next, which also waits for it to end.
        /// Battery life is worked out for one connection in every interval.
        pub interval: Span = Span::seconds(3600) => field("interval", "Interval").range(0.0, 4e7);
        /// Each device starts at a random time within this span.
        pub start_spread: Span = Span::ZERO => field("startSpread", "Start spread").range(0.0, 4e7).advanced();
    }
}

impl Traffic {
    /// Whether a connection is the handshake alone.
    pub fn is_bare(&self) -> bool {
        self.request.0 == 0 && self.response.0 == 0
    }
}

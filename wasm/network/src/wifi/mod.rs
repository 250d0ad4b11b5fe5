//! WiFi and the path behind it.

use lab_base::settings::{Rate, Settings};
use lab_base::{Span, Term};

use crate::LinkKind;
use crate::pipe::PipeSettings;

pub const KINDS: &[LinkKind] = &[LinkKind {
    term: Term::new("wifi", "WiFi", "12.5 ms each way at 20 Mbit/s.").also(&["wlan", "802.11"]),
    prefers: &[],
    fields: || defaults().fields(),
    read: |values| Ok(Box::new(defaults().read(values)?)),
}];

fn defaults() -> PipeSettings {
    PipeSettings { delay: Span::micros(12_500), rate: Rate(20e6), ..Default::default() }
}

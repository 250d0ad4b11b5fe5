//! 4G and the path behind it.

use lab_base::settings::{Rate, Settings};
use lab_base::{Span, Term};

use crate::LinkKind;
use crate::pipe::PipeSettings;

pub const KINDS: &[LinkKind] = &[LinkKind {
    term: Term::new("4g", "4G", "50 ms each way at 10 Mbit/s.").also(&["lte"]),
    prefers: &[],
    fields: || defaults().fields(),
    read: |values| Ok(Box::new(defaults().read(values)?)),
}];

fn defaults() -> PipeSettings {
    PipeSettings { delay: Span::millis(50), rate: Rate(10e6), ..Default::default() }
}

//! What powers the device.

use lab_base::settings::{Charge, Probability, Section, Settings, Voltage, field};
use lab_base::{Basis, Term, settings};

const CELL: &str = "A typical lithium thionyl chloride AA cell";

settings! {
    pub struct Battery {
        /// The charge that the new battery holds.
        pub capacity: Charge = Charge(2.4 * 3600.0) => field("capacity", "Capacity").range(0.001, 1e8).source(Basis::Assumed, CELL);
        /// Its nominal voltage. Conversion to the chips' supply is taken as lossless.
        pub voltage: Voltage = Voltage(3.6) => field("voltage", "Voltage").range(0.1, 100.0).source(Basis::Assumed, CELL);
        /// The share of the capacity that is lost each year without any load.
        pub self_discharge: Probability = Probability(0.01) => field("selfDischarge", "Self-discharge a year").range(0.0, 1.0).source(Basis::Assumed, CELL);
        /// The share of the capacity that can be drawn before the voltage is too low.
        pub usable: Probability = Probability(0.85) => field("usable", "Usable share").range(0.01, 1.0).source(Basis::Assumed, "A margin for cold and for current peaks");
    }
}

impl Battery {
    pub fn joules(&self) -> f64 {
        self.capacity.0 * self.voltage.0
    }
}

pub fn section() -> Section {
    Section {
        term: Term::new("battery", "Battery", "What powers the device. It decides the battery life and no time."),
        selector: None,
        fields: Battery::default().fields(),
        variants: Vec::new(),
    }
}

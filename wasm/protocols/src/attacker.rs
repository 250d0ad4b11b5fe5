//! What the protocols need to know of the simulation's attacker.

use lab_base::terms;

terms! {
    /// The secrets that the attacker has, besides all that is public.
    pub enum Holds {
        Nothing = ("nothing", "Nothing", "Only what is public or crosses the link."),
        LongTermKeys = ("long-term-keys", "Stolen long-term keys", "The private keys, pre-shared keys and ticket keys that the device and the server store."),
        ClassicalKeys = ("classical-keys", "A quantum computer", "Every elliptic-curve and RSA private key, ephemeral ones too. They are handed over, in place of running Shor's algorithm.", "quantum"),
    }
}

impl Holds {
    /// Whether a long-term key is among them.
    pub fn includes(self, is_quantum_safe: bool) -> bool {
        self == Self::LongTermKeys || self == Self::ClassicalKeys && !is_quantum_safe
    }
}

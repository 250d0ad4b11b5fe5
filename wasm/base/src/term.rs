//! Names that reach the user, and where a figure comes from.

use alloc::borrow::Cow;

use serde::Serialize;

/// A name with its explanation: a choice in a form, an outcome, a message on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Term {
    /// What scenario files and CSV hold. Once released it never changes.
    pub id: &'static str,
    pub label: &'static str,
    /// One plain sentence or two.
    pub help: &'static str,
    /// Other spellings that scenario files may use. Case and punctuation never matter.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub aliases: &'static [&'static str],
}

impl Term {
    pub const fn new(id: &'static str, label: &'static str, help: &'static str) -> Self {
        Self { id, label, help, aliases: &[] }
    }

    pub const fn also(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }
}

/// How a figure was obtained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// Stated by a standard, a data sheet or a paper.
    Published,
    /// Measured by someone on this hardware.
    Measured,
    /// Derived from another figure by a stated rule.
    Scaled,
    /// Fitted to a published or measured result.
    Calibrated,
    /// Our choice, where no source was found.
    Assumed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Provenance {
    pub basis: Basis,
    /// The source; for a scaled figure the rule too, and for a calibrated one the target.
    pub source: Cow<'static, str>,
}

/// Declares an enum whose variants each have a [`Term`], usable as a setting.
#[macro_export]
macro_rules! terms {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident {
        $($variant:ident = ($id:literal, $label:literal, $help:literal $(, $alias:literal)* $(,)?)),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $name {
            $(#[doc = $help] $variant),+
        }

        impl $name {
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];
            pub const TERMS: &'static [$crate::Term] = &[$($crate::Term::new($id, $label, $help).also(&[$($alias),*])),+];

            pub const fn term(self) -> &'static $crate::Term {
                &Self::TERMS[self as usize]
            }

            pub const fn id(self) -> &'static str {
                self.term().id
            }
        }

        impl $crate::settings::Setting for $name {
            const KIND: $crate::settings::Kind = $crate::settings::Kind::Choice { choices: Self::TERMS };

            fn from_value(value: &$crate::settings::Value) -> Option<Self> {
                let id = value.as_text()?;
                Self::ALL.iter().copied().find(|choice| choice.id() == id)
            }

            fn to_value(&self) -> $crate::settings::Value {
                self.id().into()
            }
        }
    };
}

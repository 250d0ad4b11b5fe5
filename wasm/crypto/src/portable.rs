//! RustCrypto's ML-KEM and ML-DSA, for boards, where liboqs is not built.
//!
//! Keys are kept in the standards' expanded encodings, as liboqs keeps them, so that each operation does the same work.
//! Each parameter set has functions of its own that are never inlined, or every call would take the largest one's stack.

#![expect(deprecated, reason = "the crates would rather keep a seed, and generate the key again for each use")]

pub mod kem {
    use alloc::vec::Vec;

    use ml_kem::{Decapsulate, KeyExport};

    use crate::{Algorithm, Error, context};

    macro_rules! parameter_sets {
        ($($algorithm:ident in $set:ident),+) => {
            $(mod $set {
                use ml_kem::$set::{DecapsulationKey, EncapsulationKey};
                use ml_kem::ExpandedKeyEncoding;

                use super::*;

                #[inline(never)]
                pub fn generate() -> (Vec<u8>, Vec<u8>) {
                    let key = DecapsulationKey::from_seed(context::random_bytes::<64>().into());
                    (key.encapsulation_key().to_bytes().to_vec(), key.to_expanded_bytes().to_vec())
                }

                #[inline(never)]
                pub fn encapsulate(public: &[u8]) -> Option<(Vec<u8>, [u8; 32])> {
                    let key = EncapsulationKey::new(public.try_into().ok()?).ok()?;
                    let (ciphertext, secret) = key.encapsulate_deterministic(&context::random_bytes::<32>().into());
                    Some((ciphertext.to_vec(), secret.into()))
                }

                #[inline(never)]
                pub fn decapsulate(private: &[u8], ciphertext: &[u8]) -> Option<[u8; 32]> {
                    let key = DecapsulationKey::from_expanded(private.try_into().ok()?).ok()?;
                    Some(key.decapsulate(ciphertext.try_into().ok()?).into())
                }
            })+

            pub fn generate(algorithm: Algorithm) -> Result<(Vec<u8>, Vec<u8>), Error> {
                match algorithm {
                    $(Algorithm::$algorithm => Ok($set::generate()),)+
                    _ => Err(Error::Unsupported),
                }
            }

            pub fn encapsulate(algorithm: Algorithm, public: &[u8]) -> Result<(Vec<u8>, [u8; 32]), Error> {
                match algorithm {
                    $(Algorithm::$algorithm => $set::encapsulate(public).ok_or(Error::BadShare),)+
                    _ => Err(Error::Unsupported),
                }
            }

            pub fn decapsulate(algorithm: Algorithm, private: &[u8], ciphertext: &[u8]) -> Result<[u8; 32], Error> {
                match algorithm {
                    $(Algorithm::$algorithm => $set::decapsulate(private, ciphertext).ok_or(Error::BadShare),)+
                    _ => Err(Error::Unsupported),
                }
            }
        };
    }

    parameter_sets!(MlKem512 in ml_kem_512, MlKem768 in ml_kem_768, MlKem1024 in ml_kem_1024);
}

pub mod signature {
    use alloc::vec::Vec;

    use ml_dsa::{ExpandedSigningKey, MlDsa44, MlDsa65, MlDsa87, MlDsaParams, Signature, SigningKey, VerifyingKey};

    use crate::{SignatureScheme, context};

    /// The public key and the private key.
    type KeyPair = (Vec<u8>, Vec<u8>);

    pub struct Scheme {
        pub generate: fn() -> KeyPair,
        /// Takes the private key and the message.
        pub sign: fn(&[u8], &[u8]) -> Option<Vec<u8>>,
        /// Takes the public key, the message and the signature.
        pub verify: fn(&[u8], &[u8], &[u8]) -> bool,
    }

    impl Scheme {
        pub fn of(scheme: SignatureScheme) -> Option<Self> {
            match scheme {
                SignatureScheme::MlDsa44 => Some(Self::new::<MlDsa44>()),
                SignatureScheme::MlDsa65 => Some(Self::new::<MlDsa65>()),
                SignatureScheme::MlDsa87 => Some(Self::new::<MlDsa87>()),
                _ => None,
            }
        }

        fn new<P: MlDsaParams>() -> Self {
            Self { generate: generate::<P>, sign: sign::<P>, verify: verify::<P> }
        }
    }

    #[inline(never)]
    fn generate<P: MlDsaParams>() -> KeyPair {
        let key = SigningKey::<P>::from_seed(&context::random_bytes::<32>().into());
        (public_key(key.expanded_key()), key.expanded_key().to_expanded().to_vec())
    }

    #[inline(never)]
    fn public_key<P: MlDsaParams>(key: &ExpandedSigningKey<P>) -> Vec<u8> {
        key.verifying_key().encode().to_vec()
    }

    #[inline(never)]
    fn sign<P: MlDsaParams>(private: &[u8], message: &[u8]) -> Option<Vec<u8>> {
        let key = ExpandedSigningKey::<P>::from_expanded(private.try_into().ok()?);
        // FIPS 204, algorithm 2: the pure variant, with an empty context string.
        Some(key.sign_internal(&[&[0, 0], message], &context::random_bytes::<32>().into()).encode().to_vec())
    }

    #[inline(never)]
    fn verify<P: MlDsaParams>(public: &[u8], message: &[u8], signature: &[u8]) -> bool {
        let (Ok(public), Ok(signature)) = (public.try_into(), Signature::<P>::try_from(signature)) else {
            return false;
        };
        VerifyingKey::<P>::decode(public).verify_with_context(message, &[], &signature)
    }
}

#[cfg(all(test, feature = "post-quantum"))]
mod tests {
    use lab_base::Random;

    use super::*;
    use crate::context::{self, Context};
    use crate::key_exchange::{self, Offer};
    use crate::signature::{Padding, SigningKey, verify};
    use crate::{KeyExchange, Mode, SignatureScheme};

    fn in_context(test: impl FnOnce()) {
        context::enter(&mut Context::new(Random::from_key([3; 32]), Mode::Real, false), test);
    }

    #[test]
    fn ml_kem_agrees_with_liboqs_in_both_roles() {
        in_context(|| {
            for exchange in [KeyExchange::MlKem512, KeyExchange::MlKem768, KeyExchange::MlKem1024] {
                let algorithm = exchange.parts()[0];
                let (public, private) = kem::generate(algorithm).unwrap();
                let reply = key_exchange::reply(exchange, &public).unwrap();
                assert_eq!(kem::decapsulate(algorithm, &private, &reply.share).unwrap(), *reply.secret);

                let offer = Offer::new(exchange).unwrap();
                let (ciphertext, secret) = kem::encapsulate(algorithm, offer.share()).unwrap();
                assert_eq!(offer.finish(&ciphertext).unwrap(), secret);
            }
        });
    }

    #[test]
    fn ml_dsa_and_liboqs_accept_each_others_keys_and_signatures() {
        in_context(|| {
            for scheme in [SignatureScheme::MlDsa44, SignatureScheme::MlDsa65, SignatureScheme::MlDsa87] {
                let (ours, theirs) = (signature::Scheme::of(scheme).unwrap(), SigningKey::generate(scheme).unwrap());
                let signed = theirs.sign(Padding::Pss, b"message", "");
                assert!((ours.verify)(theirs.public(), b"message", &signed));
                assert!(!(ours.verify)(theirs.public(), b"massage", &signed));

                for (public, private) in [(ours.generate)(), (theirs.public().into(), theirs.private().unwrap())] {
                    let signed = (ours.sign)(&private, b"message").unwrap();
                    assert_eq!(verify(scheme, Padding::Pss, &public, b"message", &signed, ""), Ok(()));
                }
            }
        });
    }
}

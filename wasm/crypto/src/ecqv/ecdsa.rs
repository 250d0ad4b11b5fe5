//! ECDSA (SEC 1, 4.1), for the explicit certificates that implicit ones are compared with.

use alloc::vec::Vec;

use super::arithmetic::{Group, Point, Residue, integer};

/// Each curve's hash is no longer than its order, so nothing is cut off.
fn hash(group: &Group, message: &[u8]) -> Residue {
    group.scalar(&integer(&group.curve.digest(message)))
}

/// Gives r and s, each at the length of the order.
pub fn sign(group: &Group, d: &Residue, k: &Residue, message: &[u8]) -> Option<Vec<u8>> {
    let r = group.scalar(&integer(&group.x_of(&group.multiply(k, &group.generator()))?));
    let s = k.invert_vartime().into_option()? * (hash(group, message) + r * d);
    Some([r, s].map(|half| group.encode_scalar(&half)).concat())
}

/// `signature` has twice the length of the order.
pub fn verify(group: &Group, q: &Point, message: &[u8], signature: &[u8]) -> bool {
    let (r, s) = signature.split_at(group.scalar_bytes());
    let matches = || {
        let (r, w) = (group.decode_scalar(r)?, group.decode_scalar(s)?.invert_vartime().into_option()?);
        let (u1, u2) = (hash(group, message) * w, r * w);
        let x = group.x_of(&group.add(&group.multiply(&u1, &group.generator()), &group.multiply(&u2, q)))?;
        Some(group.scalar(&integer(&x)) == r)
    };
    matches() == Some(true)
}

#[cfg(test)]
mod tests {
    use hex_literal::hex;

    use super::super::Curve;
    use super::*;

    #[test]
    fn gec_2_ecdsa_on_secp160r1() {
        let group = Group::of(Curve::Secp160r1);
        let d = group.decode_scalar(&hex!("aa374ffc3ce144e6b073307972cb6d57b2a4e982")).unwrap();
        let k = group.decode_scalar(&hex!("7b012db7681a3f28b9185c8b2ac5d528decd52da")).unwrap();
        let signature = sign(group, &d, &k, b"abc").unwrap();
        assert_eq!(
            signature,
            hex!("00ce2873e5be449563391feb47ddcba2dc16379191 003480ec1371a091a464b31ce47df0cb8aa2d98b54")
        );
        let q = group.multiply(&d, &group.generator());
        assert!(verify(group, &q, b"abc", &signature) && !verify(group, &q, b"abd", &signature));
    }
}

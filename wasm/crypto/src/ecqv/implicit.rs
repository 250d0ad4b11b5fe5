//! Elliptic-curve Qu-Vanstone implicit certificates, in the letters of SEC 4.

use super::arithmetic::{Group, Point, Residue, integer};

/// Hn (2.3): the leftmost ⌊log₂ n⌋ bits of the certificate's hash.
pub fn hash(group: &Group, certificate: &[u8]) -> Residue {
    let digest = group.curve.digest(certificate);
    group.scalar(&integer(&digest).shr_vartime(8 * digest.len() as u32 - (group.order_bits() - 1)))
}

/// The authority's P_U = R_U + kG, from which anyone can reconstruct the public key (3.4).
pub fn reconstruction_point(group: &Group, r_u: &Point, k: &Residue) -> Point {
    group.add(r_u, &group.multiply(k, &group.generator()))
}

/// The authority's r = ek + d_CA, which goes to the holder alone (3.4).
pub fn contribution(e: &Residue, k: &Residue, d_ca: &Residue) -> Residue {
    e * k + d_ca
}

/// The holder's d_U = e k_U + r (3.6).
pub fn private_key(e: &Residue, k_u: &Residue, r: &Residue) -> Residue {
    e * k_u + r
}

/// Anyone's Q_U = e P_U + Q_CA (3.5).
pub fn public_key(group: &Group, e: &Residue, p_u: &Point, q_ca: &Point) -> Point {
    group.add(&group.multiply(e, p_u), q_ca)
}

#[cfg(test)]
mod tests {
    use hex_literal::hex;

    use super::super::Curve;
    use super::*;

    /// From conz27/crypto-test-vectors, implicit.txt.
    #[test]
    fn sec_4_on_p256() {
        let group = Group::of(Curve::P256);
        let scalar = |bytes: [u8; 32]| group.decode_scalar(&bytes).unwrap();
        let multiple = |scalar: &Residue| group.multiply(scalar, &group.generator());
        let k_u = scalar(hex!("1384c31d6982d52bca3bed8a7e60f52fecdab44e5c0ea166815a8159e09ffb42"));
        let d_ca = scalar(hex!("97d1368e8c07a54f66c9dce284ba76caf4178206614f809a4eb43cb3106aa60e"));
        let (r_u, q_ca) = (multiple(&k_u), multiple(&d_ca));
        for [k, expected_r, d_u, q_u_x, q_u_y] in [
            [
                hex!("e2f9cbcec3f28f7dfbef044732c41119816c62909fb720b091fb8f380f1b70dc"),
                hex!("1fa86893a1aabe8a79f63360f4b6d5617380b4d84b8c260dd8d3d64163c874fd"),
                hex!("c8599eca52b58d691b2bb609cdb53ddd9f49c0d635ab652ec79c546914590274"),
                hex!("6e89d7c0f910aaa4ad3137ebe01ef781c0bab6748318d66fe714471f7f860eb2"),
                hex!("1efe06e2acc3a2343d2e4445f2083bfa4379672dfbfe0b2575002082407ffddc"),
            ],
            [
                hex!("3396da2ecbfc6e5f231e2c80eb27ab84f09dd5e724f8652ade86e60bc800ead7"),
                hex!("001cf7456a157a90fcea0634699e7a3644febfb86c119e6a9686928b8e3f7ef0"),
                hex!("c9ccc8e83ab985c436a8bc09c0caa8a5ac627dd7bc9336a5e8ab81b77d3a031d"),
                hex!("8ed40e9601beeb146a4a0ab96d20ee0fe4ca1e389397f2b1cc67ad9f5b0f579e"),
                hex!("73e589e8a9a135306f4aa324f17b66906153bd333961f9be530f20eb8d3339c7"),
            ],
        ] {
            let k = scalar(k);
            let p_u = reconstruction_point(group, &r_u, &k);
            let coordinates = group.encode(&p_u).unwrap();
            let e = hash(group, &[b"This is a test!\0", &[2 + coordinates[63] % 2][..], &coordinates[..32]].concat());
            let r = contribution(&e, &k, &d_ca);
            assert_eq!(group.encode_scalar(&r), expected_r);
            assert_eq!(group.encode_scalar(&private_key(&e, &k_u, &r)), d_u);
            assert_eq!(group.encode(&public_key(group, &e, &p_u, &q_ca)).unwrap(), [q_u_x, q_u_y].concat());
        }
    }
}

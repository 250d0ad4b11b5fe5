//! The group of a prime-order curve y² = x³ − 3x + b. No crate offers secp160r1; P-256 shares the code, so that its
//! published ECQV vectors test it. It does not run in constant time.

use alloc::vec::Vec;

use crypto_bigint::modular::{FixedMontyForm, FixedMontyParams};
use crypto_bigint::{Odd, U256};

use super::Curve;
use crate::context;

/// A number modulo the field's prime, or modulo the group's order.
pub type Residue = FixedMontyForm<{ U256::LIMBS }>;
type Modulus = FixedMontyParams<{ U256::LIMBS }>;

pub struct Group {
    pub curve: Curve,
    prime: Modulus,
    order: Modulus,
    b: U256,
    generator: [U256; 2],
}

const fn modulus(hex: &str) -> Modulus {
    Modulus::new_vartime(Odd::<U256>::from_be_hex(hex))
}

/// SEC 2 version 1, 2.4.2.
static SECP160R1: Group = Group {
    curve: Curve::Secp160r1,
    prime: modulus("000000000000000000000000ffffffffffffffffffffffffffffffff7fffffff"),
    order: modulus("00000000000000000000000100000000000000000001f4c8f927aed3ca752257"),
    b: U256::from_be_hex("0000000000000000000000001c97befc54bd7a8b65acf89f81d4d4adc565fa45"),
    generator: [
        U256::from_be_hex("0000000000000000000000004a96b5688ef573284664698968c38bb913cbfc82"),
        U256::from_be_hex("00000000000000000000000023a628553168947d59dcc912042351377ac5fb32"),
    ],
};

/// SEC 2 version 1, 2.7.2.
static P256: Group = Group {
    curve: Curve::P256,
    prime: modulus("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff"),
    order: modulus("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551"),
    b: U256::from_be_hex("5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b"),
    generator: [
        U256::from_be_hex("6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"),
        U256::from_be_hex("4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"),
    ],
};

/// In projective coordinates.
#[derive(Clone, Copy)]
pub struct Point {
    x: Residue,
    y: Residue,
    z: Residue,
}

impl Point {
    pub fn negated(&self) -> Self {
        Self { y: -self.y, ..*self }
    }
}

/// A big-endian number of at most 32 bytes.
pub fn integer(bytes: &[u8]) -> U256 {
    let mut padded = [0; U256::BYTES];
    padded[U256::BYTES - bytes.len()..].copy_from_slice(bytes);
    U256::from_be_slice(&padded)
}

fn to_bytes(residue: &Residue, length: usize) -> Vec<u8> {
    residue.retrieve().to_be_bytes()[U256::BYTES - length..].into()
}

impl Group {
    pub fn of(curve: Curve) -> &'static Self {
        match curve {
            Curve::Secp160r1 => &SECP160R1,
            Curve::P256 => &P256,
        }
    }

    pub fn order_bits(&self) -> u32 {
        self.order.modulus().bit_width_vartime()
    }

    pub fn scalar_bytes(&self) -> usize {
        self.order_bits().div_ceil(8) as usize
    }

    /// Reduces a number modulo the order.
    pub fn scalar(&self, number: &U256) -> Residue {
        Residue::new(number, &self.order)
    }

    /// Refuses zero and what is not below the order.
    pub fn decode_scalar(&self, bytes: &[u8]) -> Option<Residue> {
        let number = integer(bytes);
        (number != U256::ZERO && number < *self.order.modulus().as_ref()).then(|| self.scalar(&number))
    }

    pub fn encode_scalar(&self, scalar: &Residue) -> Vec<u8> {
        to_bytes(scalar, self.scalar_bytes())
    }

    pub fn random_scalar(&self) -> Residue {
        loop {
            let number = integer(&context::random_bytes::<32>()).shr_vartime(U256::BITS - self.order_bits());
            if let Some(scalar) = self.decode_scalar(&number.to_be_bytes()) {
                return scalar;
            }
        }
    }

    fn element(&self, number: &U256) -> Residue {
        Residue::new(number, &self.prime)
    }

    pub fn generator(&self) -> Point {
        let [x, y] = self.generator.map(|coordinate| self.element(&coordinate));
        Point { x, y, z: Residue::one(&self.prime) }
    }

    /// Refuses what is not a point of the curve (SEC 1, 3.2.2.1).
    pub fn decode(&self, bytes: &[u8]) -> Option<Point> {
        let (x, y) = (bytes.len() == self.curve.point_bytes()).then(|| bytes.split_at(bytes.len() / 2))?;
        let reduced = |bytes| Some(integer(bytes)).filter(|number| number < self.prime.modulus().as_ref());
        let (x, y) = (self.element(&reduced(x)?), self.element(&reduced(y)?));
        (y * y == x * x * x - triple(x) + self.element(&self.b)).then_some(Point { x, y, z: Residue::one(&self.prime) })
    }

    /// The point at infinity has no encoding.
    pub fn encode(&self, point: &Point) -> Option<Vec<u8>> {
        let inverse = point.z.invert_vartime().into_option()?;
        Some(
            [point.x, point.y]
                .map(|coordinate| to_bytes(&(coordinate * inverse), self.curve.point_bytes() / 2))
                .concat(),
        )
    }

    /// The complete formula of Renes, Costello and Batina (2016, algorithm 4), which doubles as well.
    pub fn add(&self, p: &Point, q: &Point) -> Point {
        let b = self.element(&self.b);
        let (xx, yy, zz) = (p.x * q.x, p.y * q.y, p.z * q.z);
        let xy = (p.x + p.y) * (q.x + q.y) - xx - yy;
        let yz = (p.y + p.z) * (q.y + q.z) - yy - zz;
        let xz = (p.x + p.z) * (q.x + q.z) - xx - zz;
        let u = triple(xz - b * zz);
        let v = triple(b * xz - triple(zz) - xx);
        let w = triple(xx - zz);
        Point { x: (yy + u) * xy - yz * v, y: (yy + u) * (yy - u) + w * v, z: (yy - u) * yz + xy * w }
    }

    pub fn multiply(&self, scalar: &Residue, point: &Point) -> Point {
        let (zero, number) = (Residue::zero(&self.prime), scalar.retrieve());
        let infinity = Point { x: zero, y: Residue::one(&self.prime), z: zero };
        (0..number.bit_width_vartime()).rev().fold(infinity, |sum, bit| {
            let doubled = self.add(&sum, &sum);
            if number.bit_vartime(bit) { self.add(&doubled, point) } else { doubled }
        })
    }

    /// Of a scalar that is not zero.
    pub fn public_key(&self, private: &Residue) -> Vec<u8> {
        self.encode(&self.multiply(private, &self.generator())).unwrap_or_default()
    }

    /// The first coordinate, which is what Diffie-Hellman and ECDSA keep of a point.
    pub fn x_of(&self, point: &Point) -> Option<Vec<u8>> {
        let mut coordinates = self.encode(point)?;
        coordinates.truncate(self.curve.point_bytes() / 2);
        Some(coordinates)
    }
}

fn triple(residue: Residue) -> Residue {
    residue + residue + residue
}

#[cfg(test)]
mod tests {
    use hex_literal::hex;

    use super::*;

    #[test]
    fn gec_2_diffie_hellman_on_secp160r1() {
        let group = &SECP160R1;
        let u = group.decode_scalar(&hex!("aa374ffc3ce144e6b073307972cb6d57b2a4e982")).unwrap();
        let v = group.decode_scalar(&hex!("45fb58a92a17ad4b15101c66e74f277e2b460866")).unwrap();
        let public_u = hex!("51b4496fecc406ed0e75a24a3c03206251419dc0 c28dcb4b73a514b468d793894f381ccc1756aa6c");
        let public_v = hex!("49b41e0e9c0369c2328739d90f63d56707c6e5bc 26e008b567015ed96d232a03111c3edc0e9c8f83");
        for (private, public, peer) in [(u, public_u, public_v), (v, public_v, public_u)] {
            assert_eq!(group.public_key(&private), public);
            let shared = group.x_of(&group.multiply(&private, &group.decode(&peer).unwrap())).unwrap();
            assert_eq!(shared, hex!("ca7c0f8c3ffa87a96e1b74ac8e6af594347bb40a"));
        }
    }

    #[test]
    fn only_points_of_the_curve_are_read_or_written() {
        for group in [&SECP160R1, &P256] {
            let generator = group.generator();
            let mut bytes = group.encode(&generator).unwrap();
            assert!(group.decode(&bytes).is_some() && group.decode(&bytes[1..]).is_none());
            bytes[3] ^= 1;
            assert!(group.decode(&bytes).is_none());
            assert!(group.encode(&group.add(&generator, &generator.negated())).is_none());
        }
    }
}

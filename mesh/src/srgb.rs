//! Between linear light and the sRGB values that files and screens store.

use glam::{Vec3, Vec3A};

/// Fine enough that no two bytes share a step.
const STEPS: usize = 1 << 13;

const fn decode_exactly(stored: f64) -> f64 {
    if stored <= 0.04045 {
        return stored / 12.92;
    }
    // x^2.4 is x² times the fifth root of x², which Newton's method finds.
    let base = (stored + 0.055) / 1.055;
    let (square, mut root, mut round) = (base * base, 1.0, 0);
    while round < 16 {
        root = (4.0 * root + square / (root * root * root * root)) / 5.0;
        round += 1;
    }
    square * root
}

/// By byte. The last entry is repeated, so that every entry has a next.
static TO_LINEAR: [f32; 257] = {
    let (mut table, mut byte) = ([1.0; 257], 0);
    while byte < 255 {
        table[byte] = decode_exactly(byte as f64 / 255.0) as f32;
        byte += 1;
    }
    table
};

/// By step of linear light, the byte at or below it that has a next.
static BYTE_BELOW: [u8; STEPS + 1] = {
    let (mut table, mut step, mut byte) = ([254; STEPS + 1], 0, 0);
    while byte < 255 {
        let next = decode_exactly((byte + 1) as f64 / 255.0) * STEPS as f64;
        while (step as f64) < next && step < STEPS {
            table[step] = byte;
            step += 1;
        }
        byte += 1;
    }
    table
};

/// An sRGB byte as linear light, from 0 to 1.
#[inline]
pub fn to_linear(byte: u8) -> f32 {
    TO_LINEAR[usize::from(byte)]
}

/// Linear light as an sRGB byte. Values outside 0 to 1 are clamped, and NaN gives 0.
#[inline]
pub fn to_byte(linear: f32) -> u8 {
    (in_bytes(Vec3A::splat(linear)).x + 0.5) as u8
}

/// Stored values from 0 to 1 as linear light.
#[inline(always)]
pub fn decode(stored: Vec3) -> Vec3 {
    let bytes = within_one(stored.into()) * 255.0;
    let (below, low, high) = step_from([bytes.x as u8, bytes.y as u8, bytes.z as u8]);
    (low + (high - low) * (bytes - below)).into()
}

/// Linear light as stored values from 0 to 1.
#[inline(always)]
pub fn encode(linear: Vec3) -> Vec3 {
    (in_bytes(linear.into()) * (1.0 / 255.0)).into()
}

/// Stored values from 0 to 1 as bytes.
#[inline]
pub fn quantize(stored: Vec3) -> [u8; 3] {
    (stored * 255.0 + 0.5).to_array().map(|bytes| bytes as u8)
}

/// NaN gives 0.
#[inline(always)]
fn within_one(values: Vec3A) -> Vec3A {
    Vec3A::select(values.cmpgt(Vec3A::ZERO), values.min(Vec3A::ONE), Vec3A::ZERO)
}

/// Three bytes, their light, and that of the next ones up.
#[inline(always)]
fn step_from([x, y, z]: [u8; 3]) -> (Vec3A, Vec3A, Vec3A) {
    let light = |byte: u8, up: usize| TO_LINEAR[usize::from(byte) + up];
    let light = |up| Vec3A::new(light(x, up), light(y, up), light(z, up));
    (Vec3A::new(x.into(), y.into(), z.into()), light(0), light(1))
}

#[inline(always)]
fn in_bytes(linear: Vec3A) -> Vec3A {
    let linear = within_one(linear);
    let steps = linear * STEPS as f32;
    let byte = |step: f32| BYTE_BELOW[usize::from(step as u16)];
    let (below, low, high) = step_from([byte(steps.x), byte(steps.y), byte(steps.z)]);
    below + (linear - low) / (high - low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_the_round_trip() {
        for byte in 0..=255 {
            assert_eq!(to_byte(to_linear(byte)), byte);
            let stored = Vec3::splat(f32::from(byte) / 255.0);
            assert!(encode(decode(stored)).abs_diff_eq(stored, 1e-4));
        }
        assert!((to_linear(128) - 0.215_860_5).abs() < 1e-6);
        assert_eq!([f32::NAN, -1.0, 7.0].map(to_byte), [0, 0, 255]);
    }
}

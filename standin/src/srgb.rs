//! sRGB texels, through tables that are built at compile time.

use glam::Vec4;

/// Fine enough that no two bytes share a step.
const STEPS: usize = 1 << 13;

const fn decode_byte(byte: f64) -> f64 {
    let encoded = byte / 255.0;
    if encoded <= 0.04045 {
        return encoded / 12.92;
    }
    // x^2.4 is x² times the fifth root of x², which Newton's method finds.
    let base = (encoded + 0.055) / 1.055;
    let (square, mut root, mut round) = (base * base, 1.0, 0);
    while round < 16 {
        root = (4.0 * root + square / (root * root * root * root)) / 5.0;
        round += 1;
    }
    square * root
}

static TO_LINEAR: [f32; 256] = {
    let (mut table, mut byte) = ([0.0; 256], 0);
    while byte < 256 {
        table[byte] = decode_byte(byte as f64) as f32;
        byte += 1;
    }
    table
};

static TO_BYTE: [u8; STEPS + 1] = {
    let (mut table, mut step, mut byte) = ([255; STEPS + 1], 0, 0);
    while byte < 255 {
        let next = decode_byte(byte as f64 + 0.5) * STEPS as f64;
        while (step as f64) < next {
            table[step] = byte;
            step += 1;
        }
        byte += 1;
    }
    table
};

/// Linear colour, multiplied by alpha.
#[inline]
pub(crate) fn decode([r, g, b, alpha]: [u8; 4]) -> Vec4 {
    Vec4::new(TO_LINEAR[r as usize], TO_LINEAR[g as usize], TO_LINEAR[b as usize], 1.0)
        * (f32::from(alpha) / 255.0)
}

/// Takes linear colour that is not multiplied by alpha.
#[inline]
pub(crate) fn encode(color: Vec4) -> [u8; 4] {
    let byte = |linear: f32| TO_BYTE[((linear * STEPS as f32 + 0.5) as usize).min(STEPS)];
    [byte(color.x), byte(color.y), byte(color.z), (color.w * 255.0 + 0.5) as u8]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_the_round_trip() {
        for byte in 0..=255 {
            assert_eq!(encode(decode([byte, byte, byte, 255])), [byte, byte, byte, 255]);
        }
        assert!((decode([128, 0, 0, 255]).x - 0.215_860_5).abs() < 1e-6);
    }
}

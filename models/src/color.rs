//! Conversions between sRGB bytes and linear light.

use std::sync::LazyLock;

/// Fine enough that no two sRGB bytes share a step.
const STEPS: usize = 1 << 14;

static TO_LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f64 / 255.0 {
        c if c <= 0.04045 => (c / 12.92) as f32,
        c => ((c + 0.055) / 1.055).powf(2.4) as f32,
    })
});

static TO_SRGB: LazyLock<[u8; STEPS + 1]> = LazyLock::new(|| {
    std::array::from_fn(|step| {
        let encoded = match step as f64 / STEPS as f64 {
            c if c <= 0.003_130_8 => c * 12.92,
            c => 1.055 * c.powf(1.0 / 2.4) - 0.055,
        };
        (encoded * 255.0).round() as u8
    })
});

/// An sRGB byte as linear light, from 0 to 1.
#[inline]
pub fn srgb_to_linear(byte: u8) -> f32 {
    TO_LINEAR[usize::from(byte)]
}

/// Linear light as an sRGB byte. Values outside 0 to 1 are clamped, and NaN gives 0.
#[inline]
pub fn linear_to_srgb(linear: f32) -> u8 {
    TO_SRGB[((linear * STEPS as f32 + 0.5) as usize).min(STEPS)]
}

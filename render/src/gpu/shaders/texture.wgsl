// Sampling from the atlas. A slot is a texture's origin, its size and its page.

@group(0) @binding(1) var atlas: texture_2d_array<f32>;
@group(0) @binding(2) var bilinear: sampler;

fn halves(packed: u32) -> vec2u {
    return vec2u(packed & 0xffffu, packed >> 16u);
}

fn sample_level(slot: vec3u, uv: vec2f, repeat: vec2<bool>, level: u32) -> vec4f {
    let full = halves(slot.y);
    let place = max(level, 2u);
    let in_row = vec2u(full.x / 2u - (full.x >> (place - 1u)) + 3u * (place - 2u), full.y / 2u + 3u);
    let smaller = vec2u(full.x + 2u, 0u) + select(in_row, vec2u(0u), level == 1u);
    let origin = vec2f(halves(slot.x) + select(smaller, vec2u(0u), level == 0u));
    let size = vec2f(max(full >> vec2u(level), vec2u(1u)));
    let texel = origin + select(clamp(uv * size, vec2f(0.5), size - 0.5), fract(uv) * size, repeat);
    return textureSampleLevel(atlas, bilinear, texel / vec2f(textureDimensions(atlas)), slot.z, 0.0);
}

struct Sampled {
    // Stored values, multiplied by alpha.
    texel: vec4f,
    level: f32,
}

// Two taps, spread along the pixel's footprint and across mip levels. That buys one level of sharpness
// on a car's side, which is nearly always seen at a slant.
fn sample_texture(slot: vec3u, uv: vec2f, repeat: vec2<bool>, bias: f32) -> Sampled {
    let size = vec2f(halves(slot.y));
    let across = dpdx(uv);
    let down = dpdy(uv);
    let spans = vec2f(dot(across * size, across * size), dot(down * size, down * size));
    let longer = max(max(spans.x, spans.y), 1e-12);
    let covered = max(min(spans.x, spans.y), longer / 4.0);
    let last = floor(log2(max(max(size.x, size.y), 1.0)));
    let level = clamp(0.5 * log2(covered) + bias, 0.0, last);
    let spread = select(down, across, spans.x > spans.y) * (1.0 - sqrt(covered / longer)) * 0.5;
    // Each tap takes the nearest level to a point a quarter of a level to its own side.
    let first = sample_level(slot, uv - spread, repeat, u32(level + 0.25));
    let second = sample_level(slot, uv + spread, repeat, u32(min(level + 0.75, last)));
    return Sampled(0.5 * (first + second), level);
}

// Distant lamps and lens flares, over the finished picture.

@group(1) @binding(0) var depths: Depths;

struct Sprite {
    @location(0) centre: vec2f,
    @location(1) half_size: vec2f,
    @location(2) source: vec2f,
    @location(3) depth: f32,
    @location(4) color: vec3f,
    @location(5) profile: u32,
}

struct SpriteOut {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) color: vec3f,
    @location(2) @interpolate(flat) profile: u32,
}

// How much of a light shows, from the depth samples of the four pixels round it. Half is enough for
// all of it: a far lamp is within a pixel of the ground in front, and must not flicker against it.
fn visibility(source: vec2f, depth: f32) -> f32 {
    let pixel = (source * vec2f(0.5, -0.5) + 0.5) * frame.view.xy - 0.5;
    let limit = frame.depth.x + frame.depth.y / max(depth, frame.forward.w);
    var open = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let at = floor(pixel) + vec2f(vec2u(corner & 1u, corner >> 1u));
        let weights = 1.0 - abs(at - pixel);
        let texel = vec2u(clamp(at, vec2f(0.0), frame.view.xy - 1.0));
        for (var index = 0u; index < DEPTH_SAMPLES; index++) {
            open += weights.x * weights.y * f32((textureLoad(depths, texel, i32(index)).x - limit) * frame.depth.z >= 0.0);
        }
    }
    return smoothstep(0.1, 0.5, open / f32(DEPTH_SAMPLES));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, sprite: Sprite) -> SpriteOut {
    let offset = vec2f(vec2u(index >> 1u, index & 1u)) * 2.0 - 1.0;
    let seen = visibility(sprite.source, sprite.depth);
    let corner = sprite.centre + offset * sprite.half_size * f32(seen > 0.0);
    return SpriteOut(vec4f(corner, 0.0, 1.0), offset, sprite.color * seen, sprite.profile);
}

@fragment
fn fragment(in: SpriteOut) -> @location(0) vec4f {
    let r = min(length(in.offset), 1.0);
    let lamp = (1.0 - r * r) * (1.0 - r * r);
    let glow = (1.0 - r) * (1.0 - r) / (1.0 + 24.0 * r * r);
    let ring = smoothstep(0.7, 0.85, r) * (1.0 - smoothstep(0.85, 1.0, r));
    let disc = 1.0 - smoothstep(0.8, 1.0, r);
    let profiles = vec4f(lamp, glow, ring, disc);
    return vec4f(for_target(tone_map(in.color * profiles[in.profile])), 1.0);
}

// Copies a finished picture of stored values to an sRGB target, which encodes them again.

@group(1) @binding(0) var finished: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index >> 1u, index & 1u)) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = textureLoad(finished, vec2u(pixel.xy), 0);
    return vec4f(to_linear(texel.rgb), texel.a);
}

// What every shader knows of the frame. Positions are relative to the camera.

struct Frame {
    // The camera's axes. The fourth numbers are the tangents of half the two fields of view, and the near plane.
    right: vec4f,
    up: vec4f,
    forward: vec4f,
    to_sun: vec4f,
    sun: vec4f,
    above: vec4f,
    below: vec4f,
    horizon: vec4f,
    zenith: vec4f,
    // Each ramp is where it starts, and its slope; the mip bias also has its greatest value.
    fog: vec4f,
    mip_bias: vec4f,
    // The viewport, then the scale and bias from log2 of depth to a cluster slice.
    view: vec4f,
    // Tiles across and down, slices, and whether it is night.
    counts: vec4u,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// Depth is reversed, with no far plane: 1 at the near plane and 0 at infinity.
fn to_clip(position: vec3f) -> vec4f {
    let across = dot(position, frame.right.xyz) / frame.right.w;
    return vec4f(across, dot(position, frame.up.xyz) / frame.up.w, frame.forward.w, dot(position, frame.forward.xyz));
}

fn sky_light(normal: vec3f) -> vec3f {
    let ambient = mix(frame.below.rgb, frame.above.rgb, 0.5 + 0.5 * normal.y);
    return ambient + frame.sun.rgb * max(dot(normal, frame.to_sun.xyz), 0.0);
}

fn tone_map(color: vec3f) -> vec3f {
    let over = max(color - 0.8, vec3f(0.0));
    return min(color, vec3f(0.8)) + 0.2 * over / (over + 0.2);
}

// Zero stays zero, where `normalize` would give NaN.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-20));
}

// What every shader knows of the frame. Positions are relative to the camera.

struct Frame {
    to_clip: mat4x4f,
    // The camera's axes. The fourth numbers are the tangents that the clusters span, and the near plane.
    right: vec4f,
    up: vec4f,
    forward: vec4f,
    to_sun: vec4f,
    sun: vec4f,
    above: vec4f,
    below: vec4f,
    horizon: vec4f,
    zenith: vec4f,
    // The horizon's, as stored values.
    fog_color: vec4f,
    // Each ramp is where it starts, and its slope; the mip bias also has its greatest value.
    fog: vec4f,
    mip_bias: vec4f,
    // The viewport, then the scale and bias from log2 of depth to a cluster slice.
    view: vec4f,
    // A depth is x plus y over the distance. z is 1 if it grows with distance, and otherwise -1.
    depth: vec4f,
    // Tiles across and down, slices, and whether it is night.
    counts: vec4u,
    // A route's `RouteLight`. The dimming is the ambient light's fourth number.
    route_ambient: vec4f,
    route_sun: vec4f,
    route_backdrop: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// Whether the target holds sRGB values, which the shader must then encode.
override STORED: bool;

fn to_clip(position: vec3f) -> vec4f {
    return frame.to_clip * vec4f(position, 1.0);
}

fn to_linear(stored: vec3f) -> vec3f {
    return select(pow((stored + 0.055) / 1.055, vec3f(2.4)), stored / 12.92, stored <= vec3f(0.04045));
}

fn for_target(linear: vec3f) -> vec3f {
    if !STORED {
        return linear;
    }
    return to_stored(linear);
}

fn to_stored(linear: vec3f) -> vec3f {
    let curve = 1.055 * pow(max(linear, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, linear * 12.92, linear <= vec3f(0.0031308));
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

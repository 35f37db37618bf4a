// The sky: a pyramid over the camera, drawn first. Below the horizon the clear colour is enough.

struct SkyOut {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
    @location(1) @interpolate(flat) horizon: vec3f,
    @location(2) @interpolate(flat) zenith: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> SkyOut {
    var horizon = array(vec2f(1.0, 0.0), vec2f(0.0, 1.0), vec2f(-1.0, 0.0), vec2f(0.0, -1.0));
    let corner = horizon[(index / 3u + index % 3u) % 4u];
    let ray = select(vec3f(corner.x, 0.0, corner.y), vec3f(0.0, 1.0, 0.0), index % 3u == 2u);
    // At the far plane, so that it stays behind anything that a host has drawn first.
    let clip = to_clip(ray);
    return SkyOut(vec4f(clip.xy, clip.w * saturate(frame.depth.z), clip.w), ray, for_target(frame.horizon.rgb), for_target(frame.zenith.rgb));
}

@fragment
fn fragment(in: SkyOut) -> @location(0) vec4f {
    // Flat at the horizon, so that things lost in the fog match the sky behind them.
    let height = saturate(unit(in.ray).y * 1.6 - 0.03);
    return vec4f(mix(in.horizon, in.zenith, height * (2.0 - height)), 1.0);
}

// The sky: a pyramid over the camera, drawn first. Below the horizon the clear colour is enough.

struct SkyOut {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> SkyOut {
    var horizon = array(vec2f(1.0, 0.0), vec2f(0.0, 1.0), vec2f(-1.0, 0.0), vec2f(0.0, -1.0));
    let corner = horizon[(index / 3u + index % 3u) % 4u];
    let ray = select(vec3f(corner.x, 0.0, corner.y), vec3f(0.0, 1.0, 0.0), index % 3u == 2u);
    return SkyOut(to_clip(ray * 1000.0), ray);
}

@fragment
fn fragment(in: SkyOut) -> @location(0) vec4f {
    // Flat at the horizon, so that things lost in the fog match the sky behind them.
    let height = saturate(unit(in.ray).y * 1.6 - 0.03);
    return vec4f(mix(frame.horizon.rgb, frame.zenith.rgb, height * (2.0 - height)), 1.0);
}

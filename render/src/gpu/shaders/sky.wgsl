// The sky, behind whatever has been drawn.

struct SkyOut {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> SkyOut {
    let screen = vec2f(vec2u(index >> 1u, index & 1u)) * 4.0 - 1.0;
    let ray = frame.forward.xyz + frame.right.xyz * frame.right.w * screen.x + frame.up.xyz * frame.up.w * screen.y;
    return SkyOut(vec4f(screen, 0.0, 1.0), ray);
}

@fragment
fn fragment(in: SkyOut) -> @location(0) vec4f {
    // Flat at the horizon, so that things lost in the fog match the sky behind them.
    let height = saturate(unit(in.ray).y * 1.6 - 0.03);
    return vec4f(mix(frame.horizon.rgb, frame.zenith.rgb, height * (2.0 - height)), 1.0);
}

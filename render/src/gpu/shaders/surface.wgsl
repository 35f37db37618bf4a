// Cars and scenery. Each pipeline switches off what its batches do not need.

override PASS: u32;
override JOINTED: bool;
override TEXTURED: bool;
override DITHERED: bool;
override LIT: bool;
// How many parts of a pixel a cut-out can cover or leave.
override COVERAGE_STEPS: f32;

const OPAQUE = 0u;
const CUT_OUT = 1u;
const BLENDED = 2u;

// A slot's third word holds the page in its upper half, and these in its lower.
const REPEAT = vec2u(1u, 2u);
const TWO_PASSES = 4u;
const UNLIT = 8u;
const TWO_SIDED = 16u;
const ADDITIVE = 32u;
const TINT_SHIFT = 6u;

struct JointPose {
    rows: mat3x4f,
    uv_shift: vec2f,
    state: u32,
}

@group(0) @binding(3) var<storage> poses: array<JointPose>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    // Then the share of it that shows by day.
    @location(4) emissive: vec4f,
    // The half distance, negative for the fourth power, and zero for no glow.
    @location(5) glow: f32,
    @location(6) day: vec3u,
    @location(7) night: vec3u,
    // The joint, counted from 1, and the state.
    @location(8) joint: vec2u,
}

struct Instance {
    @location(9) position: vec3f,
    @location(10) rotation: vec4f,
    @location(11) dither: vec2f,
    @location(12) first_pose: u32,
    @location(13) tint: u32,
}

struct Surface {
    // Invariant, so that the two passes over one triangle agree on its depth.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position_u: vec4f,
    @location(1) normal_v: vec4f,
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) @interpolate(flat) emissive: vec3f,
    // A slot, and the dither range.
    @location(4) @interpolate(flat) slot: vec4u,
}

fn rotate(quaternion: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Surface {
    var position = in.position;
    var normal = in.normal;
    var uv = in.uv;
    var shown = true;
    if JOINTED && in.joint.x != 0u {
        let pose = poses[instance.first_pose + in.joint.x - 1u];
        position = vec4f(position, 1.0) * pose.rows;
        normal = unit(vec4f(normal, 0.0) * pose.rows);
        uv += pose.uv_shift;
        shown = pose.state == in.joint.y;
    }
    position = instance.position + rotate(instance.rotation, position);

    var color = in.color;
    if PASS == BLENDED && in.glow != 0.0 {
        let nearness = in.glow * in.glow / max(dot(position, position), 1e-6);
        color.a /= 1.0 + select(nearness, nearness * nearness, in.glow < 0.0);
    }
    let is_night = frame.counts.w != 0u;
    let slot = select(in.day, in.night, is_night);
    return Surface(
        select(vec4f(2.0, 2.0, 2.0, 1.0), to_clip(position), shown),
        vec4f(position, uv.x),
        vec4f(rotate(instance.rotation, normal), uv.y),
        color,
        in.emissive.rgb * select(in.emissive.a, 1.0, is_night),
        vec4u(slot.xy, slot.z | (instance.tint << TINT_SHIFT), pack2x16unorm(instance.dither)),
    );
}

// An 8 x 8 Bayer matrix, as in railod-mesh.
fn dither_threshold(pixel: vec2u) -> f32 {
    let x = pixel.x ^ pixel.y;
    let y = pixel.y;
    let rank = 32u * (x & 1u) + 16u * (y & 1u) + 4u * (x & 2u) + 2u * (y & 2u) + (x & 4u) / 2u + (y & 4u) / 4u;
    return (f32(rank) + 0.5) / 64.0;
}

fn tinted(color: vec3f, tint: u32) -> vec3f {
    let hue = vec3f(f32(tint >= 2u), f32(tint <= 2u), 0.0);
    return select(color, 0.3 * color + hue * (0.2 + 0.5 * color.g), tint != 0u);
}

@fragment
fn fragment(in: Surface) -> @location(0) vec4f {
    let flags = in.slot.z;
    let position = in.position_u.xyz;
    let distance = length(position);
    var texel = vec4f(1.0);
    var level = 0.0;
    if TEXTURED {
        let bias = clamp((distance - frame.mip_bias.x) * frame.mip_bias.y, 0.0, frame.mip_bias.z);
        let uv = vec2f(in.position_u.w, in.normal_v.w);
        let sampled = sample_texture(vec3u(in.slot.xy, flags >> 16u), uv, (vec2u(flags) & REPEAT) != vec2u(0u), bias);
        let stored = min(sampled.texel.rgb / max(sampled.texel.a, 1e-4), vec3f(1.0));
        texel = select(vec4f(to_linear(stored), sampled.texel.a), texel, in.slot.y == 0u);
        level = sampled.level;
    }

    var alpha = texel.a * in.color.a;
    let two_passes = (flags & TWO_PASSES) != 0u;
    if PASS == OPAQUE {
        alpha = 1.0;
    } else if PASS == CUT_OUT {
        // `cut_out_cover` of railod-mesh, with its edge one pixel wide. Cover comes in whole samples,
        // so the rest is dithered, on another pattern than a fade's.
        let edge = saturate((alpha - CUT_OUT_THRESHOLD) / max(fwidth(alpha), 1e-4) + 0.5);
        let cover = mix(edge, alpha, saturate(level));
        let steps = floor(cover * COVERAGE_STEPS + dither_threshold(vec2u(in.clip.yx) / vec2u(1u, 2u)));
        alpha = select(steps / COVERAGE_STEPS, f32(alpha >= SOLID_ALPHA), two_passes);
        if COVERAGE_STEPS == 1.0 && alpha == 0.0 {
            discard;
        }
    } else {
        alpha = select(alpha, 0.0, two_passes && alpha >= SOLID_ALPHA);
    }
    if DITHERED {
        let range = unpack2x16unorm(in.slot.w);
        let threshold = dither_threshold(vec2u(in.clip.xy));
        if threshold < range.x || threshold >= range.y {
            discard;
        }
    }

    let normal = unit(in.normal_v.xyz);
    var light = sky_light(normal);
    if LIT {
        let from_behind = (flags & TWO_SIDED) != 0u && dot(normal, position) > 0.0;
        light += local_light(position, select(normal, -normal, from_behind));
    }
    let reflected = in.color.rgb * select(light, vec3f(1.0), (flags & UNLIT) != 0u);
    let lit = texel.rgb * min(reflected + in.emissive, max(reflected, vec3f(1.0)));
    let fog = saturate((distance - frame.fog.x) * frame.fog.y);
    let color = mix(tinted(tone_map(lit), (flags >> TINT_SHIFT) & 3u), frame.horizon.rgb, fog);
    if PASS != BLENDED {
        return vec4f(for_target(color), alpha);
    }
    // Multiplied by alpha. An additive face hides nothing, and fog only dims it.
    let adds = (flags & ADDITIVE) != 0u;
    return vec4f(for_target(select(color, tone_map(lit), adds)) * alpha * select(1.0, 1.0 - fog, adds), select(alpha, 0.0, adds));
}

// Cars and scenery. Each pipeline switches off what its batches do not need.

override PASS: u32;
override JOINTED: bool;
override TEXTURED: bool;
override DITHERED: bool;
override LIT: bool;
// Whether stored values are shaded by a route's light.
override ON_ROUTE: bool;
override BACKDROP: bool;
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
    faded: f32,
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
    @location(14) own_color: vec4f,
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
    // Then a route's dimming.
    @location(3) @interpolate(flat) emissive: vec4f,
    // A slot, and the dither range.
    @location(4) @interpolate(flat) slot: vec4u,
    // Stored values on a route, and otherwise linear.
    @location(5) own_color: vec3f,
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
    var dither = instance.dither;
    if JOINTED && in.joint.x != 0u {
        let pose = poses[instance.first_pose + in.joint.x - 1u];
        position = vec4f(position, 1.0) * pose.rows;
        normal = unit(vec4f(normal, 0.0) * pose.rows);
        uv += pose.uv_shift;
        shown = pose.state == in.joint.y;
        dither.y = mix(dither.y, dither.x, pose.faded);
    }
    position = instance.position + rotate(instance.rotation, position);

    var color = in.color;
    if PASS == BLENDED && in.glow != 0.0 {
        let nearness = in.glow * in.glow / max(dot(position, position), 1e-6);
        color.a /= 1.0 + select(nearness, nearness * nearness, in.glow < 0.0);
    }
    let is_night = frame.counts.w != 0u;
    let slot = select(in.day, in.night, is_night);
    var emissive = vec4f(in.emissive.rgb * select(in.emissive.a, 1.0, is_night), 1.0);
    if ON_ROUTE {
        let is_dimmed = all(emissive.rgb == vec3f(0.0)) && all(in.day == in.night) && (slot.z & (ADDITIVE | UNLIT)) == 0u;
        emissive = vec4f(to_stored(emissive.rgb), select(1.0, frame.route_ambient.w, is_dimmed));
        color = vec4f(to_stored(color.rgb) * select(vec3f(1.0), frame.route_backdrop.rgb, BACKDROP), color.a);
    }
    var clip = to_clip(position);
    if BACKDROP {
        clip.z = clip.w * saturate(frame.depth.z);
    }
    return Surface(
        select(vec4f(2.0, 2.0, 2.0, 1.0), clip, shown),
        vec4f(position, uv.x),
        vec4f(rotate(instance.rotation, normal), uv.y),
        color,
        emissive,
        vec4u(slot.xy, slot.z | (instance.tint << TINT_SHIFT), pack2x16unorm(dither)),
        select(to_linear(in.own_color.rgb), in.own_color.rgb, ON_ROUTE),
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

// What the scene's lamps add at a point, in linear light.
fn lamp_light(in: Surface, normal: vec3f) -> vec3f {
    let from_behind = (in.slot.z & TWO_SIDED) != 0u && dot(normal, in.position_u.xyz) > 0.0;
    return local_light(in.position_u.xyz, select(normal, -normal, from_behind));
}

// Both kinds of shading take a stored texel and the share of fog, and give the target's own values.
fn shade(in: Surface, texel: vec3f, fog: f32) -> vec3f {
    let normal = unit(in.normal_v.xyz);
    var light = sky_light(normal);
    if LIT {
        light += lamp_light(in, normal);
    }
    let reflected = in.color.rgb * in.own_color * select(light, vec3f(1.0), (in.slot.z & UNLIT) != 0u);
    var lit = min(reflected + in.emissive.rgb, max(reflected, vec3f(1.0)));
    if TEXTURED {
        lit *= to_linear(texel);
    }
    return for_target(mix(tinted(tone_map(lit), (in.slot.z >> TINT_SHIFT) & 3u), frame.horizon.rgb, fog));
}

fn shade_on_route(in: Surface, texel: vec3f, fog: f32) -> vec3f {
    let normal = unit(in.normal_v.xyz);
    let is_unlit = (in.slot.z & UNLIT) != 0u;
    let light = frame.route_ambient.rgb + frame.route_sun.rgb * max(dot(normal, frame.to_sun.xyz), 0.0);
    var lit = texel * in.emissive.w * min(in.color.rgb * select(light, vec3f(1.0), is_unlit) + in.emissive.rgb, vec3f(1.0));
    if LIT && !is_unlit {
        // Lamps fill what is left below white, and leave the route as it is where they do not reach.
        let added = to_linear(texel * in.color.rgb) * lamp_light(in, normal);
        let room = 1.0 - to_linear(lit);
        lit = to_stored(1.0 - room + added * room / max(room + added, vec3f(1e-6)));
    }
    let color = mix(tinted(lit, (in.slot.z >> TINT_SHIFT) & 3u), frame.fog_color.rgb, fog);
    if STORED {
        return color;
    }
    return to_linear(color);
}

@fragment
fn fragment(in: Surface) -> @location(0) vec4f {
    let flags = in.slot.z;
    let position = in.position_u.xyz;
    let distance = length(position);
    var texel = vec4f(1.0);
    var level = 0.0;
    if TEXTURED {
        let bias = clamp((distance - frame.mip_bias.x) * frame.mip_bias.y, 0.0, select(frame.mip_bias.z, 0.0, BACKDROP));
        let uv = vec2f(in.position_u.w, in.normal_v.w);
        let sampled = sample_texture(vec3u(in.slot.xy, flags >> 16u), uv, (vec2u(flags) & REPEAT) != vec2u(0u), bias);
        let stored = min(sampled.texel.rgb / max(sampled.texel.a, 1e-4), vec3f(1.0));
        texel = select(vec4f(stored, sampled.texel.a), texel, in.slot.y == 0u);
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

    // An additive face hides nothing, and fog only dims it. On a route it shines through, as in OpenBVE.
    let adds = PASS == BLENDED && (flags & ADDITIVE) != 0u;
    let fog = saturate((distance - frame.fog.x) * frame.fog.y);
    var color: vec3f;
    if ON_ROUTE {
        color = shade_on_route(in, texel.rgb * in.own_color, select(fog, 0.0, adds));
    } else {
        color = shade(in, texel.rgb, select(fog, 0.0, adds)) * select(1.0, 1.0 - fog, adds);
    }
    if PASS != BLENDED {
        return vec4f(color, alpha);
    }
    return vec4f(color * alpha, select(alpha, 0.0, adds));
}

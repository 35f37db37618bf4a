// Clustered lights. This repeats `PreparedLight::brightness` of railod-lights.

struct Light {
    position: vec3f,
    radius: f32,
    direction: vec3f,
    inner_radius: f32,
    x_axis: vec3f,
    cos_outer: f32,
    // The colour times the peak brightness.
    color: vec3f,
    cone_scale: f32,
    half_size: vec2f,
    disc_radius: f32,
    spread: f32,
    slot: vec3u,
}

@group(0) @binding(4) var<storage> lights: array<Light>;
@group(0) @binding(5) var<storage> cluster_offsets: array<u32>;
@group(0) @binding(6) var<storage> cluster_lights: array<u32>;

// Whether any light in the frame has a texture.
override PROJECTORS: bool;

fn shine(light: Light, point: vec3f, normal: vec3f) -> vec3f {
    let z_axis = cross(light.x_axis, light.direction);
    let from_centre = point - light.position;
    let flat = vec2f(dot(from_centre, light.x_axis), dot(from_centre, z_axis));
    let depth = dot(from_centre, light.direction);
    let beyond = flat - clamp(flat, -light.half_size, light.half_size);
    let aside = beyond * saturate(1.0 - light.disc_radius / max(length(beyond), 1e-6));
    let travel = light.x_axis * aside.x + z_axis * aside.y + light.direction * depth;
    let distance = length(travel);
    if distance < light.inner_radius || distance >= light.radius {
        return vec3f(0.0);
    }
    let safe_distance = max(distance, 1e-6);
    let cone = saturate((depth / safe_distance - light.cos_outer) * light.cone_scale);
    let falloff = pow(max(1.0 - distance / light.radius, 1e-12), 1.7937447);
    var color = light.color * (falloff * cone * cone * saturate(-dot(normal, travel) / safe_distance));
    if PROJECTORS && light.slot.y != 0u {
        let uv = 0.5 + 0.5 * flat / max(light.half_size + max(depth, 0.0) * light.spread, vec2f(1e-6));
        color *= to_linear(sample_level(light.slot, uv, vec2(false), 0u).rgb);
    }
    return color;
}

fn local_light(point: vec3f, normal: vec3f) -> vec3f {
    let counts = frame.counts.xyz;
    let depth = max(dot(point, frame.forward.xyz), frame.forward.w);
    let screen = vec2f(dot(point, frame.right.xyz) / frame.right.w, -dot(point, frame.up.xyz) / frame.up.w) / depth;
    let tile = min(vec2u(saturate(0.5 + 0.5 * screen) * vec2f(counts.xy)), counts.xy - 1u);
    let slice = u32(clamp(log2(depth) * frame.view.z + frame.view.w, 0.0, f32(counts.z - 1u)));
    let cluster = (slice * counts.y + tile.y) * counts.x + tile.x;
    var sum = vec3f(0.0);
    let end = cluster_offsets[cluster + 1u];
    for (var index = cluster_offsets[cluster]; index < end; index++) {
        sum += shine(lights[cluster_lights[index]], point, normal);
    }
    return sum;
}

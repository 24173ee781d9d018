// Code that the scene's shaders share: the view's uniforms, the haze, and the sun's shadows. Positions are in the
// scene's own coordinates, and light is linear until `encode`.

struct View {
    // Takes a position relative to the eye.
    clip_from_eye: mat4x4<f32>,
    near_map_from_scene: mat4x4<f32>,
    far_map_from_scene: mat4x4<f32>,
    // The ray through the middle of the viewport, and its change to the right and top edges.
    ray_middle: vec4<f32>,
    ray_right: vec4<f32>,
    ray_up: vec4<f32>,
    // The view's corners in the reflection texture.
    mirror_bounds: vec4<f32>,
    eye: vec3<f32>,
    haze_per_unit: f32,
    sun: vec3<f32>,
    padding: f32,
    mirror_per_pixel: vec2<f32>,
    // 0 where no water can be seen.
    height_over_water: f32,
    near_map_layer: f32,
    // The size of a texel of the near and far shadow maps.
    shadow_texels: vec2<f32>,
    ripple_drift: vec2<f32>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var noise: texture_2d<f32>;
@group(1) @binding(1) var repeating: sampler;
@group(1) @binding(2) var shadow_maps: texture_depth_2d_array;
@group(1) @binding(3) var shadow_sampler: sampler_comparison;
@group(1) @binding(4) var mirror: texture_2d<f32>;

override SHADOWS: bool;

const SUNLIGHT = vec3<f32>(0.95, 0.78, 0.56);
const HORIZON = vec3<f32>(0.70, 0.76, 0.83);

// The colour of a great depth of air, which glows toward the sun.
fn haze(direction: vec3<f32>) -> vec3<f32> {
    let toward = max(dot(direction, view.sun), 0.0);
    return mix(HORIZON, vec3<f32>(1.0, 0.86, 0.66), toward * toward * toward);
}

// The share of a surface's colour that gets through the haze. Haze sets in slowly, so that near objects keep their dark
// tones.
fn clearness(distance: f32) -> f32 {
    let depth = distance * view.haze_per_unit;
    return 1.0 / (1.0 + depth * depth);
}

fn through_air(colour: vec3<f32>, direction: vec3<f32>, distance: f32) -> vec3<f32> {
    return mix(haze(direction), colour, clearness(distance));
}

// Render targets hold gamma-encoded values, because egui expects them and `render` must match the window. A gamma of 2
// is near enough for colours that are chosen by eye, and far cheaper than a general power.
fn encode(light: vec3<f32>) -> vec3<f32> {
    return sqrt(light);
}

fn decode(colour: vec3<f32>) -> vec3<f32> {
    return colour * colour;
}

// 1 in the sun and 0 in shadow.
fn sunlit(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    if !SHADOWS {
        return 1.0;
    }
    let near = (view.near_map_from_scene * vec4<f32>(position + normal * 2.0 * view.shadow_texels.x, 1.0)).xyz;
    let far = (view.far_map_from_scene * vec4<f32>(position + normal * 2.0 * view.shadow_texels.y, 1.0)).xyz;
    let is_near = all(abs(near.xy) < vec2<f32>(0.995));
    let place = select(far, near, is_near);
    let layer = select(0, i32(view.near_map_layer), is_near);
    let uv = place.xy * vec2<f32>(0.5, -0.5) + 0.5;
    let depth = min(place.z, 1.0);
    let reach = 0.6 / f32(textureDimensions(shadow_maps).x);
    let lit = textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2<f32>(-reach, -reach), layer, depth)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2<f32>(reach, -reach), layer, depth)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2<f32>(-reach, reach), layer, depth)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2<f32>(reach, reach), layer, depth);
    return select(1.0, lit / 4.0, all(abs(place.xy) < vec2<f32>(1.0)));
}

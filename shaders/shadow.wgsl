// Draws the placeholder town into a shadow map, which holds its depth as seen from the sun, and renews parts of a map.

@group(0) @binding(0) var<uniform> map_from_scene: mat4x4<f32>;

@vertex
fn shadow_vertex(@location(0) position: vec3<f32>) -> @builtin(position) vec4<f32> {
    return map_from_scene * vec4<f32>(position, 1.0);
}

// One triangle over the whole map, at its greatest depth, which empties the part that is about to be drawn again.
@vertex
fn shadow_wipe_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4<f32>(vec2<f32>(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 1.0, 1.0);
}

@group(1) @binding(0) var still_map: texture_2d<f32>;

// Puts back the shadows of what stands still, where something has moved.
@fragment
fn shadow_restore_fragment(@builtin(position) texel: vec4<f32>) -> @builtin(frag_depth) f32 {
    return textureLoad(still_map, vec2<i32>(texel.xy), 0).r;
}

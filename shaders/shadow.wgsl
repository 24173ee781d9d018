// Draws the placeholder town into a shadow map, which holds its depth as seen from the sun.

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

// The panels' triangles. Their colours are display values, multiplied by their opacity.

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) colour: vec4<f32>,
}

@group(0) @binding(0) var<uniform> target_size: vec4<f32>;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;

@vertex
fn panel_vertex(@location(0) pixel: vec2<f32>, @location(1) uv: vec2<f32>, @location(2) colour: vec4<f32>) -> Fragment {
    return Fragment(vec4<f32>((pixel / target_size.xy * 2.0 - 1.0) * vec2<f32>(1.0, -1.0), 0.0, 1.0), uv, colour);
}

@fragment
fn panel_fragment(fragment: Fragment) -> @location(0) vec4<f32> {
    return fragment.colour * textureSampleLevel(image, smoothly, fragment.uv, 0.0);
}

// The 3D view, texel for pixel.
@fragment
fn picture_fragment(fragment: Fragment) -> @location(0) vec4<f32> {
    return textureLoad(image, vec2<u32>(fragment.uv * vec2<f32>(textureDimensions(image))), 0);
}

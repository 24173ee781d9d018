// Draws lines, dots, plates, letters and images. Each is one quad: a box with round corners, turned along an axis.

struct Quad {
    // In pixels of the target.
    @location(0) centre_and_axis: vec4<f32>,
    @location(1) half_size_and_depths: vec4<f32>,
    // The corner radius, then 1 for a letter, and that letter's middle in the atlas. For an image it is the top
    // left and the bottom right of the part that is shown, as shares of the image.
    @location(2) radius_and_glyph: vec4<f32>,
    @location(3) colour: vec4<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) local_and_half_size: vec4<f32>,
    @location(1) radius_and_glyph: vec4<f32>,
    @location(2) colour: vec4<f32>,
}

@group(0) @binding(0) var<uniform> target_size: vec4<f32>;
// The atlas of letters, or an image.
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(2) var image_sampler: sampler;

override OPACITY: f32 = 1.0;

@vertex
fn overlay_vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    let half_size = quad.half_size_and_depths.xy;
    // Half a pixel more on each side holds the soft edge.
    let local = (vec2<f32>(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0) * (half_size + 0.5);
    let axis = quad.centre_and_axis.zw;
    let pixel = quad.centre_and_axis.xy + axis * local.x + vec2<f32>(-axis.y, axis.x) * local.y;
    let depth = select(quad.half_size_and_depths.z, quad.half_size_and_depths.w, local.x > 0.0);
    let clip = vec4<f32>((pixel / target_size.xy * 2.0 - 1.0) * vec2<f32>(1.0, -1.0), depth, 1.0);
    return Fragment(clip, vec4<f32>(local, half_size), quad.radius_and_glyph, quad.colour);
}

@fragment
fn overlay_fragment(fragment: Fragment) -> @location(0) vec4<f32> {
    let local = fragment.local_and_half_size.xy;
    let radius = fragment.radius_and_glyph.x;
    let beyond = abs(local) - fragment.local_and_half_size.zw + radius;
    let outside = length(max(beyond, vec2<f32>(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
    let ink = textureLoad(atlas, vec2<i32>(max(fragment.radius_and_glyph.zw + local, vec2<f32>(0.0))), 0).r;
    let cover = saturate(0.5 - outside) * select(1.0, ink, fragment.radius_and_glyph.y > 0.5);
    return vec4<f32>(fragment.colour.rgb, fragment.colour.a * cover * OPACITY);
}

// The image's colours have been multiplied by its opacity.
@fragment
fn image_fragment(fragment: Fragment) -> @location(0) vec4<f32> {
    let local = fragment.local_and_half_size.xy;
    let half_size = fragment.local_and_half_size.zw;
    let part = fragment.radius_and_glyph;
    let place = mix(part.xy, part.zw, local / half_size * 0.5 + 0.5);
    // Whatever lies beside the part in the image must not show at its edges.
    let margin = min(0.5 / vec2<f32>(textureDimensions(atlas)), (part.zw - part.xy) * 0.5);
    let within = clamp(place, part.xy + margin, part.zw - margin);
    let texel = textureSampleGrad(atlas, image_sampler, within, dpdx(place), dpdy(place));
    let cover = saturate(0.5 + half_size - abs(local));
    return texel * (cover.x * cover.y * fragment.colour.a);
}

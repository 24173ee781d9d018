// Enlarges one view of a scene that was drawn at less than the picture's size.

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // In pixels of the small picture.
    @location(0) place: vec2<f32>,
}

struct WithDepth {
    @location(0) colour: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

// The view's top left and bottom right corners, in pixels of the small picture.
@group(0) @binding(0) var<uniform> corners: vec4<f32>;
@group(0) @binding(1) var colours: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;
// The depth is bound as an ordinary float texture, because OpenGL cannot load a texel from a depth texture.
@group(0) @binding(3) var depths: texture_2d<f32>;

// One triangle that covers the viewport.
@vertex
fn enlarge_vertex(@builtin(vertex_index) index: u32) -> Fragment {
    let share = vec2<f32>(f32(index & 1u), f32(index >> 1u)) * 2.0;
    let clip = vec4<f32>((share * 2.0 - 1.0) * vec2<f32>(1.0, -1.0), 0.0, 1.0);
    return Fragment(clip, mix(corners.xy, corners.zw, share));
}

// Half a pixel inside the view, so that no colour comes from the view beside it.
fn inside(place: vec2<f32>) -> vec2<f32> {
    return clamp(place, corners.xy + 0.5, corners.zw - 0.5);
}

fn colour_at(place: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(colours, smoothly, inside(place) / vec2<f32>(textureDimensions(colours)), 0.0);
}

@fragment
fn colour_fragment(fragment: Fragment) -> @location(0) vec4<f32> {
    return colour_at(fragment.place);
}

@fragment
fn colour_and_depth_fragment(fragment: Fragment) -> WithDepth {
    return WithDepth(colour_at(fragment.place), textureLoad(depths, vec2<i32>(inside(fragment.place)), 0).r);
}

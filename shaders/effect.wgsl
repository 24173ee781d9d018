// Code that the effects share. Each of their steps covers one view, and reads the scene's depth or the
// textures of earlier steps. Most steps work on cells, which are small squares of pixels.

struct Effect {
    // The first and the last pixel of the view.
    bounds: vec4<f32>,
    // A pixel lies `pixel * across.x + across.yz` to the right of the view's axis and below it, times its spread. The
    // last component is the haze per metre.
    across: vec4<f32>,
    // See `spread_at` and `metres_ahead`.
    depth: vec4<f32>,
    // The settings of the effect itself, and then the side of a cell, which is a power of two.
    own: vec4<f32>,
}

@group(0) @binding(0) var<uniform> effect: Effect;
@group(0) @binding(2) var sharp_picture: texture_2d<f32>;
// What earlier steps gave. They hold the bits of floats, because wgpu cannot draw into float textures on OpenGL.
@group(0) @binding(3) var first: texture_2d<u32>;
@group(0) @binding(4) var second: texture_2d<u32>;
@group(0) @binding(5) var third: texture_2d<u32>;
@group(0) @binding(6) var smoothly: sampler;

fn stored(value: vec4<f32>) -> vec4<u32> {
    return bitcast<vec4<u32>>(value);
}

fn loaded(texture: texture_2d<u32>, place: vec2<i32>) -> vec4<f32> {
    return bitcast<vec4<f32>>(textureLoad(texture, place, 0));
}

// A fragment gets the uniform from its vertices, which is far cheaper for a software adapter than reading it.
struct Step {
    @builtin(position) place: vec4<f32>,
    @location(0) @interpolate(flat, either) bounds: vec4<i32>,
    @location(1) @interpolate(flat, either) across: vec4<f32>,
    @location(2) @interpolate(flat, either) depth: vec4<f32>,
    @location(3) @interpolate(flat, either) own: vec4<f32>,
    // The first and the last cell whose top left pixel is in the view.
    @location(4) @interpolate(flat, either) cells: vec4<i32>,
}

// One triangle over the whole viewport.
@vertex
fn effect_vertex(@builtin(vertex_index) index: u32) -> Step {
    let clip = vec4<f32>(vec2<f32>(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
    let cells = vec4<f32>(ceil(effect.bounds.xy / effect.own.w), floor(effect.bounds.zw / effect.own.w));
    return Step(clip, vec4<i32>(effect.bounds), effect.across, effect.depth, effect.own, vec4<i32>(cells));
}

fn depths_at(pixel: vec2<i32>) -> vec4<f32> {
    return vec4<f32>(depth_at(pixel, 0), depth_at(pixel, 1), depth_at(pixel, 2), depth_at(pixel, 3));
}

// How many times wider than `across` says the view is at a depth: the distance ahead, or 1 in an orthographic view.
fn spread_at(at: Step, depth: f32) -> f32 {
    return 1.0 / max(depth * at.depth.x + at.depth.y, 1e-15);
}

fn metres_ahead(at: Step, depth: f32) -> f32 {
    return spread_at(at, depth) * (at.depth.z - depth * at.depth.w);
}

// The nearest pixel of the view, so that nothing is read from the view beside it.
fn pixel_within(at: Step, pixel: vec2<i32>) -> vec2<i32> {
    return clamp(pixel, at.bounds.xy, at.bounds.zw);
}

// The nearest cell whose top left pixel is in the view.
fn cell_within(at: Step, cell: vec2<i32>) -> vec2<i32> {
    return clamp(cell, at.cells.xy, at.cells.zw);
}

// The weights of a linear interpolation between four cells: top left, top right, bottom left and bottom right.
fn bilinear(share: vec2<f32>) -> vec4<f32> {
    return vec4<f32>(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4<f32>(1.0 - share.yy, share.yy);
}

// 1 for no error, a quarter for an error of 1, and soon nearly nothing. It is never 0, so it can always be divided by.
fn likeness(error: vec4<f32>) -> vec4<f32> {
    let root = 1.0 / (1.0 + min(error * error, vec4<f32>(1e6)));
    return root * root;
}

fn sum(parts: vec4<f32>) -> f32 {
    return dot(parts, vec4<f32>(1.0));
}


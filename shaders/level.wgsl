// A level's meshes. The light is for judging a frame: it shows form everywhere, indoors too, and is never dark.

struct Material {
    colour: vec4<f32>,
    emissive_and_cutoff: vec4<f32>,
    is_unlit: vec4<f32>,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_texture: texture_2d<f32>;
@group(2) @binding(2) var base_sampler: sampler;
@group(2) @binding(3) var glow_texture: texture_2d<f32>;
@group(2) @binding(4) var glow_sampler: sampler;

override TEXTURED: bool = false;
override GLOW_TEXTURED: bool = false;
override MASKED: bool = false;
override BLENDED: bool = false;

struct LevelCorner {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec4<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) uvs: vec4<f32>,
    // The instance's axes, and its origin relative to the eye.
    @location(4) x: vec3<f32>,
    @location(5) y: vec3<f32>,
    @location(6) z: vec3<f32>,
    @location(7) origin: vec3<f32>,
}

struct LevelSurface {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_eye: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) uvs: vec4<f32>,
}

// Of length 1, or zero for a vector of no length, at any scale.
fn direction_of(vector: vec3<f32>) -> vec3<f32> {
    let scaled = vector / max(max(abs(vector.x), abs(vector.y)), max(abs(vector.z), 1e-30));
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-30));
}

fn placed(corner: LevelCorner) -> LevelSurface {
    let from_eye = mat3x3<f32>(corner.x, corner.y, corner.z) * corner.position + corner.origin;
    // The cofactors carry a normal through any stretch. They reverse it under a mirror, which the fragment undoes.
    let cofactors = mat3x3<f32>(cross(corner.y, corner.z), cross(corner.z, corner.x), cross(corner.x, corner.y));
    let clip = view.clip_from_eye * vec4<f32>(from_eye, 1.0);
    return LevelSurface(clip, from_eye, direction_of(cofactors * corner.normal.xyz), corner.colour * material.colour, corner.uvs);
}

@vertex
fn level_vertex(corner: LevelCorner) -> LevelSurface {
    return placed(corner);
}

fn base_colour(surface: LevelSurface) -> vec4<f32> {
    if TEXTURED {
        return surface.colour * textureSample(base_texture, base_sampler, surface.uvs.xy);
    }
    return surface.colour;
}

// A lamp at the eye sets near forms apart.
const LAMP = 0.18;

// Walls at right angles differ even where no sun comes.
fn daylight(normal: vec3<f32>, sunlit_share: f32) -> vec3<f32> {
    let facing = dot(normal, view.sun);
    let height = normal.y * 0.5 + 0.5;
    let ambient = mix(vec3<f32>(0.28, 0.26, 0.24), vec3<f32>(0.52, 0.55, 0.6), height * height);
    return ambient + 0.07 * facing + 0.04 * (normal.x - normal.z) + vec3<f32>(0.46, 0.4, 0.3) * max(facing, 0.0) * sunlit_share;
}

// No surface is quite black, so that a dark one keeps its form.
fn albedo(colour: vec3<f32>) -> vec3<f32> {
    return decode(colour) * 0.98 + 0.02;
}

// In draft quality, a plain surface that has normals is lit at its corners, which is far cheaper.
struct PlainSurface {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_eye: vec3<f32>,
    @location(1) in_daylight: vec3<f32>,
    // Times the distance, which makes it the same all over a flat face, however large.
    @location(2) in_lamplight: vec3<f32>,
}

@vertex
fn plain_vertex(corner: LevelCorner) -> PlainSurface {
    let surface = placed(corner);
    let normal = surface.normal * select(1.0, -1.0, dot(cross(corner.x, corner.y), corner.z) < 0.0);
    let own = albedo(surface.colour.rgb);
    let lamp = LAMP * abs(dot(normal, surface.from_eye));
    return PlainSurface(surface.clip, surface.from_eye, own * daylight(normal, 1.0), own * lamp);
}

@fragment
fn plain_fragment(surface: PlainSurface) -> @location(0) vec4<f32> {
    let squared = dot(surface.from_eye, surface.from_eye);
    let nearness = inverseSqrt(squared);
    let lit = surface.in_daylight + surface.in_lamplight * nearness;
    return vec4<f32>(encode(through_air(lit, surface.from_eye * nearness, squared * nearness)), 1.0);
}

@fragment
fn level_fragment(surface: LevelSurface) -> @location(0) vec4<f32> {
    let base = base_colour(surface);
    var glow = material.emissive_and_cutoff.rgb;
    if GLOW_TEXTURED {
        glow *= textureSample(glow_texture, glow_sampler, surface.uvs.zw).rgb;
    }
    let distance = length(surface.from_eye);
    let ray = surface.from_eye / distance;
    let across = direction_of(cross(dpdx(surface.from_eye), dpdy(surface.from_eye)));
    if MASKED && base.a < material.emissive_and_cutoff.w {
        discard;
    }

    // The face's own normal, on the side that is seen, stands in for a missing one and says which way round it is.
    let face = faceForward(across, ray, across);
    let given = direction_of(surface.normal + face * 1e-3);
    let normal = faceForward(given, -face, given);
    let light = daylight(normal, sunlit(view.eye + surface.from_eye, face)) + LAMP * abs(dot(normal, ray));
    let lit = through_air(albedo(base.rgb) * light + decode(glow), ray, distance);
    return vec4<f32>(mix(encode(lit), base.rgb, material.is_unlit.x), select(1.0, base.a, BLENDED));
}

@fragment
fn level_shadow_fragment(surface: LevelSurface) {
    if base_colour(surface).a < material.emissive_and_cutoff.w {
        discard;
    }
}

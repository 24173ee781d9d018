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

@vertex
fn level_vertex(corner: LevelCorner) -> LevelSurface {
    let from_eye = mat3x3<f32>(corner.x, corner.y, corner.z) * corner.position + corner.origin;
    // The cofactors carry a normal through any stretch. They reverse it under a mirror, which the fragment undoes.
    let cofactors = mat3x3<f32>(cross(corner.y, corner.z), cross(corner.z, corner.x), cross(corner.x, corner.y));
    let clip = view.clip_from_eye * vec4<f32>(from_eye, 1.0);
    return LevelSurface(clip, from_eye, direction_of(cofactors * corner.normal.xyz), corner.colour * material.colour, corner.uvs);
}

fn base_colour(surface: LevelSurface) -> vec4<f32> {
    if TEXTURED {
        return surface.colour * textureSample(base_texture, base_sampler, surface.uvs.xy);
    }
    return surface.colour;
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
    let facing = dot(normal, view.sun);
    let height = normal.y * 0.5 + 0.5;
    let ambient = mix(vec3<f32>(0.28, 0.26, 0.24), vec3<f32>(0.52, 0.55, 0.6), height * height);
    // Walls at right angles differ even where no sun comes, and a lamp at the eye sets near forms apart.
    let fill = 0.07 * facing + 0.04 * (normal.x - normal.z) + 0.18 * abs(dot(normal, ray));
    let direct = vec3<f32>(0.46, 0.4, 0.3) * max(facing, 0.0) * sunlit(view.eye + surface.from_eye, face);
    // No surface is quite black, so that a dark one keeps its form.
    let lit = through_air((decode(base.rgb) * 0.98 + 0.02) * (ambient + fill + direct) + decode(glow), ray, distance);
    return vec4<f32>(mix(encode(lit), base.rgb, material.is_unlit.x), select(1.0, base.a, BLENDED));
}

@fragment
fn level_shadow_fragment(surface: LevelSurface) {
    if base_colour(surface).a < material.emissive_and_cutoff.w {
        discard;
    }
}

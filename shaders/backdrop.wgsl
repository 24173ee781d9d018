// Draws the background in every pixel that no face covers: sky above the horizon, and water or dark haze below it.

struct Backdrop {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
}

// A corner of the background, at the depth of infinity.
fn backdrop_at(place: vec2<f32>) -> Backdrop {
    return Backdrop(vec4<f32>(place, 0.0, 1.0), (view.ray_middle + view.ray_right * place.x + view.ray_up * place.y).xyz);
}

// One triangle over the whole viewport.
@vertex
fn backdrop_vertex(@builtin(vertex_index) index: u32) -> Backdrop {
    return backdrop_at(vec2<f32>(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0);
}

// Corners 0 to 2 cover what is above the horizon, and 1 to 3 what is below it. Each side has its own shader, since a
// software adapter runs both arms of an `if`.
@vertex
fn horizon_vertex(@builtin(vertex_index) index: u32) -> Backdrop {
    let rise = vec2<f32>(view.ray_right.y, view.ray_up.y);
    let steepness = max(length(rise), 1e-12);
    let upward = select(vec2<f32>(0.0, 1.0), rise / steepness, steepness > 1e-12);
    let along = select(0.0, f32(index) * 12.0 - 18.0, index % 3u != 0u);
    let above = select(clamp(-view.ray_middle.y / steepness, -2.0, 2.0), 8.0 - f32(index) * 16.0 / 3.0, index % 3u == 0u);
    return backdrop_at(upward * above + vec2<f32>(upward.y, -upward.x) * along);
}

fn sky(direction: vec3<f32>, cloudiness: f32) -> vec3<f32> {
    let height = max(direction.y, 0.0);
    let low = (1.0 - height) * (1.0 - height);
    let air = mix(vec3<f32>(0.12, 0.32, 0.72), haze(direction), low * low * (0.4 + 0.6 * low));
    let cloud = smoothstep(0.5, 0.78, cloudiness) * saturate(height * 7.0 - 0.15);
    let from_sun = 1.0 - dot(direction, SUN);
    let glare = 0.0012 / (from_sun + 0.0016) + saturate((0.0005 - from_sun) * 8000.0);
    return mix(air, vec3<f32>(0.97, 0.92, 0.88), cloud * 0.85) + SUNLIGHT * glare * saturate(height * 50.0);
}

@fragment
fn sky_fragment(backdrop: Backdrop) -> @location(0) vec4<f32> {
    let ray = normalize(backdrop.ray);
    let texel = textureSampleLevel(noise, repeating, ray.xz * (0.16 / (abs(ray.y) + 0.12)), 0.0);
    return vec4<f32>(encode(sky(ray, texel.b)), 1.0);
}

// Under a level that has no ground the air darkens, so that grey walls stand out against it.
@fragment
fn depths_fragment(backdrop: Backdrop) -> @location(0) vec4<f32> {
    let ray = normalize(backdrop.ray);
    let above = saturate(1.0 + ray.y * 1.6);
    return vec4<f32>(encode(mix(vec3<f32>(0.05, 0.07, 0.11), haze(ray), above * above * above)), 1.0);
}

@fragment
fn water_fragment(backdrop: Backdrop) -> @location(0) vec4<f32> {
    let ray = normalize(backdrop.ray);
    let distance = view.height_over_water / max(-ray.y, 1e-6);
    let on_water = view.eye + ray * distance;
    let texel = textureSampleLevel(noise, repeating, on_water.xz * 0.42 + view.ripple_drift * 0.1, 0.0);
    // Far ripples are finer than a pixel, and flatten out.
    let ripple = (texel.rg - 0.5) * saturate(2.2 / (distance + 0.5) - 0.05);
    let bounced = normalize(vec3<f32>(ray.x + ripple.x * 0.2, abs(ripple.y * 0.2 - ray.y), ray.z));
    // The mirror's picture is upside down.
    let bounds = view.mirror_bounds;
    let place = backdrop.clip.xy * view.mirror_per_pixel + ripple * (bounds.w - bounds.y) * 0.07;
    let held = clamp(place, bounds.xy, bounds.zw);
    let town = textureSampleLevel(mirror, repeating, vec2<f32>(held.x, 1.0 - held.y), 0.0);
    let reflected = sky(bounced, 0.0) * (1.0 - town.a) + decode(town.rgb);

    let grazing = 1.0 - bounced.y;
    let depths = vec3<f32>(0.016, 0.10, 0.115) * (0.45 + 0.55 * sunlit(in_maps(on_water), vec3<f32>(0.0, 1.0, 0.0)) + ripple.x * 0.6);
    let water = mix(depths, reflected * vec3<f32>(0.86, 0.96, 1.0), 0.16 + 0.66 * grazing * grazing * grazing);
    return vec4<f32>(encode(through_air(water, ray, distance * view.haze_per_unit)), 1.0);
}

// Empties the viewport, for a view that lies over another.
@fragment
fn wipe_fragment() -> @location(0) vec4<f32> {
    return vec4<f32>(0.0);
}

struct Cutout {
    @location(0) colour: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

// Empties the viewport, but for the view's cutout. There, an alpha of 1 keeps the colour, and the nearest depth hides
// all that the view goes on to draw.
@fragment
fn cutout_fragment(@builtin(position) pixel: vec4<f32>) -> Cutout {
    let is_beyond = dot(view.cutout_line.xyz, vec3<f32>(pixel.xy, 1.0)) > 0.0;
    let kept = f32(is_beyond && all(pixel.xy >= view.cutout_bounds.xy) && all(pixel.xy < view.cutout_bounds.zw));
    return Cutout(vec4<f32>(0.0, 0.0, 0.0, kept), kept);
}

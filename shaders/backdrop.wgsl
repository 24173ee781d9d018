// Every pixel that no face covers: sky above the horizon, and water below it.

struct Backdrop {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
}

// One triangle over the whole viewport, infinitely far away.
@vertex
fn backdrop_vertex(@builtin(vertex_index) index: u32) -> Backdrop {
    let place = vec2<f32>(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Backdrop(vec4<f32>(place, 0.0, 1.0), (view.ray_middle + view.ray_right * place.x + view.ray_up * place.y).xyz);
}

fn sky(direction: vec3<f32>, cloudiness: f32) -> vec3<f32> {
    let height = max(direction.y, 0.0);
    let low = (1.0 - height) * (1.0 - height);
    let air = mix(vec3<f32>(0.12, 0.32, 0.72), haze(direction), low * low * (0.4 + 0.6 * low));
    let cloud = smoothstep(0.5, 0.78, cloudiness) * saturate(height * 7.0 - 0.15);
    let from_sun = 1.0 - dot(direction, view.sun);
    let glare = 0.0012 / (from_sun + 0.0016) + saturate((0.0005 - from_sun) * 8000.0);
    return mix(air, vec3<f32>(0.97, 0.92, 0.88), cloud * 0.85) + SUNLIGHT * glare * saturate(height * 50.0);
}

@fragment
fn backdrop_fragment(backdrop: Backdrop) -> @location(0) vec4<f32> {
    let ray = normalize(backdrop.ray);
    let is_water = ray.y < 0.0 && view.height_over_water > 0.0;
    let distance = view.height_over_water / max(-ray.y, 1e-6);
    let on_water = view.eye + ray * distance;
    // One look at the noise serves for clouds or for ripples.
    let uv = select(ray.xz / (abs(ray.y) + 0.12) * 0.16, on_water.xz * 0.42 + view.ripple_drift * 0.1, is_water);
    let texel = textureSampleLevel(noise, repeating, uv, 0.0);
    if !is_water {
        // Under a level that has no ground the air darkens, so that grey walls stand out against it.
        let above = saturate(1.0 + ray.y * 1.6);
        return vec4<f32>(encode(mix(vec3<f32>(0.05, 0.07, 0.11), sky(ray, texel.b), above * above * above)), 1.0);
    }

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
    let depths = vec3<f32>(0.016, 0.10, 0.115) * (0.45 + 0.55 * sunlit(on_water, vec3<f32>(0.0, 1.0, 0.0)) + ripple.x * 0.6);
    let water = mix(depths, reflected * vec3<f32>(0.86, 0.96, 1.0), 0.16 + 0.66 * grazing * grazing * grazing);
    return vec4<f32>(encode(through_air(water, ray, distance)), 1.0);
}

// Empties the viewport, for a view that lies over another.
@fragment
fn wipe_fragment() -> @location(0) vec4<f32> {
    return vec4<f32>(0.0);
}

// Contact shading, which is ambient occlusion from the depth alone: a point is darkened by the surfaces that rise above
// its own plane nearby.
//
// Nothing here is random. Nine neighbouring cells share one spiral of taps between them, and are then averaged, so each
// cell ends with the same even spiral, and no grain crawls as the camera moves. A cell carries its plane, as a depth
// and that depth's change to the next pixel, so that averaging and enlarging never carry shade across an outline.
//
// `own.xy` are the least and the greatest reach in pixels, and `own.z` is the reach in metres between those limits.

const CONTACT_PAIRS = 5;
// A surface that rises by less than this sine gives no shade, so that the facets of a smooth mesh do not show.
const LEAST_RISE = 0.12;
const CONTACT_STRENGTH = 3.0;
// The most that a display value is darkened by.
const DEEPEST_SHADE = 0.5;
// The cosine and the sine of 68.75°, which spreads opposite pairs as the golden angle spreads single points.
const PAIR_TURN = vec2<f32>(0.362375, 0.932032);
// Nine of those turns, which lead to the next pair that the same cell takes.
const NINE_PAIR_TURNS = vec2<f32>(-0.194493, -0.980904);

fn turned(direction: vec2<f32>, by: vec2<f32>) -> vec2<f32> {
    return vec2<f32>(direction.x * by.x - direction.y * by.y, direction.x * by.y + direction.y * by.x);
}

@fragment
fn cell_depth_fragment(at: Step) -> @location(0) vec4<u32> {
    return stored(vec4<f32>(depth_at(vec2<i32>(floor(at.place.xy) * at.own.w), 0)));
}

fn cell_depth(at: Step, cell: vec2<i32>) -> f32 {
    return loaded(first, cell_within(at, cell)).r;
}

// In metres to the right, down and ahead.
fn position_of(at: Step, cell: vec2<i32>, depth: f32) -> vec3<f32> {
    return vec3<f32>((vec2<f32>(cell) * (at.own.w * at.across.x) + at.across.yz) * spread_at(at, depth), metres_ahead(at, depth));
}

// The change of depth from one cell to the next along `axis`. Depth is linear across a plane, so the side on which it
// bends less is the side on which the cell's own face goes on.
fn slope_along(at: Step, cell: vec2<i32>, depth: f32, axis: vec2<i32>) -> f32 {
    let near = vec2<f32>(cell_depth(at, cell - axis), cell_depth(at, cell + axis));
    let far = vec2<f32>(cell_depth(at, cell - 2 * axis), cell_depth(at, cell + 2 * axis));
    let is_outside = vec2<bool>(any(cell_within(at, cell - axis) != cell - axis), any(cell_within(at, cell + axis) != cell + axis));
    let bend = select(abs(2.0 * near - far - depth), vec2<f32>(9.0), is_outside);
    return select(near.y - depth, depth - near.x, bend.x < bend.y);
}

// The shade that the surface at `cell` gives to `position`, and how much that counts. What is far in front hides the
// surface that would have told, so it does not count. Otherwise a near thing would have a pale halo in a dark corner.
fn shade_from(at: Step, cell: vec2<i32>, position: vec3<f32>, normal: vec3<f32>, reach: f32) -> vec2<f32> {
    let within = cell_within(at, cell);
    let offset = (position_of(at, within, loaded(first, within).r) - position) / reach;
    let squared = clamp(dot(offset, offset), 1e-6, 1e30);
    let height = dot(offset, normal);
    let shade = saturate(height * inverseSqrt(squared) - LEAST_RISE) * saturate(1.3 / (1.0 + squared) - 0.25);
    let counts = 1.0 - saturate(-0.5 * offset.z - 0.6) * saturate(height * 4.0);
    return vec2<f32>(shade, 1.0) * counts;
}

// Gives a cell's shade, its depth and the slopes of that depth. `first` has the depths.
@fragment
fn occlusion_fragment(at: Step) -> @location(0) vec4<u32> {
    let cell = vec2<i32>(at.place.xy);
    let depth = loaded(first, cell).r;
    // The sky has a depth of 0, and a cutout has 1.
    if depth <= 0.0 || depth >= 1.0 {
        return stored(vec4<f32>(0.0, depth, 0.0, 0.0));
    }
    let slopes = vec2<f32>(slope_along(at, cell, depth, vec2<i32>(1, 0)), slope_along(at, cell, depth, vec2<i32>(0, 1))) / at.own.w;
    let position = position_of(at, cell, depth);
    let spread = spread_at(at, depth);
    // The plane's normal follows from the slopes. The first term is that of a perspective view, and the second that of
    // an orthographic one.
    let tilt = slopes / at.across.x * (at.depth.x + at.depth.w) * spread;
    let normal = -normalize(vec3<f32>(tilt, 1.0 - dot(tilt, position.xy) * at.depth.x * depth));

    let pixel_metres = at.across.x * spread;
    let reach_pixels = clamp(at.own.z / pixel_metres, at.own.x, at.own.y);
    let reach = reach_pixels * pixel_metres;
    let seat = f32((cell.x % 3) * 3 + (cell.x + cell.y) % 3);
    let angle = seat * 3.141593 * 0.381966;
    var direction = vec2<f32>(cos(angle), sin(angle));
    var total = vec2<f32>(0.0);
    for (var pair = 0; pair < CONTACT_PAIRS; pair++) {
        let share = (f32(pair) + (seat + 0.5) / 9.0) / f32(CONTACT_PAIRS);
        let offset = vec2<i32>(round(direction * (1.0 + share * (0.4 + 0.6 * share) * (reach_pixels / at.own.w - 1.0))));
        total += shade_from(at, cell + offset, position, normal, reach) + shade_from(at, cell - offset, position, normal, reach);
        direction = turned(direction, NINE_PAIR_TURNS);
    }
    let haze = length(position) * at.across.w;
    let facing = -dot(normal, normalize(vec3<f32>(position.xy * at.depth.x * depth, 1.0)));
    // A face that is seen nearly edge on has too few cells within the reach, and its shade would flicker.
    let steadiness = saturate(1.25 - 1.5 * at.own.w / (reach_pixels * facing + 1e-3));
    return stored(vec4<f32>(total.x / max(total.y, 1.2 * f32(CONTACT_PAIRS)) * steadiness / (1.0 + haze * haze), depth, slopes));
}

// A depth that is off a cell's plane by more than this belongs to another surface. It is two cells' width.
fn leeway_of(at: Step, cell: vec4<f32>) -> f32 {
    return 2.0 * at.own.w * at.across.x * (cell.y * (1.0 - at.depth.y) + at.depth.y / at.depth.z) + 1e-20;
}

// Averages the shade of nine cells that are `stride` apart, as far as they lie in one plane. `first` has the cells.
fn smoothed(at: Step, stride: i32) -> vec4<f32> {
    let cell = vec2<i32>(at.place.xy);
    let own = loaded(first, cell);
    let per_leeway = 0.75 / leeway_of(at, own);
    var total = vec2<f32>(0.0);
    for (var index = 0; index < 9; index++) {
        let within = cell_within(at, cell + (vec2<i32>(index % 3, index / 3) - 1) * stride);
        let other = loaded(first, within);
        let error = (own.y + dot(own.zw, vec2<f32>(within - cell)) * at.own.w - other.y) * per_leeway;
        total += vec2<f32>(other.x, 1.0) * saturate(2.0 - abs(error));
    }
    return vec4<f32>(total.x / total.y, own.yzw);
}

@fragment
fn averaging_fragment(at: Step) -> @location(0) vec4<u32> {
    return stored(smoothed(at, 1));
}

// Takes out what is left of the pattern along slanted edges. The shade then levels off toward its deepest, so that a
// narrow gap keeps its form.
@fragment
fn smoothing_fragment(at: Step) -> @location(0) vec4<u32> {
    let cell = smoothed(at, 2);
    return stored(vec4<f32>(DEEPEST_SHADE * (1.0 - exp(-CONTACT_STRENGTH / DEEPEST_SHADE * cell.x)), cell.yzw));
}

// How well each sample of `pixel` lies in the plane of a cell.
fn fit_of(at: Step, pixel: vec2<i32>, depths: vec4<f32>, place: vec2<i32>, cell: vec4<f32>) -> vec4<f32> {
    let expected = cell.y + dot(cell.zw, vec2<f32>(pixel) - at.own.w * vec2<f32>(place));
    return likeness((depths - expected) / (leeway_of(at, cell) + abs(cell.z) + abs(cell.w)));
}

// Gives the share by which a pixel is darkened, as the opacity of black. Each sample takes the shade of the cells on
// its own surface, so that an outline stays as smooth as it was. `first` has the smoothed cells.
@fragment
fn contact_fragment(at: Step) -> @location(0) vec4<f32> {
    let pixel = vec2<i32>(at.place.xy);
    let depths = depths_at(pixel);
    let in_cells = vec2<f32>(pixel) / at.own.w;
    var weights = bilinear(fract(in_cells) * 0.9 + 0.05);
    var shades = vec4<f32>(0.0);
    var totals = vec4<f32>(0.0);
    var index = 0;
    var is_done = false;
    loop {
        let place = cell_within(at, vec2<i32>(in_cells) + vec2<i32>(index & 1, index >> 1u));
        let cell = loaded(first, place);
        let fit = fit_of(at, pixel, depths, place, cell);
        shades += fit * weights.x * cell.x;
        totals += fit * weights.x;
        weights = weights.yzwx;
        index++;
        // Most pixels lie on an open surface, whose own cell is enough to tell that it has next to no shade.
        is_done = index == 4 || (index == 1 && cell.x < 0.012 && all(fit > vec4<f32>(0.5)));
        continuing {
            break if is_done;
        }
    }
    let is_surface = vec4<f32>(depths > vec4<f32>(0.0)) * vec4<f32>(depths < vec4<f32>(1.0));
    return vec4<f32>(0.0, 0.0, 0.0, dot(shades / totals, is_surface) * 0.25);
}


//! Curves, angles and boxes, with no notion of a camera.

use glam::DVec3;

/// The largest magnitude that we calculate with. Sums and products of such numbers stay finite.
pub(crate) const LARGEST: f64 = 1e15;

/// Whether `value` is finite and no larger than [`LARGEST`].
pub(crate) fn is_usable(value: f64) -> bool {
    value.abs() <= LARGEST
}

/// The same angle within (−180, 180].
pub(crate) fn wrap_degrees(degrees: f64) -> f64 {
    // `%` is exact, so an angle that is already in range keeps every bit. Adding 0 turns −0 into 0.
    match degrees % 360.0 {
        turn if turn > 180.0 => turn - 360.0,
        turn if turn <= -180.0 => turn + 360.0,
        turn => turn + 0.0,
    }
}

/// Sine and cosine, exact at every right angle.
pub(crate) fn sin_cos_degrees(degrees: f64) -> (f64, f64) {
    match wrap_degrees(degrees) {
        90.0 => (1.0, 0.0),
        180.0 => (0.0, -1.0),
        -90.0 => (-1.0, 0.0),
        other => other.to_radians().sin_cos(),
    }
}

/// A straight blend that is exact at both ends and between equal values.
pub(crate) fn lerp(from: f64, to: f64, share: f64) -> f64 {
    if share == 1.0 { to } else { from + (to - from) * share }
}

/// A cubic Hermite curve over `u` from 0 to 1, on three independent channels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cubic {
    a: DVec3,
    b: DVec3,
    c: DVec3,
    pub start: DVec3,
    pub end: DVec3,
}

impl Cubic {
    pub fn hermite(start: DVec3, end: DVec3, start_tangent: DVec3, end_tangent: DVec3) -> Self {
        let chord = end - start;
        let a = end_tangent + start_tangent - 2.0 * chord;
        Self { a, b: chord - start_tangent - a, c: start_tangent, start, end }
    }

    pub fn line(start: DVec3, end: DVec3) -> Self {
        Self::hermite(start, end, end - start, end - start)
    }

    pub fn value(&self, u: f64) -> DVec3 {
        if u == 1.0 { self.end } else { ((self.a * u + self.b) * u + self.c) * u + self.start }
    }

    pub fn derivative(&self, u: f64) -> DVec3 {
        (self.a * (3.0 * u) + self.b * 2.0) * u + self.c
    }

    /// The size of the curve's motion, against which a derivative can be called zero.
    pub fn reach(&self) -> f64 {
        (self.a.abs() + self.b.abs() + self.c.abs()).max_element()
    }

    /// The same curve from `from` to `to`, over 0 to 1 again.
    #[cfg(feature = "viewer")]
    pub fn part(&self, from: f64, to: f64) -> Self {
        Self::hermite(
            self.value(from),
            self.value(to),
            self.derivative(from) * (to - from),
            self.derivative(to) * (to - from),
        )
    }

    /// The curve after a `linear` map, and then moved `by`.
    #[cfg(feature = "viewer")]
    pub fn mapped(&self, linear: impl Fn(DVec3) -> DVec3, by: DVec3) -> Self {
        Self {
            a: linear(self.a),
            b: linear(self.b),
            c: linear(self.c),
            start: linear(self.start) + by,
            end: linear(self.end) + by,
        }
    }

    /// How far the curve is from `origin` along `direction`, as a curve in X.
    #[cfg(feature = "viewer")]
    pub fn along(&self, origin: DVec3, direction: DVec3) -> Self {
        self.mapped(|vector| vector, -origin).mapped(|vector| DVec3::X * vector.dot(direction), DVec3::ZERO)
    }

    /// The curve is never further than this from a steady run along its chord.
    #[cfg(feature = "viewer")]
    pub fn bulge(&self) -> f64 {
        let chord = self.end - self.start;
        self.c.distance(chord).max(self.derivative(1.0).distance(chord)) / 4.0
    }

    /// 0, the turning points and 1, in order. No channel turns round between two of them.
    #[cfg(feature = "viewer")]
    pub fn monotone_cuts(&self) -> Vec<f64> {
        let mut cuts: Vec<_> = [0.0, 1.0].into_iter().chain(self.turning_points(1.0)).collect();
        cuts.sort_unstable_by(f64::total_cmp);
        cuts
    }

    /// Every `u` strictly between 0 and `until` at which a channel turns round.
    #[cfg(feature = "viewer")]
    pub fn turning_points(&self, until: f64) -> impl Iterator<Item = f64> {
        (0..3)
            .flat_map(|axis| {
                let (a, b, c) = (3.0 * self.a[axis], 2.0 * self.b[axis], self.c[axis]);
                // This form of the roots also holds as `a` goes to zero. A missing root is not finite.
                let q = -0.5 * (b + (b * b - 4.0 * a * c).sqrt().copysign(b));
                [q / a, c / q]
            })
            .filter(move |&u| u > 0.0 && u < until)
    }
}

/// Where `is_so` changes between `inside`, where it holds, and `outside`, where it does not.
#[cfg(feature = "viewer")]
pub(crate) fn bisect(mut inside: f64, mut outside: f64, steps: u32, is_so: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..steps {
        let middle = inside.midpoint(outside);
        if is_so(middle) { inside = middle } else { outside = middle }
    }
    inside
}

/// The angle between two directions, in degrees. It is precise for small ones too.
#[cfg(feature = "viewer")]
pub(crate) fn degrees_between(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

/// The one turn, in degrees, that brings three axes of length 1 to three others.
#[cfg(feature = "viewer")]
pub(crate) fn degrees_between_bases(from: [DVec3; 3], to: [DVec3; 3]) -> f64 {
    let apart: f64 = from.into_iter().zip(to).map(|(a, b)| a.distance_squared(b)).sum();
    2.0 * (apart / 8.0).sqrt().min(1.0).asin().to_degrees()
}

/// A box along the axes.
#[cfg(feature = "viewer")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

#[cfg(feature = "viewer")]
impl Bounds {
    /// The smallest box around `points`; the origin if there are none.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        points.fold(Self { min: first, max: first }, |bounds, point| Self {
            min: bounds.min.min(point),
            max: bounds.max.max(point),
        })
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// Its three sides, for a person to read.
    pub fn brief_size(self) -> String {
        self.size().to_array().map(brief).join(" × ")
    }

    pub fn widened(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box around this one after `transform`.
    pub fn moved(&self, transform: glam::DAffine3) -> Self {
        let (mut min, mut max) = (transform.translation, transform.translation);
        for axis in 0..3 {
            let [low, high] = [self.min, self.max].map(|corner| transform.matrix3.col(axis) * corner[axis]);
            (min, max) = (min + low.min(high), max + low.max(high));
        }
        Self { min, max }
    }

    pub fn is_usable(&self) -> bool {
        [self.min, self.max].iter().flat_map(DVec3::to_array).all(is_usable)
    }

    /// Zero for a point inside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        point.distance(point.clamp(self.min, self.max))
    }

    /// How many times `direction` it is from `from` to the box, if that is no more than `most`.
    pub fn entry(&self, from: DVec3, direction: DVec3, most: f64) -> Option<f64> {
        let (mut enter, mut leave) = (0_f64, most);
        for axis in 0..3 {
            let [low, high] = [self.min, self.max].map(|corner| corner[axis] - from[axis]);
            if direction[axis] != 0.0 {
                let (a, b) = (low / direction[axis], high / direction[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        // A flat box is entered and left at the same distance, but for rounding.
        (enter <= leave * (1.0 + 1e-12)).then_some(enter)
    }

    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }
}

/// The display value of an amount of light. Both run from 0 to 1.
#[cfg(feature = "viewer")]
pub(crate) fn srgb_from_linear(light: f64) -> f64 {
    match light {
        1.0.. => 1.0,
        0.003_130_8.. => 1.055 * light.powf(1.0 / 2.4) - 0.055,
        _ => (12.92 * light).max(0.0),
    }
}

/// A well-mixed number from 0 up to 1, the same for the same `keys` on every platform.
#[cfg(feature = "viewer")]
pub(crate) fn hash_to_unit(keys: [i32; 3]) -> f64 {
    let mixed = keys.iter().fold(0x9E37_79B9_7F4A_7C15_u64, |state, &key| {
        let state = (state ^ u64::from(key.cast_unsigned())).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        (state ^ (state >> 29)).wrapping_mul(0x94D0_49BB_1331_11EB).rotate_left(31)
    });
    (mixed >> 11) as f64 / (1_u64 << 53) as f64
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
#[cfg(feature = "viewer")]
pub(crate) fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|m| m * decade).find(|&step| step >= least).unwrap_or(10.0 * decade)
}

/// The nearest number with at most `decimals` decimals, which is then short in a file. Never −0.
#[cfg(feature = "viewer")]
pub(crate) fn rounded(value: f64, decimals: i32) -> f64 {
    let power = 10_f64.powi(decimals.clamp(0, 15));
    if (value * power).abs() < 1e15 { (value * power).round() / power + 0.0 } else { value }
}

/// The shortest decimal that is the same `f32`: 0.1 for 0.100000001490116.
#[cfg(feature = "viewer")]
pub(crate) fn shortest_f32(value: f64) -> f64 {
    (value as f32).to_string().parse().unwrap_or(value) + 0.0
}

/// The next 32-bit number below the one that `value` rounds to, as a short decimal.
#[cfg(feature = "viewer")]
pub(crate) fn f32_before(value: f64) -> f64 {
    shortest_f32((value as f32).next_down().into())
}

/// A number for a person to read: four figures or so, with no trailing zeros.
#[cfg(feature = "viewer")]
pub(crate) fn brief(value: f64) -> String {
    let decimals = match value.abs() {
        size if size >= 1e9 => return format!("{value:.2e}"),
        size if size >= 1000.0 => return format!("{value:.0}"),
        size if size < 0.0005 => return "0".to_owned(),
        size if size >= 100.0 => 1,
        size if size >= 1.0 => 2,
        _ => 3,
    };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A number, which may be written as a fraction such as `30000/1001`. `None` unless it is [usable](is_usable).
#[cfg(feature = "viewer")]
pub(crate) fn parse_ratio(text: &str) -> Option<f64> {
    let (over, under) = text.split_once('/').unwrap_or((text, "1"));
    Some(over.trim().parse::<f64>().ok()? / under.trim().parse::<f64>().ok()?).filter(|&number| is_usable(number))
}

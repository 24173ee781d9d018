//! Rounding numbers so that they are short in a file or on a ruler.

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|m| m * decade).find(|&step| step >= least).unwrap_or(10.0 * decade)
}

/// The nearest number with at most `decimals` decimals, which is then short in a file. Never −0.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let power = 10_f64.powi(decimals.clamp(0, 15));
    if (value * power).abs() < 1e15 { (value * power).round() / power + 0.0 } else { value }
}

/// The shortest decimal that is the same `f32`: 0.1 for 0.100000001490116.
pub fn shortest_f32(value: f64) -> f64 {
    (value as f32).to_string().parse().unwrap_or(value) + 0.0
}

/// Rounds `value` to an `f32`, and returns the next lower `f32` as a short decimal.
pub fn f32_before(value: f64) -> f64 {
    shortest_f32((value as f32).next_down().into())
}

/// Rounds `value` to an `f32`, and returns the next higher `f32` as a short decimal.
pub fn f32_after(value: f64) -> f64 {
    shortest_f32((value as f32).next_up().into())
}

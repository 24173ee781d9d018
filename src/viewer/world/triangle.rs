//! The geometry of one triangle: its normal, where a ray hits it, and its nearest point.

use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle(pub [DVec3; 3]);

impl Triangle {
    /// The unit normal, or `None` if the triangle has no area.
    pub fn normal(&self) -> Option<DVec3> {
        let [a, b, c] = self.0;
        (b - a).cross(c - a).try_normalize()
    }

    pub fn edges(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.0;
        [[a, b], [b, c], [c, a]]
    }

    /// Whether `place` lies over the triangle, or no more than `slack` beyond an edge.
    pub fn is_under(&self, place: DVec3, normal: DVec3, slack: f64) -> bool {
        self.edges().iter().all(|&[from, to]| (to - from).cross(place - from).dot(normal) >= -slack * from.distance(to))
    }

    /// The barycentric coordinates of a `place` on the triangle: how much each corner counts there.
    pub fn weights_at(&self, place: DVec3) -> DVec3 {
        let [a, b, c] = self.0.map(|corner| corner - place);
        let areas = DVec3::new(b.cross(c).length(), c.cross(a).length(), a.cross(b).length());
        areas / areas.element_sum()
    }

    /// How far along `direction` a ray hits the triangle, from the front or from the back.
    pub fn ray_distance(&self, from: DVec3, direction: DVec3) -> Option<f64> {
        let normal = self.normal()?;
        let distance = (self.0[0] - from).dot(normal) / direction.dot(normal);
        let is_hit = distance > 0.0
            && distance.is_finite()
            && self.is_under(from + direction * distance, normal, distance * 1e-9);
        is_hit.then_some(distance)
    }

    pub fn nearest_to(&self, place: DVec3) -> DVec3 {
        if let Some(normal) = self.normal().filter(|&normal| self.is_under(place, normal, 0.0)) {
            return place - normal * (place - self.0[0]).dot(normal);
        }
        let on_edges = self.edges().map(|[from, to]| {
            let share = (place - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
            from.lerp(to, share.clamp(0.0, 1.0))
        });
        on_edges
            .into_iter()
            .min_by(|a, b| a.distance_squared(place).total_cmp(&b.distance_squared(place)))
            .unwrap_or(place)
    }
}

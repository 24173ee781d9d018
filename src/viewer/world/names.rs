//! The names of a level's meshes, so that a finding can name the mesh that it is about.

/// A triangle of a level, by its instance and its place in that instance's mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TriangleId {
    pub instance: usize,
    pub triangle: usize,
}

/// Each name applies from its own triangle up to the triangle of the next name. A glTF names whole instances, and an
/// OBJ names parts of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshNames(Vec<(TriangleId, String)>);

impl MeshNames {
    /// Names must be pushed in the order of their triangles. An empty name means that the triangles are unnamed.
    pub fn push(&mut self, first: TriangleId, name: &str) {
        self.0.push((first, name.trim().to_owned()));
    }

    /// The triangles that have the same name as `triangle`, because they are parts of one object.
    pub fn span_of(&self, triangle: TriangleId) -> std::ops::Range<TriangleId> {
        let next = self.0.partition_point(|(first, _)| *first <= triangle);
        let end = self.0.get(next).map_or(TriangleId { instance: usize::MAX, triangle: 0 }, |(first, _)| *first);
        self.0[..next].last().map_or_else(TriangleId::default, |(first, _)| *first)..end
    }

    pub fn of(&self, triangle: TriangleId) -> Option<&str> {
        let (_, name) = self.0[..self.0.partition_point(|(first, _)| *first <= triangle)].last()?;
        Some(name.as_str()).filter(|name| !name.is_empty())
    }
}

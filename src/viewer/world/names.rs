//! What a level's meshes are called, so that a finding can name the one that it is about.

/// A triangle of a level, by its instance and its place in that instance's mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TriangleId {
    pub instance: usize,
    pub triangle: usize,
}

/// Each name holds from its triangle up to the next name's. A glTF names whole instances, and an OBJ parts of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshNames(Vec<(TriangleId, String)>);

impl MeshNames {
    /// Names must come in the order of their triangles. An empty one stands for none.
    pub fn push(&mut self, first: TriangleId, name: &str) {
        self.0.push((first, name.trim().to_owned()));
    }

    pub fn of(&self, triangle: TriangleId) -> Option<&str> {
        let (_, name) = self.0[..self.0.partition_point(|(first, _)| *first <= triangle)].last()?;
        Some(name.as_str()).filter(|name| !name.is_empty())
    }
}

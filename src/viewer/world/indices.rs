//! The triangles of a mesh, each as the indices of its three vertices.

use std::borrow::Cow;

/// Most meshes have few enough vertices for 16-bit indices, which saves nearly a third of their memory.
#[derive(Clone, Debug, PartialEq)]
pub enum Indices {
    Narrow(Vec<[u16; 3]>),
    Wide(Vec<[u32; 3]>),
}

impl Indices {
    /// Each index of `triangles` must be less than `vertex_count`.
    pub(super) fn new(triangles: Vec<[u32; 3]>, vertex_count: usize) -> Self {
        if vertex_count > 1 << 16 {
            return Self::Wide(triangles);
        }
        Self::Narrow(triangles.iter().map(|corners| corners.map(|corner| corner as u16)).collect())
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Narrow(all) => all.len(),
            Self::Wide(all) => all.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn at(&self, index: usize) -> [u32; 3] {
        match self {
            Self::Narrow(all) => all[index].map(u32::from),
            Self::Wide(all) => all[index],
        }
    }

    pub fn all(&self) -> Cow<'_, [[u32; 3]]> {
        match self {
            Self::Narrow(all) => all.iter().map(|corners| corners.map(u32::from)).collect(),
            Self::Wide(all) => Cow::Borrowed(all),
        }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        match self {
            Self::Narrow(all) => bytemuck::cast_slice(all),
            Self::Wide(all) => bytemuck::cast_slice(all),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_vertex_keeps_its_index_on_both_sides_of_the_limit() {
        for (last, bytes) in [(65_535, 6), (65_536, 12)] {
            let triangles = Indices::new(vec![[0, 1, last]], last as usize + 1);
            assert_eq!((triangles.at(0), triangles.bytes().len()), ([0, 1, last], bytes));
            assert_eq!(*triangles.all(), [[0, 1, last]]);
        }
    }
}

//! Some of a mesh's triangles, with only the vertices that they use.

#[derive(Clone, Debug)]
pub struct Patch {
    /// Indices into the mesh's vertices, in the order of their first use.
    pub vertices: Vec<u32>,
    /// Each corner is an index into `vertices`.
    pub triangles: Vec<[u16; 3]>,
}

impl Patch {
    /// `triangles` must number at most [`LARGEST_GROUP`](super::surfaces::LARGEST_GROUP), so that 16-bit indices are
    /// enough.
    pub fn new(triangles: &[[u32; 3]]) -> Self {
        let corners = triangles.as_flattened();
        let (least, most) = corners.iter().fold((u32::MAX, 0), |(least, most), &own| (least.min(own), most.max(own)));
        // An open-addressed hash table of indices into `vertices`. Neighbouring vertex indices go to neighbouring
        // slots, so there is no collision if it has a slot for every index from the least to the most.
        let length = (most.saturating_sub(least) as usize).min(2 * corners.len()) + 1;
        let mut slots = vec![u16::MAX; length.next_power_of_two()];
        let mask = slots.len() - 1;
        let mut vertices = Vec::new();
        let mut triangles = vec![[0; 3]; triangles.len()];
        for (place, &index) in triangles.as_flattened_mut().iter_mut().zip(corners) {
            let mut slot = index as usize & mask;
            while slots[slot] != u16::MAX && vertices[usize::from(slots[slot])] != index {
                slot = slot.wrapping_add((index as usize).wrapping_mul(0x9E37_79B9) | 1) & mask;
            }
            if slots[slot] == u16::MAX {
                slots[slot] = vertices.len() as u16;
                vertices.push(index);
            }
            *place = slots[slot];
        }
        vertices.shrink_to_fit();
        Self { vertices, triangles }
    }

    pub(super) fn in_mesh(&self) -> Vec<[u32; 3]> {
        self.triangles.iter().map(|corners| corners.map(|at| self.vertices[usize::from(at)])).collect()
    }
}

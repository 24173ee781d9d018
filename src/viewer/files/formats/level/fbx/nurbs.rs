//! Turns an FBX's NURBS surfaces into meshes.

use std::collections::HashMap;

use ufbx::{ElementType, Mesh, MeshRoot, Node, NurbsSurface, Scene};

use super::limited_memory;

/// The most triangles that all of a level's surfaces may be turned into.
const MOST_TRIANGLES: usize = 1_000_000;
/// The fewest and the most faces across one span of a surface.
const FACES_IN_A_SPAN: [u32; 2] = [4, 16];

/// The meshes, by the ids of their surfaces.
pub struct Surfaces(HashMap<u32, MeshRoot>);

impl Surfaces {
    /// Leaves out the surfaces that are faulty, deformed or over the limit.
    pub fn tessellate(scene: &Scene) -> Self {
        let mut room = MOST_TRIANGLES;
        let mut mesh_of = |surface: &NurbsSurface| {
            let [u, v] = [surface.span_subdivision_u, surface.span_subdivision_v]
                .map(|stated| stated.clamp(FACES_IN_A_SPAN[0], FACES_IN_A_SPAN[1]) as usize);
            let faces = (u * surface.basis_u.spans.len()).saturating_mul(v * surface.basis_v.spans.len());
            room = room.checked_sub(faces.saturating_mul(2))?;
            let options = ufbx::TessellateSurfaceOpts {
                span_subdivision_u: u,
                span_subdivision_v: v,
                temp_allocator: limited_memory(),
                result_allocator: limited_memory(),
                ..Default::default()
            };
            ufbx::tessellate_nurbs_surface(surface, options).ok()
        };
        let is_plain = |surface: &&NurbsSurface| {
            let deformers = [ElementType::SkinDeformer, ElementType::BlendDeformer];
            !surface.element.connections_dst.iter().any(|link| deformers.contains(&link.src.type_))
        };
        let used = (&scene.nurbs_surfaces).into_iter().filter(|surface| !surface.element.instances.is_empty());
        Self(used.filter(is_plain).filter_map(|own| Some((own.element.element_id, mesh_of(own)?))).collect())
    }

    /// The mesh that `node` shows, which may be that of a surface, and an id for it.
    pub fn mesh_on<'a>(&'a self, node: &'a Node) -> Option<(u32, &'a Mesh)> {
        let own = node.mesh.as_deref().map(|mesh| (mesh.element.element_id, mesh));
        own.or_else(|| self.0.get_key_value(&node.attrib.as_ref()?.element_id).map(|(&id, mesh)| (id, &**mesh)))
    }
}

//! Converts one glTF primitive (a part of a mesh with a single material) into a mesh in its rest pose.
//!
//! The rest pose has the node's morph weights and joints applied, in the way that `world::deformer` describes. It is
//! worked out in `f64`, and each position is divided by the sum of its joints' weights, which need not be 1.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DMat4, DVec3, Vec3};

use super::accessor::Elements;
use super::data::Data;
use super::layout::Primitive;
use super::material::Paint;
use super::{compressed, item};
use crate::diagnostic::Issue;
use crate::math::is_usable;
use crate::viewer::files::formats::level::invalid;
use crate::viewer::math::srgb_from_linear;
use crate::viewer::world::{Deformer, Displacement, LevelVertex, Mesh, MeshSpace, TexturedVertex, VertexList};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// The morph weights and joint transforms that a node gives its mesh when nothing is animated.
pub struct Rest<'a> {
    /// The weight of each morph target.
    pub weights: &'a [f64],
    pub joints: Option<Vec<DAffine3>>,
    /// Whether an animation may change them, so that the mesh needs a [`Deformer`].
    pub may_deform: bool,
}

/// Returns how many triangles a primitive draws from `corners` indices, or from that many vertices if it has no
/// indices.
pub fn triangle_count(primitive: &Primitive, corners: usize) -> usize {
    match primitive.mode.unwrap_or(TRIANGLES) {
        TRIANGLES => corners / 3,
        STRIP | FAN => corners.saturating_sub(2),
        _ => 0,
    }
}

/// A primitive's attributes, from its accessors or from Draco.
struct AttributeSource<'a> {
    data: &'a Data<'a>,
    primitive: &'a Primitive,
    draco: Option<draco_core::Mesh>,
}

impl<'a> AttributeSource<'a> {
    fn attribute(&self, name: &str, width: usize, count: usize) -> Result<Option<Elements<'a>>, Issue> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let id = self.primitive.extensions.draco.as_ref().and_then(|packed| packed.attributes.get(name));
        let Some((mesh, &id)) = self.draco.as_ref().zip(id) else {
            return Elements::of(self.data, index, width, count).map(Some);
        };
        let attribute =
            mesh.attribute_by_unique_id(id).ok_or_else(|| invalid(format!("its Draco data has no {name}")))?;
        let own_width = usize::from(attribute.num_components()).min(4);
        let accessor = item(&self.data.gltf.accessors, "accessors", index)?;
        Elements::unpacked(accessor, &attribute.read_f32s(mesh.num_points(), own_width), own_width)?
            .at_least(width, count)
            .map(Some)
    }

    fn triangles(&self, vertex_count: usize) -> Result<Vec<[u32; 3]>, Issue> {
        if let Some(mesh) = &self.draco {
            return Ok(mesh.faces().iter().map(|face| face.map(|point| point.0)).collect());
        }
        let indices = self.primitive.indices.map(|index| Elements::of(self.data, index, 1, 0)).transpose()?;
        let corners = indices.map_or_else(|| (0..vertex_count as u32).collect(), |indices| indices.indices());
        let of_places = |places: fn(usize) -> [usize; 3]| {
            let count = triangle_count(self.primitive, corners.len());
            (0..count).map(|index| places(index).map(|place| corners[place])).collect()
        };
        Ok(match self.primitive.mode {
            // Every other triangle of a strip is wound the other way.
            Some(STRIP) => of_places(|index| [index, index + 1 + index % 2, index + 2 - index % 2]),
            Some(FAN) => of_places(|index| [index + 1, index + 2, 0]),
            _ => corners.as_chunks().0.to_vec(),
        })
    }
}

/// Renumbers the vertices that `triangles` use, counting from 0. Returns the old index of each.
fn renumber(triangles: &mut [[u32; 3]], vertex_count: usize) -> Result<Vec<usize>, Issue> {
    let mut used = Vec::with_capacity(vertex_count.min(3 * triangles.len()));
    // Many small primitives may share one large accessor. Those use a hash map, so that they do not each allocate a
    // table for the whole accessor.
    let mut table = vec![u32::MAX; if vertex_count <= triangles.len() * 12 { vertex_count } else { 0 }];
    let mut map = HashMap::new();
    for corner in triangles.as_flattened_mut() {
        let old = *corner as usize;
        if old >= vertex_count {
            return Err(invalid(format!("an index is {old}, and it has only {vertex_count} vertices")));
        }
        let new = table.get_mut(old).unwrap_or_else(|| map.entry(old).or_insert(u32::MAX));
        if *new == u32::MAX {
            *new = used.len() as u32;
            used.push(old);
        }
        *corner = *new;
    }
    Ok(used)
}

/// Builds the primitive's mesh. Returns `None` if it draws no triangles. The issue says why the mesh has no deformer,
/// if it should have one.
pub fn mesh(
    data: &Data<'_>,
    primitive: &Primitive,
    rest: &Rest<'_>,
    paint: &Paint,
) -> Result<Option<(Mesh, Option<Issue>)>, Issue> {
    if triangle_count(primitive, 3) == 0 {
        return Ok(None);
    }
    let stated = primitive
        .indices
        .and_then(|index| data.gltf.accessors.get(index))
        .map(|indices| triangle_count(primitive, indices.count));
    let draco = primitive
        .extensions
        .draco
        .as_ref()
        .map(|packed| compressed::draco(&data.read(data.view(packed.buffer_view)?)?, stated));
    let source = AttributeSource { data, primitive, draco: draco.transpose()? };
    let Some(positions) = source.attribute("POSITION", 3, 0)? else { return Ok(None) };
    let count = positions.count;
    let mut triangles = source.triangles(count)?;
    let used = renumber(&mut triangles, count)?;

    let normals = source.attribute("NORMAL", 3, count)?;
    let colours = source.attribute("COLOR_0", 3, count)?;
    let [base_uvs, glow_uvs] = paint.mappings.map(|mapping| {
        let Some((set, transform)) = mapping else { return Ok(None) };
        Ok::<_, Issue>(source.attribute(&format!("TEXCOORD_{set}"), 2, count)?.map(|uvs| (uvs, transform)))
    });
    let uv_sets = [base_uvs?, glow_uvs?];
    let shape = Deformation::new(&source, rest, count)?;
    let place = |&index: &usize| Some(shape.apply(index, positions.get(index).into(), DVec3::ZERO).ok()?.0);
    let space = MeshSpace::around(used.iter().map_while(place)).under(shape.carriers(&used));
    // Each attribute has a loop of its own, which is several times as quick as one loop over whole vertices.
    let mut vertices = Vec::with_capacity(used.len());
    for &index in &used {
        let mut position = positions.get(index).into();
        let mut normal = normals.as_ref().map_or(DVec3::ZERO, |normals| normals.get(index).into());
        if shape.moves_anything() {
            (position, normal) = shape.apply(index, position, normal)?;
        }
        if !position.to_array().into_iter().all(is_usable) {
            return Err(invalid(format!("vertex {index} is at {position}; it must be finite")));
        }
        vertices.push(LevelVertex::new(space.position(position), space.direction(normal)));
    }
    let colours = colours.map_or(Vec::new(), |colours| {
        let colour = |&index: &usize| {
            let [linear @ .., opacity] = colours.get::<4>(index);
            let [red, green, blue] = linear.map(srgb_from_linear);
            TexturedVertex::colour_of([red, green, blue, if colours.width > 3 { opacity } else { 1.0 }])
        };
        used.iter().map(colour).collect()
    });
    let uvs = uv_sets.map(|set| {
        let Some((uvs, transform)) = set else { return Vec::new() };
        used.iter().map(|&index| transform.transform_point2(uvs.get(index).into()).as_vec2().to_array()).collect()
    });
    let (deformer, flaw) = match rest.may_deform.then(|| shape.deformer(&source, &used, &positions, normals.as_ref())) {
        Some(Ok(deformer)) => (Some(Box::new(deformer)), None),
        other => (None, other.and_then(Result::err)),
    };
    let mesh = Mesh::new(VertexList::new(vertices, colours, uvs), triangles, paint.material)
        .in_space(space)
        .with_deformer(deformer);
    Ok((!mesh.triangles.is_empty()).then_some((mesh, flaw)))
}

/// The morph targets and skinning data that move a primitive's vertices into the rest pose.
struct Deformation<'a> {
    /// For each morph target, its weight and its displacements of the positions and of the normals.
    morphs: Vec<(f64, [Option<Elements<'a>>; 2])>,
    /// Sets of four joints, with their weights.
    influences: Vec<(Elements<'a>, Elements<'a>)>,
    joints: &'a [DAffine3],
}

impl<'a> Deformation<'a> {
    fn new(source: &AttributeSource<'a>, rest: &'a Rest<'_>, count: usize) -> Result<Self, Issue> {
        let mut shape =
            Self { morphs: Vec::new(), influences: Vec::new(), joints: rest.joints.as_deref().unwrap_or_default() };
        for (target, &weight) in source.primitive.targets.iter().zip(rest.weights).filter(|&(_, &weight)| weight != 0.0)
        {
            let moves = |name| target.get(name).map(|&index| Elements::of(source.data, index, 3, count)).transpose();
            shape.morphs.push((weight, [moves("POSITION")?, moves("NORMAL")?]));
        }
        while rest.joints.is_some()
            && let Some(joints) = source.attribute(&format!("JOINTS_{}", shape.influences.len()), 4, count)?
            && let Some(weights) = source.attribute(&format!("WEIGHTS_{}", shape.influences.len()), 4, count)?
        {
            shape.influences.push((joints, weights));
        }
        Ok(shape)
    }

    fn moves_anything(&self) -> bool {
        !(self.morphs.is_empty() && self.influences.is_empty())
    }

    /// The joints of a vertex, with their weights.
    fn influences_on(&self, index: usize) -> impl Iterator<Item = (f64, f64)> {
        let sets = self.influences.iter();
        sets.flat_map(move |(joints, weights)| joints.get::<4>(index).into_iter().zip(weights.get::<4>(index)))
    }

    /// The joints of the vertices `used`, with their weights. If none of the skin's joints mirrors, none is listed.
    fn carriers(&self, used: &[usize]) -> impl Iterator<Item = (DMat3, f64)> {
        let may_mirror = self.joints.iter().any(|joint| joint.matrix3.determinant() < 0.0);
        let all = used.iter().take_while(move |_| may_mirror).flat_map(|&index| self.influences_on(index));
        all.filter_map(|(joint, weight)| Some((self.joints.get(joint as usize)?.matrix3, weight.max(0.0))))
    }

    /// The deformer of the vertices `used`. Their joints must have been checked, by [`apply`](Self::apply).
    fn deformer(
        &self,
        source: &AttributeSource<'_>,
        used: &[usize],
        positions: &Elements<'_>,
        normals: Option<&Elements<'_>>,
    ) -> Result<Deformer, Issue> {
        let vector = |all: Option<&Elements<'_>>, index: usize| {
            all.map_or(Vec3::ZERO, |all| DVec3::from(all.get(index)).as_vec3())
        };
        let position = |&index: &usize| DVec3::from(positions.get(index));
        let space = MeshSpace::around(used.iter().map(position));
        let modelled =
            used.iter().map(|index| [space.position(position(index)).as_vec3(), vector(normals, *index)]).collect();
        let morph = |(number, target): (usize, &super::layout::Attributes)| {
            let moves =
                |name| target.get(name).map(|&index| Elements::of(source.data, index, 3, positions.count)).transpose();
            let [shifts, turns] = [moves("POSITION")?, moves("NORMAL")?];
            let all = (0..).zip(used).map(|(vertex, &index)| Displacement {
                vertex,
                position: vector(shifts.as_ref(), index),
                normal: vector(turns.as_ref().filter(|_| normals.is_some()), index),
            });
            let moved: Vec<_> = all.filter(|own| own.position != Vec3::ZERO || own.normal != Vec3::ZERO).collect();
            let is_finite = moved.iter().all(|own| own.position.is_finite() && own.normal.is_finite());
            if is_finite {
                Ok(moved)
            } else {
                Err(invalid(format!("targets[{number}] has a number that is not finite")))
            }
        };
        let morphs = source.primitive.targets.iter().enumerate().map(morph).collect::<Result<_, Issue>>()?;
        let of_vertex = |&index: &usize| {
            let pairs = self.influences_on(index);
            pairs.map(|(joint, weight)| (joint as u16, if weight > 0.0 { weight.min(1e30) as f32 } else { 0.0 }))
        };
        Ok(Deformer::new(space, modelled, morphs, used.iter().flat_map(of_vertex).collect()))
    }

    fn apply(&self, index: usize, mut position: DVec3, mut normal: DVec3) -> Result<(DVec3, DVec3), Issue> {
        for (weight, moves) in &self.morphs {
            let [moved, turned] = moves
                .each_ref()
                .map(|all| all.as_ref().map_or(DVec3::ZERO, |all| DVec3::from(all.get(index)) * *weight));
            position += moved;
            normal += turned;
        }
        let mut skin = DMat4::ZERO;
        let mut total = 0.0;
        for (joints, weights) in &self.influences {
            for (joint, weight) in
                joints.get::<4>(index).into_iter().zip(weights.get::<4>(index)).filter(|&(_, weight)| weight > 0.0)
            {
                skin += DMat4::from(*item(self.joints, "its skin's joints", joint as usize)?) * weight;
                total += weight;
            }
        }
        Ok(if total > 0.0 {
            ((skin * position.extend(1.0)).truncate() / total, (skin * normal.extend(0.0)).truncate())
        } else {
            (position, normal)
        })
    }
}

//! Lists the parts of an FBX that would show or move something, and that flyrail does not evaluate.

use std::collections::HashSet;

use ufbx::{ElementType, Mesh, Node, RotationOrder, Scene, SubdivisionDisplayMode};

use super::nurbs::Surfaces;
use super::shape::MOST_INFLUENCES;
use super::{curves_of, extremes, is_on, linked_node};

pub fn list(scene: &Scene, surfaces: &Surfaces) -> Vec<String> {
    let nodes = |counts: &dyn Fn(&Node) -> bool| scene.nodes.iter().filter(|node| counts(node)).count();
    let meshes = |counts: &dyn Fn(&Mesh) -> bool| scene.meshes.iter().filter(|mesh| counts(mesh)).count();
    let unknown = |kind: &str| scene.unknowns.iter().filter(|own| own.super_type == kind).count();
    let is_lost_surface = |node: &Node| {
        [ElementType::NurbsSurface, ElementType::NurbsTrimSurface].contains(&node.attrib_type)
            && surfaces.mesh_on(node).is_none()
    };
    let has_many_joints =
        |mesh: &Mesh| mesh.skin_deformers.first().is_some_and(|skin| skin.max_weights_per_vertex > MOST_INFLUENCES);
    let is_aimed = |node: &Node| {
        node.camera.is_none()
            && (node.mesh.is_some() || !node.children.is_empty())
            && linked_node(node, "LookAtProperty").is_some()
    };
    let geometric = ["GeometricTranslation", "GeometricRotation", "GeometricScaling"];
    let turns_by_quaternions =
        |node: &Node| is_on(&node.element, "QuaternionInterpolate") && changes(node, "Lcl Rotation");
    let counts = [
        ("curves", scene.line_curves.len() + scene.nurbs_curves.len()),
        ("NURBS surfaces that are trimmed, deformed, faulty or too large", nodes(&is_lost_surface)),
        ("other kinds of geometry", scene.procedural_geometries.len() + unknown("Geometry")),
        ("subdivision of meshes", meshes(&is_subdivided)),
        ("constraints", scene.constraints.len()),
        ("character rigs", scene.characters.len()),
        ("targets of nodes that are not cameras", nodes(&is_aimed)),
        ("limits that a node exceeds", nodes(&exceeds_limits)),
        ("animated geometric transforms", nodes(&|node| geometric.iter().any(|name| changes(node, name)))),
        ("interpolation by quaternions", nodes(&turns_by_quaternions)),
        ("the order of rotation, where layers are blended", blended_in_other_orders(scene)),
        ("geometry caches", scene.cache_deformers.len()),
        ("second skins of meshes", meshes(&|mesh| mesh.skin_deformers.len() > 1)),
        ("the lightest joints, in skins with over 8 for a vertex", meshes(&has_many_joints)),
        ("skins of instances, in an FBX of version 6", unskinned_instances(scene)),
        ("other deformers", unknown("Deformer")),
    ];
    counts.iter().filter(|(_, count)| *count > 0).map(|(what, count)| format!("{what}: {count}")).collect()
}

fn is_subdivided(mesh: &Mesh) -> bool {
    let modes = [SubdivisionDisplayMode::Smooth, SubdivisionDisplayMode::HullAndSmooth];
    modes.contains(&mesh.subdivision_display_mode)
        && mesh.subdivision_preview_levels.max(mesh.subdivision_render_levels) > 0
}

/// How many nodes have a rotation order other than XYZ, and a layer that is blended into their rotation as a whole.
/// Maya's result then differs from the blend of the two rotations.
fn blended_in_other_orders(scene: &Scene) -> usize {
    let layers = (&scene.anim_stacks).into_iter().flat_map(|stack| stack.layers.iter().skip(1));
    let blended = layers.filter(|layer| layer.blended && layer.compose_rotation).flat_map(|layer| &layer.anim_props);
    let turned = blended.filter(|own| own.prop_name == "Lcl Rotation").filter_map(|own| ufbx::as_node(&own.element));
    let nodes = turned.filter(|node| node.rotation_order != RotationOrder::Xyz).map(|node| node.element.element_id);
    nodes.collect::<HashSet<_>>().len()
}

/// Before version 7, each instance is a copy of its mesh under the same name, and only one of them has the skin.
fn unskinned_instances(scene: &Scene) -> usize {
    let meshes =
        || (&scene.meshes).into_iter().filter(|mesh| scene.metadata.version < 7000 && !mesh.element.name.is_empty());
    let skinned: HashSet<_> =
        meshes().filter(|mesh| !mesh.skin_deformers.is_empty()).map(|mesh| &*mesh.element.name).collect();
    meshes().filter(|mesh| mesh.skin_deformers.is_empty() && skinned.contains(&*mesh.element.name)).count()
}

/// Whether a curve changes one of the node's properties.
fn changes(node: &Node, property: &str) -> bool {
    (0..3).flat_map(|axis| curves_of(&node.element, property, axis)).any(|curve| curve.min_value != curve.max_value)
}

/// Whether a node is ever beyond a limit on its translation, rotation or scale, at which its own program would stop it.
fn exceeds_limits(node: &Node) -> bool {
    const PARTS: [[&str; 3]; 3] = [
        ["Translation", "TranslationActive", "Lcl Translation"],
        ["Rotation", "RotationActive", "Lcl Rotation"],
        ["Scaling", "ScalingActive", "Lcl Scaling"],
    ];
    let element = &node.element;
    let exceeds = |part: &str, property: &str, (side, sign): (&str, f64)| {
        let name = format!("{part}{side}");
        let is_limited = |&(_, letter): &(usize, char)| is_on(element, &format!("{name}{letter}"));
        "XYZ".chars().enumerate().filter(is_limited).any(|(axis, _)| {
            let limit = extremes(element, &name, axis).next().unwrap_or(0.0);
            extremes(element, property, axis).any(|value| (value - limit) * sign > 1e-3)
        })
    };
    let active = PARTS.iter().filter(|[_, switch, _]| is_on(element, switch));
    active.flat_map(|own| [(own, ("Min", -1.0)), (own, ("Max", 1.0))]).any(|(own, side)| exceeds(own[0], own[2], side))
}

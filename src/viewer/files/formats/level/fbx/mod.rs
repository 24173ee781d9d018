//! Reads a binary or text FBX file as a level. `ufbx` parses the file, and brings it into metres with Y up.
//!
//! A node has the same index in the level as in `ufbx`'s scene, where it is called `typed_id`.

mod animations;
mod cameras;
mod extrapolation;
mod lens;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod nurbs;
mod sampling;
mod shape;
mod skipped;
mod take;

use glam::{DAffine3, DVec3};
use ufbx::{AnimCurve, Element, ElementType, ErrorType, Node, Scene, SceneRoot, WarningType};

use super::limits::{MAX_BYTES, too_large};
use super::{Piece, Reading, SceneChoice, bytes_of};
use crate::diagnostic::{Code, Issue, shortened};
use crate::format::{conflict, text};
use crate::viewer::files::formats::detect::FileStart;
use crate::viewer::world::Level;

const BINARY_SIGNATURE: &[u8] = b"Kaydara FBX Binary";
/// The most nodes that may lie between a node and the root.
const DEEPEST_NODE: u32 = 10_000;

/// The lines of a text FBX that are neither empty nor comments.
fn statements(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(';'))
}

pub fn recognises(start: &FileStart) -> bool {
    let first = statements(start.plain_text().unwrap_or_default()).next();
    start.bytes.starts_with(BINARY_SIGNATURE) || first.is_some_and(|line| line.starts_with("FBXHeaderExtension:"))
}

pub fn read(file: Piece<'_>, _scene: SceneChoice<'_>, reading: &mut Reading<'_>) -> Result<Level, Issue> {
    let scene = parse(&bytes_of(file, reading.progress)?, reading)?;
    warn_of_flaws(&scene, reading);
    let mut level = Level { rig: nodes::rig(&scene)?, ..Level::default() };
    cameras::aim_at_rest(&scene, &mut level.rig);
    animations::add(&scene, &mut level, reading)?;
    level.cameras = cameras::list(&scene, &level.rig);
    let surfaces = nurbs::Surfaces::tessellate(&scene);
    meshes::add(&scene, &surfaces, &mut level, reading)?;
    level.skipped.extend(skipped::list(&scene, &surfaces));
    Ok(level)
}

fn parse(bytes: &[u8], reading: &Reading<'_>) -> Result<SceneRoot, Issue> {
    let text = (!bytes.starts_with(BINARY_SIGNATURE)).then(|| text::decode(bytes)).flatten();
    text.as_deref().map_or(Ok(()), conflict::check)?;
    let on_progress = |progress: &ufbx::Progress| match reading.progress.step(
        [0.0, 0.6],
        progress.bytes_read as usize,
        progress.bytes_total as usize,
    ) {
        Ok(()) => ufbx::ProgressResult::Continue,
        Err(_) => ufbx::ProgressResult::Cancel,
    };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // An FBX camera looks along +X. This turns it to look along -Z, as a level's cameras do.
        target_camera_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        // An FBX node can opt out of its parent's scale. This expresses that in plain transforms.
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        use_blender_pbr_material: true,
        clean_skin_weights: true,
        node_depth_limit: DEEPEST_NODE,
        temp_allocator: limited_memory(),
        result_allocator: limited_memory(),
        progress_cb: ufbx::ProgressCb::Ref(&on_progress),
        progress_interval_hint: 1 << 20,
        ..Default::default()
    };
    let parsed = text.as_deref().map_or(bytes, str::as_bytes);
    let scene = ufbx::load_memory(parsed, options).map_err(|error| refusal(&error))?;
    // A text file that is cut short may still parse. It then ends within a section, or lacks the section that links its
    // objects.
    let is_whole = |text: &str| {
        statements(text).next_back().is_some_and(|line| line.ends_with('}'))
            && (!scene.connections_dst.is_empty() || text.contains("Connections:"))
    };
    if text.is_some_and(|text| !is_whole(&text)) {
        return Err(cut_short());
    }
    Ok(scene)
}

fn limited_memory() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: usize::try_from(MAX_BYTES).unwrap_or(usize::MAX), ..Default::default() }
}

fn cut_short() -> Issue {
    Issue::new(Code::Syntax, "the FBX is cut short; copy or export it again")
}

fn refusal(error: &ufbx::Error) -> Issue {
    match error.type_ {
        ErrorType::Cancelled => Issue::new(Code::Unreadable, "loading was cancelled"),
        ErrorType::MemoryLimit | ErrorType::AllocationLimit | ErrorType::OutOfMemory => too_large("its contents are"),
        ErrorType::NodeDepthLimit => {
            Issue::new(Code::LimitExceeded, format!("its nodes are nested over the limit of {DEEPEST_NODE} deep"))
        }
        ErrorType::TruncatedFile => cut_short(),
        ErrorType::Unknown => Issue::new(Code::Syntax, "the FBX is damaged or cut short; copy or export it again"),
        _ => {
            let cause = shortened(format!("{} {}", error.description, error.info()).trim(), 200);
            Issue::new(Code::Syntax, format!("the FBX is damaged or cut short ({cause}); copy or export it again"))
        }
    }
}

/// Passes on those of `ufbx`'s warnings that can change what is drawn.
fn warn_of_flaws(scene: &Scene, reading: &mut Reading<'_>) {
    const OF_MESHES: [WarningType; 4] = [
        WarningType::TruncatedArray,
        WarningType::MissingGeometryData,
        WarningType::MissingPolygonMapping,
        WarningType::IndexClamped,
    ];
    for warning in scene.metadata.warnings.iter().filter(|warning| OF_MESHES.contains(&warning.type_)) {
        let cause = shortened(&warning.description, 200);
        reading.warnings.add(Code::BadVertexData, format_args!("a mesh is drawn without some of its data: {cause}"));
    }
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}

/// The index of an element among those of its type.
fn index_of(element: &Element) -> usize {
    element.typed_id as usize
}

/// The value at rest of a property that is one number.
fn number(element: &Element, property: &str) -> Option<f64> {
    element.props.find_prop(property).map(|own| own.value_vec4.x)
}

fn is_on(element: &Element, property: &str) -> bool {
    number(element, property).is_some_and(|value| value != 0.0)
}

/// The index of the node that is plugged into one of `node`'s properties.
fn linked_node(node: &Node, property: &str) -> Option<usize> {
    let mut links = node.element.connections_dst.iter();
    links.find(|link| link.dst_prop == property && link.src.type_ == ElementType::Node).map(|link| index_of(&link.src))
}

/// The curves that one axis of a property has in all the takes.
fn curves_of<'a>(element: &'a Element, property: &str, axis: usize) -> impl Iterator<Item = &'a AnimCurve> {
    let links = element.connections_dst.iter().filter(move |link| link.dst_prop == property);
    let values = links.filter_map(|link| ufbx::as_anim_value(&link.src));
    values.filter_map(move |value| value.curves[axis].as_deref()).filter(|curve| !curve.keyframes.is_empty())
}

/// One axis of a property: its value at rest, and then the least and the greatest key of each of its curves.
fn extremes(element: &Element, property: &str, axis: usize) -> impl Iterator<Item = f64> {
    let at_rest = element.props.find_prop(property).map(|own| own.value_vec4).map(|own| [own.x, own.y, own.z][axis]);
    at_rest.into_iter().chain(curves_of(element, property, axis).flat_map(|curve| [curve.min_value, curve.max_value]))
}

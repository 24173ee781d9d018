//! Reads a glTF or GLB file as a level: the meshes of one scene in their rest pose, its nodes and its animations.

mod accessor;
mod animations;
mod cameras;
mod compressed;
mod data;
mod layout;
mod material;
mod meshes;
mod nodes;
mod parse;
mod primitive;

use super::limits::{MAX_BYTES, check_triangles, too_large};
use super::{Piece, Reading, SceneChoice, bytes_of, find_scene, invalid};
use crate::diagnostic::{Code, Issue, quoted, shortened};
use crate::format::{conflict, text};
use crate::viewer::files::disk::progress::Progress;
use crate::viewer::files::formats::detect::FileStart;
use crate::viewer::world::rig::Rig;
use crate::viewer::world::{Instance, Level, TexturedVertex};
use data::Data;
use layout::Gltf;
use nodes::NodeTree;

const SUPPORTED: [&str; 14] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];
/// Exporters mark this extension as required, but it is safe to ignore, because flyrail uses its own lighting.
const LIGHTS: &str = "KHR_lights_punctual";

/// Returns item `index` of `list`, or an error that calls the list `name` if the index is out of range.
fn item<'a, T>(list: &'a [T], name: &str, index: usize) -> Result<&'a T, Issue> {
    list.get(index)
        .ok_or_else(|| invalid(format!("it refers to {name}[{index}], and the file has only {}", list.len())))
}

/// Returns a function that prefixes an issue's message with a location in the JSON, such as `nodes[3]`.
fn within(place: impl std::fmt::Display) -> impl FnOnce(Issue) -> Issue {
    move |issue| Issue { message: format!("{place}: {}", issue.message), ..issue }
}

/// Parses the file's JSON. For a GLB, it also returns the binary chunk.
fn open<'a>(file: Piece<'a>, progress: &Progress) -> Result<(Gltf, Option<Piece<'a>>), Issue> {
    let is_glb =
        file.part(0, 4).map(|start| bytes_of(start, progress)).transpose()?.is_some_and(|own| *own == *b"glTF");
    let (json, binary) = if is_glb { chunks(file, progress)? } else { (file, None) };
    Ok((parse_and_check(&bytes_of(json, progress)?)?, binary))
}

/// Whether `file` is a readable glTF that has no mesh in any scene.
pub(super) fn holds_only_cameras(file: Piece<'_>) -> bool {
    open(file, &Progress::default()).is_ok_and(|(gltf, _)| gltf.meshes.is_empty())
}

pub fn recognises(start: &FileStart) -> bool {
    const KEYS: [&str; 9] =
        ["asset", "animations", "images", "accessors", "bufferviews", "buffers", "meshes", "nodes", "extensionsused"];
    let is_glb = start.bytes.starts_with(b"glTF") && start.bytes.get(5..8) == Some(&[0; 3]);
    is_glb || start.has_any_key(&KEYS)
}

pub fn read(file: Piece<'_>, scene: SceneChoice<'_>, reading: &mut Reading<'_>) -> Result<Level, Issue> {
    let (gltf, binary) = open(file, reading.progress)?;
    let wanted = scene.wanted.and_then(|wanted| find_scene(nodes::scene_names(&gltf), wanted));
    let chosen_scene = wanted.or(scene.otherwise).filter(|&index| index != gltf.scene.unwrap_or(0));
    let mut tree = NodeTree::new(&gltf, chosen_scene)?;
    tree.keeps_hidden = animations::changes_visibility(&gltf);
    let uris = gltf.buffers.iter().map(|buffer| &buffer.uri).chain(gltf.images.iter().map(|image| &image.uri));
    for uri in uris.flatten().filter(|uri| !uri.starts_with("data:")) {
        reading.mention(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
        reading.mention(uri);
    }
    check_limits(&gltf, &tree)?;
    let data = Data::new(&gltf, binary, reading)?;
    let rig = Rig {
        nodes: gltf.nodes.iter().zip(&tree.parents).map(|(node, &parent)| nodes::rig_node(node, parent)).collect(),
        order: tree.scene_order(),
        attachments: Vec::new(),
        animations: animations::read(&data, &tree, reading)?,
    };
    let mut level = Level {
        skipped: skipped(&gltf, &tree),
        cameras: cameras::list(&gltf, &tree, &rig.animations)?,
        rig,
        scenes: tree.scenes(&gltf),
        animations: animations::list(&data),
        chosen_scene,
        ..Level::default()
    };
    meshes::add(&data, &tree, &mut level, reading)?;
    Ok(level)
}

/// Splits a GLB into its JSON chunk and its optional binary chunk.
fn chunks<'a>(file: Piece<'a>, progress: &Progress) -> Result<(Piece<'a>, Option<Piece<'a>>), Issue> {
    let cut_short = |needed: usize| {
        Issue::new(Code::Syntax, format!("the file is cut short: it has {} bytes of {needed}", file.length))
    };
    // `needed` is the length that the file should have, if it ends before the word does.
    let word = |at: usize, needed: usize| {
        let bytes = bytes_of(file.part(at, 4).ok_or_else(|| cut_short(needed))?, progress)?;
        Ok::<_, Issue>([bytes[0], bytes[1], bytes[2], bytes[3]])
    };
    let number = |at, needed| word(at, needed).map(|bytes| u32::from_le_bytes(bytes) as usize);
    let length = number(8, 12)?;
    let version = number(4, 12)?;
    if version != 2 {
        return Err(Issue::new(Code::WrongKind, format!("this is version {version} of GLB; export it as glTF 2.0")));
    }
    let mut at = 12;
    let mut json = None;
    let mut binary = None;
    while at + 8 <= length {
        let end = at + 8 + number(at, length)?;
        let chunk = file.part(at + 8, end - at - 8).ok_or_else(|| cut_short(end.max(length)))?;
        match &word(at + 4, length)? {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at = end;
    }
    Ok((json.ok_or_else(|| Issue::new(Code::Syntax, "the GLB has no JSON chunk"))?, binary))
}

fn parse_and_check(bytes: &[u8]) -> Result<Gltf, Issue> {
    let text = text::decode(bytes).ok_or_else(|| Issue::new(Code::Syntax, "its JSON has bytes that are not text"))?;
    conflict::check(&text)?;
    let gltf: Gltf = parse::deserialize(&text)?;
    if !gltf.asset.version.starts_with('2') {
        return Err(Issue::new(
            Code::WrongKind,
            format!("asset.version is {}; export it as glTF 2.0", quoted(&gltf.asset.version)),
        ));
    }
    let lacking: Vec<_> =
        gltf.extensions_required.iter().filter(|name| !SUPPORTED.contains(&name.as_str()) && *name != LIGHTS).collect();
    if lacking.is_empty() {
        return Ok(gltf);
    }
    let names = lacking.iter().take(8).map(|name| shortened(name, 64)).collect::<Vec<_>>().join(", ");
    Err(Issue::new(Code::UnsupportedExtension, format!("it requires {names}, which flyrail lacks; export it without")))
}

/// Checks the sizes that the file declares against the limits on triangles and bytes, before anything is unpacked.
fn check_limits(gltf: &Gltf, tree: &NodeTree) -> Result<(), Issue> {
    let count = |accessor: Option<&usize>| {
        accessor.and_then(|&index| gltf.accessors.get(index)).map(|accessor| accessor.count as f64)
    };
    let measure = |mesh: &layout::Mesh| {
        mesh.primitives.iter().fold((0.0, 0.0), |(triangles, bytes), primitive| {
            let vertices = count(primitive.attributes.get("POSITION")).unwrap_or(0.0);
            let corners = count(primitive.indices.as_ref()).unwrap_or(vertices);
            let own = primitive::triangle_count(primitive, corners as usize) as f64;
            (triangles + own, bytes + own * 12.0 + vertices.min(own * 3.0) * size_of::<TexturedVertex>() as f64)
        })
    };
    let mut sizes: Vec<_> = gltf.meshes.iter().map(measure).collect();
    let mut triangles = 0.0;
    let mut bytes = 0.0;
    for (index, node, mesh) in tree.drawn(gltf) {
        let parts =
            item(&gltf.meshes, "meshes", mesh).map_err(within(format_args!("nodes[{index}]")))?.primitives.len();
        let copies = node
            .extensions
            .instancing
            .as_ref()
            .and_then(|copies| count(copies.attributes.values().next()))
            .unwrap_or(1.0);
        triangles += sizes[mesh].0 * copies;
        let is_shared = node.skin.is_none() && node.weights.is_none();
        bytes += if is_shared { std::mem::take(&mut sizes[mesh].1) } else { measure(&gltf.meshes[mesh]).1 };
        bytes += copies * ((parts + 1) * size_of::<Instance>()) as f64;
    }
    check_triangles(triangles as u64)?;
    let stored: f64 = gltf.buffers.iter().map(|buffer| buffer.byte_length as f64).sum();
    if bytes.max(stored) > MAX_BYTES as f64 { Err(too_large("its meshes are")) } else { Ok(()) }
}

/// Describes the parts of the file that flyrail does not show, for the user to read.
fn skipped(gltf: &Gltf, tree: &NodeTree) -> Vec<String> {
    let primitives = gltf.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let counts = [
        (
            "primitives of points or lines",
            primitives.filter(|primitive| primitive::triangle_count(primitive, 3) == 0).count(),
        ),
        ("animations", animations::unsupported_count(gltf)),
        ("meshes on hidden nodes", tree.hidden_mesh_count(gltf)),
        ("other scenes", gltf.scenes.len().saturating_sub(1)),
    ];
    let counted = counts.into_iter().filter(|&(_, count)| count > 0).map(|(what, count)| format!("{what}: {count}"));
    let extensions = gltf.extensions_used.iter().filter(|name| !SUPPORTED.contains(&name.as_str())).take(32);
    counted.chain(extensions.map(|name| format!("the extension {}", shortened(name, 64)))).collect()
}

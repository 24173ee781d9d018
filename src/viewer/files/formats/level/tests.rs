//! Tests of the level readers, on valid files and on damaged ones.

mod animations;
mod fbx;
mod ktx2;
mod obj_and_mtl;
mod spaces;
mod textures;

use base64::Engine;
use glam::DVec3;
use image::ImageFormat;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::*;
use crate::format::wrong_kind;
use crate::viewer::files::disk::progress::Progress;
use crate::viewer::files::formats::detect::FileStart;
use crate::viewer::files::formats::{self, Reader};
use crate::viewer::testing::{Gltf, SPL, image_file, near};
use crate::viewer::world::{Alpha, Instance, TexturedVertex, Wrap};

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn reader_of(bytes: &[u8]) -> Option<Reader> {
    formats::detect(&FileStart::new(bytes.to_vec())).map(|format| format.reader)
}

fn try_read(bytes: impl AsRef<[u8]>, files: Files<'_>) -> Result<(Level, Vec<Issue>), Blocked> {
    let resolver = |name: &str| {
        assert!(!name.contains("://"), "{name} was asked for");
        files
            .iter()
            .find(|file| file.0 == name)
            .map(|file| Stored::InMemory(file.1.to_vec()))
            .ok_or_else(|| io::ErrorKind::NotFound.into())
    };
    let Some(Reader::Level { read: reader, .. }) = reader_of(bytes.as_ref()) else {
        return Err(wrong_kind("this is not a level").into());
    };
    read(
        &bytes.as_ref().to_vec().into(),
        reader,
        SceneChoice::default(),
        &mut Reading::new(&resolver, &Progress::default()),
    )
}

#[track_caller]
fn level(gltf: &Gltf) -> Level {
    let (level, warnings) = try_read(gltf.glb(), &[]).unwrap_or_else(|blocked| panic!("{blocked}"));
    assert_eq!(warnings, []);
    level
}

/// The corners of every triangle that is drawn.
fn triangles(level: &Level) -> Vec<[DVec3; 3]> {
    let of_instance = |instance: &Instance| {
        let mesh = &level.meshes[instance.mesh];
        let place = |index: u32| instance.level_from_mesh.transform_point3(mesh.vertices[index as usize].position());
        mesh.triangles.all().iter().map(|triangle| triangle.map(place)).collect::<Vec<_>>()
    };
    level.instances.iter().flat_map(of_instance).collect()
}

/// The first mesh's vertex at `position`.
fn vertex_at(level: &Level, position: [f32; 3]) -> TexturedVertex {
    let index = level.meshes[0].vertices.iter().position(|vertex| vertex.position == position).unwrap();
    level.meshes[0].textured(index as u32)
}

/// The signed area of each triangle, seen from +Z.
fn areas(level: &Level) -> Vec<f64> {
    triangles(level).iter().map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect()
}

#[track_caller]
fn spans(level: &Level, min: [f64; 3], max: [f64; 3]) {
    let bounds = level.bounds.unwrap();
    assert!(bounds.min.abs_diff_eq(min.into(), 1e-3), "{bounds:?}");
    assert!(bounds.max.abs_diff_eq(max.into(), 1e-3), "{bounds:?}");
}

#[test]
fn a_buffer_may_be_a_chunk_a_data_uri_or_a_file_with_any_name() {
    let mut gltf = Gltf::square();
    let expected = level(&gltf);
    assert_eq!(areas(&expected), [2.0, 2.0]);
    let data =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&gltf.binary));
    for (uri, file) in [(&*data, ""), ("a%20b/%C3%A9.bin", "a b/é.bin"), ("50%25.bin", "50%25.bin")] {
        gltf.json["buffers"][0]["uri"] = json!(uri);
        let text = format!("\u{FEFF}{:#}", gltf.json).replace('\n', "\r\n");
        assert_eq!(try_read(text, &[(file, &gltf.binary)]).unwrap().0, expected);
    }
}

#[test]
fn a_whole_number_may_be_written_with_a_point() {
    let mut gltf = Gltf::square();
    numbers(&mut gltf.json).into_iter().for_each(|number| *number = json!(number.as_f64()));
    assert_eq!(level(&gltf), level(&Gltf::square()));
    gltf.json["nodes"][0]["mesh"] = json!(0.5);
    is_refused(gltf.glb(), Code::InvalidValue, "nodes[0].mesh");
}

#[test]
fn nodes_nest_and_only_the_default_scene_is_drawn() {
    let mut gltf = Gltf::square();
    let eighth = std::f64::consts::FRAC_PI_8;
    gltf.json["nodes"] = json!([
        {"mesh": 0, "translation": [99, 0, 0]},
        {"children": [2, 3], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 5, 1]},
        {"mesh": 0, "rotation": [0, 0, eighth.sin(), eighth.cos()], "translation": [1, 0, 0]},
        {"name": "crane", "camera": 0},
        {"camera": 0},
    ]);
    (gltf.json["scenes"], gltf.json["scene"]) = (json!([{"nodes": [0]}, {"nodes": [4, 1]}]), json!(1));
    gltf.json["cameras"] = json!([{"name": "lens"}]);
    gltf.animate("turn", json!({"node": 1, "path": "rotation"}), "LINEAR", &[0.0], &[[0.0, 0.0, 0.0, 1.0]]);
    gltf.animate("fade", json!({"path": "pointer"}), "LINEAR", &[0.0], &[[0.0]]);
    gltf.json["extensionsUsed"] = json!(["KHR_texture_transform", "KHR_lights_punctual"]);
    let level = level(&gltf);
    spans(&level, [-0.8284, -2.8284, 5.0], [4.8284, 2.8284, 5.0]);
    assert_eq!(
        level.cameras.iter().map(|camera| (&*camera.name, camera.is_animated)).collect::<Vec<_>>(),
        [("crane", true), ("lens", false)]
    );
    assert_eq!(level.skipped, ["animations: 1", "other scenes: 1", "the extension KHR_lights_punctual"]);
}

#[test]
fn strips_and_fans_keep_their_winding_and_lines_are_skipped() {
    for (mode, indices, expected) in
        [(5, [0_u8, 1, 3, 2], &[2.0, 2.0][..]), (6, [0, 1, 2, 3], &[2.0, 2.0]), (1, [0, 1, 2, 3], &[])]
    {
        let mut gltf = Gltf::square();
        (gltf.primitive()["indices"], gltf.primitive()["mode"]) =
            (json!(gltf.accessor("SCALAR", 5121, &indices)), json!(mode));
        assert_eq!((&areas(&level(&gltf))[..], level(&gltf).skipped.len()), (expected, usize::from(mode == 1)));
    }
}

fn quantized_and_sparse() -> Gltf {
    let mut gltf = Gltf::square();
    // Each is padded to 8 bytes, and −32768 counts as −1.
    let positions =
        gltf.accessor("VEC3", 5122, &[[-32_768_i16, 0, 0, 7], [32_767, 0, 0, 7], [0; 4], [0, 16_384, 0, 7]]);
    gltf.json["bufferViews"][positions]["byteStride"] = json!(8);
    let colours = gltf.accessor("VEC4", 5121, &[[55_u8, 255, 0, 128]; 4]);
    let (indices, values) = (gltf.view(&[2]), gltf.view(bytemuck::cast_slice(&[0_i16, 0, 32_767])));
    gltf.json["accessors"][positions]["sparse"] = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    [positions, colours].iter().for_each(|&accessor| gltf.json["accessors"][accessor]["normalized"] = json!(true));
    gltf.primitive()["attributes"] = json!({"POSITION": positions, "COLOR_0": colours});
    gltf
}

#[test]
fn accessors_may_be_quantized_strided_and_sparse() {
    let level = level(&quantized_and_sparse());
    spans(&level, [-1.0, 0.0, 0.0], [1.0, 0.5, 1.0]);
    assert_eq!(level.meshes[0].textured(0).colour, [128, 255, 0, 128], "a linear 55 is an sRGB 128");
}

fn instanced() -> Gltf {
    let mut gltf = Gltf::square();
    let translations = gltf.accessor("VEC3", 5126, &[[0_f32; 3], [10.0, 0.0, 0.0], [0.0, 0.0, -4.0]]);
    let scales = gltf.accessor("VEC3", 5126, &[[1_f32; 3], [3.0; 3], [1.0; 3]]);
    let copies = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": translations, "SCALE": scales}}});
    gltf.json["nodes"][0] = json!({"mesh": 0, "translation": [0, 1, 0], "extensions": copies});
    gltf
}

#[test]
fn every_instance_counts_and_shares_its_mesh() {
    let level = level(&instanced());
    assert_eq!((level.triangle_count(), level.meshes.len()), (6, 1));
    spans(&level, [-1.0, -2.0, -4.0], [13.0, 4.0, 0.0]);
}

fn skinned() -> Gltf {
    let mut gltf = Gltf::square();
    let lift = gltf.accessor("VEC3", 5126, &[[0_f32, 0.0, 4.0]; 4]);
    gltf.primitive()["targets"] = json!([{"POSITION": lift}]);
    gltf.json["meshes"][0]["weights"] = json!([0.25]);
    gltf.primitive()["attributes"]["JOINTS_0"] = json!(gltf.accessor("VEC4", 5121, &[[0_u8, 1, 0, 0]; 4]));
    gltf.primitive()["attributes"]["WEIGHTS_0"] = json!(gltf.accessor("VEC4", 5126, &[[0.5_f32, 0.5, 0.0, 0.0]; 4]));
    let binds = [glam::Mat4::from_translation(-glam::Vec3::X), glam::Mat4::IDENTITY].map(|bind| bind.to_cols_array());
    gltf.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": gltf.accessor("MAT4", 5126, &binds)}]);
    gltf.json["nodes"] = json!([{"mesh": 0, "skin": 0, "translation": [99, 0, 0]}, {"translation": [1, 0, 0]}, {"translation": [0, 6, 0]}]);
    gltf
}

#[test]
fn skins_and_morphs_stand_in_their_rest_pose() {
    spans(&level(&skinned()), [-1.0, 2.0, 1.0], [1.0, 4.0, 1.0]);
}

fn with_meshopt() -> Gltf {
    let mut gltf = Gltf::square();
    let corners = [[-1_f32, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
    // The exponential filter's form of a number: a signed exponent over a signed mantissa of 24 bits.
    let filtered = corners.map(|corner| corner.map(|part| (-2_i32 << 24) | ((part * 4.0) as i32 & 0xFF_FFFF)));
    let packed = [
        (
            meshopt::encode_vertex_buffer(&filtered).unwrap(),
            json!({"mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "byteStride": 12, "count": 4}),
        ),
        (
            meshopt::encode_index_buffer(&[0, 1, 2, 0, 2, 3], 4).unwrap(),
            json!({"mode": "TRIANGLES", "byteStride": 2, "count": 6}),
        ),
    ];
    let fallback = gltf.push("buffers", json!({"byteLength": 64}));
    for (view, (bytes, mut how)) in packed.into_iter().enumerate() {
        (how["buffer"], how["byteOffset"], how["byteLength"]) =
            (json!(0), json!(gltf.binary.len()), json!(bytes.len()));
        gltf.view(&bytes);
        gltf.json["bufferViews"][view] =
            json!({"buffer": fallback, "byteLength": 48, "extensions": {"EXT_meshopt_compression": how}});
    }
    gltf
}

fn with_draco() -> Gltf {
    use draco_core::{
        DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute,
    };
    let mut gltf = Gltf::square();
    let (mut mesh, mut position) = (Mesh::new(), PointAttribute::new());
    position.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    position.buffer_mut().write(0, &gltf.binary[..48]);
    mesh.add_attribute(position);
    [[0, 1, 2], [0, 2, 3]].into_iter().for_each(|face| mesh.add_face(face.map(draco_core::PointIndex)));
    let (mut encoder, mut packed) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut packed).unwrap();
    let view = gltf.view(packed.data());
    gltf.primitive()["extensions"] =
        json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}});
    [0, 1].iter().for_each(|&accessor| gltf.json["accessors"][accessor]["bufferView"] = Value::Null);
    gltf
}

#[test]
fn meshopt_and_draco_unpack_to_the_plain_mesh() {
    for gltf in [with_meshopt(), with_draco()] {
        assert_eq!(areas(&level(&gltf)), [2.0, 2.0]);
        spans(&level(&gltf), [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
    }
}

fn textured(file: &[u8]) -> Gltf {
    let mut gltf = Gltf::square();
    gltf.json["materials"][0] = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": gltf.texture(file)}}});
    gltf
}

#[track_caller]
fn is_refused(bytes: impl AsRef<[u8]>, code: Code, words: &str) {
    let issue = try_read(bytes, &[]).expect_err(words).issues.remove(0);
    assert!(issue.code == code, "{issue}");
    assert!(issue.to_string().contains(words), "{issue}");
}

#[test]
fn a_broken_or_oversized_gltf_is_refused_with_its_place_and_cause() {
    use Code::{InvalidValue, LimitExceeded, Unreadable, UnsupportedExtension, WrongKind};
    for (place, value, code, words) in [
        (
            "/accessors/0/count",
            json!(3),
            InvalidValue,
            "meshes[0].primitives[0]: an index is 3, and it has only 3 vertices",
        ),
        (
            "/accessors/0/count",
            json!(5),
            InvalidValue,
            "accessors[0]: its 5 elements run past the 48 bytes of bufferViews[0]",
        ),
        ("/accessors/0/count", json!(-1), InvalidValue, "accessors[0].count"),
        ("/accessors/0/type", json!("VEC2"), InvalidValue, "of 3 are needed"),
        ("/accessors/1/count", json!(600_000_003), LimitExceeded, "200 million"),
        (
            "/accessors/1",
            json!({"type": "SCALAR", "componentType": 5125, "count": 9_000_000}),
            InvalidValue,
            "no bufferView",
        ),
        ("/bufferViews/0/byteLength", json!(u64::MAX), InvalidValue, "bufferViews[0]: its"),
        ("/buffers/0/byteLength", json!(999), InvalidValue, "buffers[0] is cut short"),
        ("/buffers/0/byteLength", json!(5_u64 << 30), LimitExceeded, "4 GiB"),
        ("/buffers/0", json!({"uri": "gone.bin"}), Unreadable, "\"gone.bin\""),
        ("/buffers/0", json!({"uri": "http://example.invalid/a.bin"}), Unreadable, "only local files"),
        ("/nodes/0/mesh", json!(7), InvalidValue, "nodes[0]: it refers to meshes[7]"),
        ("/nodes/0", json!({"children": [0]}), InvalidValue, "cycle"),
        ("/nodes", json!([{"children": [1]}, {"children": [2]}, {"children": [1]}]), InvalidValue, "cycle"),
        ("/nodes/0", json!({"mesh": 0, "scale": [1e300, 1, 1]}), InvalidValue, "±1e15"),
        ("/meshes/0/primitives/0/material", json!(1), InvalidValue, "materials[1]"),
        ("/asset/version", json!("1.0"), WrongKind, "glTF 2.0"),
        (
            "/extensionsRequired",
            json!(["KHR_mesh_quantization", "EXT_texture_avif"]),
            UnsupportedExtension,
            "requires EXT_texture_avif,",
        ),
    ] {
        let mut gltf = Gltf::square();
        gltf.json["extensionsRequired"] = json!([]);
        *gltf.json.pointer_mut(place).unwrap() = value;
        is_refused(gltf.glb(), code, words);
    }
    let whole = Gltf::square().glb();
    (8..whole.len()).for_each(|length| is_refused(&whole[..length], Code::Syntax, "cut short"));
    is_refused(textured(&image_file(ImageFormat::Png, &[[[0; 4]; 16_385]])).glb(), LimitExceeded, "16384 pixels");
    let mut many = instanced();
    many.json["accessors"][4]["count"] = json!(100_000_001);
    is_refused(many.glb(), LimitExceeded, "200 million");
}

#[test]
fn a_glb_that_is_too_large_to_read_at_once_gives_the_same_meshes() {
    let mut gltf = Gltf::square();
    let small = level(&gltf);
    gltf.accessor("SCALAR", 5125, &vec![7_u32; 5 << 20]);
    let corners = Vec::from_iter(
        small.meshes[0].triangles.all().as_flattened().iter().map(|&at| small.meshes[0].vertices[at as usize].position),
    );
    *gltf.primitive() = json!({"attributes": {"POSITION": gltf.accessor("VEC3", 5126, &corners)}});
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("large.glb");
    std::fs::write(&file, gltf.glb()).unwrap();
    let (large, ..) = read_file(&file, gltf::read, SceneChoice::default(), &Progress::default()).unwrap();
    assert_eq!(triangles(&large), triangles(&small));
}

#[test]
fn a_deep_tree_needs_no_deep_stack_and_a_cancelled_load_stops() {
    let mut gltf = Gltf::square();
    gltf.json["nodes"] = (1..50_000).map(|child| json!({"children": [child]})).chain([json!({"mesh": 0})]).collect();
    assert_eq!(level(&gltf).triangle_count(), 2);
    let progress = Progress::default();
    progress.cancel();
    for (bytes, reader) in [(&gltf.glb()[..], gltf::read as LevelReader), (OBJ.as_bytes(), obj::read)] {
        assert!(
            read(
                &bytes.to_vec().into(),
                reader,
                SceneChoice::default(),
                &mut Reading::new(&|_| Ok(Stored::InMemory(Vec::new())), &progress)
            )
            .unwrap_err()
            .to_string()
            .contains("cancelled")
        );
    }
}

const OBJ: &str = "# a notched slab\nmtllib art/my walls.mtl\nv 0 0 0\nv 4 0 0\nv 4 4 0\nv 2 1 0\nv 0 4 0 1 0.5 0\nvt 0.25 1\nvn 0 0 2\n\
    usemtl brick wall\nf 1/1/1 2/1/1 3/1/1 \\\n 4/1/1 5/1/1\nusemtl glass\nf -5//1 -4//-1 -3//1\n";
const MTL: &str = "newmtl brick wall\nKd 0 0 0\nmap_Kd -s 2 3 1 -clamp on -bm 1 red brick.tga\nnewmtl glass\nKd 0.2140 1 0\nKe 1\nd 0.5";

#[test]
fn a_hidden_node_hides_its_children() {
    let mut gltf = Gltf::square();
    let visible = |is_visible: bool| json!({"KHR_node_visibility": {"visible": is_visible}});
    gltf.json["nodes"] = json!([
        {"mesh": 0, "children": [1], "extensions": visible(true)},
        {"children": [2], "extensions": visible(false)},
        {"mesh": 0, "translation": [5, 0, 0], "extensions": visible(true)},
    ]);
    gltf.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
    assert_eq!(level(&gltf).triangle_count(), 2);
    spans(&level(&gltf), [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
}

#[test]
fn a_path_or_a_split_is_never_taken_for_a_level() {
    for text in [SPL, "v 2\n1\n0 0 0 0 0 0", r#"{"asset": "a", "Points": []}"#, r#"{"meta": {"asset": 1}}"#] {
        assert!(!reader_of(text.as_bytes()).is_some_and(Reader::is_level), "{text}");
    }
}

/// Each number of `json`, in order.
fn numbers(json: &mut Value) -> Vec<&mut Value> {
    match json {
        Value::Number(_) => vec![json],
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(members) => members.values_mut().flat_map(numbers).collect(),
        _ => Vec::new(),
    }
}

fn is_refused_or_sound(bytes: &[u8], files: Files<'_>) -> bool {
    try_read(bytes, files)
        .map_or(true, |(level, _)| triangles(&level).as_flattened().iter().all(|corner| corner.is_finite()))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(5), failure_persistence: None, cases: 3000, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_gltf_is_refused_or_sound(
        kind in 0..6_usize,
        numbers_changed in prop::collection::vec((any::<Index>(), select(vec![0, 1, 2, 3, 5, 255, 5120, 1 << 31, u64::MAX])), 0..3),
        bytes_changed in prop::collection::vec((any::<Index>(), any::<u8>()), 0..4),
        anywhere in prop::option::weighted(0.2, (any::<Index>(), any::<u8>())),
    ) {
        let with_png = || textured(&image_file(ImageFormat::Png, &[[[1; 4]; 2]; 2]));
        let mut gltf = [quantized_and_sparse, instanced, skinned, with_meshopt, with_draco, with_png][kind]();
        for (at, number) in numbers_changed {
            **at.get_mut(&mut numbers(&mut gltf.json)) = json!(number);
        }
        bytes_changed.into_iter().for_each(|(at, byte)| *at.get_mut(&mut gltf.binary) = byte);
        let mut glb = gltf.glb();
        anywhere.into_iter().for_each(|(at, byte)| *at.get_mut(&mut glb) = byte);
        prop_assert!(is_refused_or_sound(&glb, &[]));
    }

    #[test]
    fn a_damaged_obj_is_refused_or_sound(
        edits in prop::collection::vec((0..2_usize, any::<Index>(), select(b"\n /-.#\\019efv\xE9".to_vec())), 1..5),
        cuts in any::<[Index; 2]>(),
        cut in 0..6_usize,
    ) {
        let mut texts = [OBJ, MTL].map(|text| text.as_bytes().to_vec());
        edits.into_iter().for_each(|(file, at, byte)| *at.get_mut(&mut texts[file]) = byte);
        texts.get_mut(cut).into_iter().for_each(|text| text.truncate(cuts[cut].index(text.len())));
        prop_assert!(is_refused_or_sound(&texts[0], &[("art/my walls.mtl", &texts[1])]));
    }
}

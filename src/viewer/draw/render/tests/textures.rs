//! Tests of which mipmaps of a level's textures are loaded, and when.

use image::ImageFormat;
use serde_json::json;

use super::super::textures::Textures;
use super::*;
use crate::viewer::files::load;
use crate::viewer::testing::{Gltf, ktx2, work_in};

const SIDE: u32 = 512;
/// The mipmaps of one image take this much from level 0 on, and a quarter as much from each later level.
const WHOLE_BYTES: u64 = 4 * 512 * 512 * 4 / 3;
/// The camera comes from 100 m to 1 m in front of a square that is 2 m wide, at 1 m a second.
const APPROACH: &str = r#"{"useCubicSpline": false, "orientToTangent": false, "points": [
    {"timeSeconds": 0, "location": [0, 10000, 0], "rotation": [0, -90, 0]},
    {"timeSeconds": 99, "location": [0, 100, 0], "rotation": [0, -90, 0]}]}"#;

fn checks() -> Vec<u8> {
    let texel = |x: u32, y: u32| image::Rgb(if (x / 3 + y / 5).is_multiple_of(2) { [250, 20, 20] } else { [20; 3] });
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_fn(SIDE, SIDE, texel).write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

fn textured_square(image: &[u8]) -> Gltf {
    let mut gltf = Gltf::square();
    let texture = gltf.texture(image);
    gltf.json["materials"][0] = json!({"extensions": {"KHR_materials_unlit": {}},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}});
    gltf
}

fn editor_with(image: &[u8]) -> (Editor, tempfile::TempDir) {
    editor_with_level(&textured_square(image))
}

/// The level's file has to stay, so its folder comes along.
fn editor_with_level(gltf: &Gltf) -> (Editor, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let work = work_in(folder.path(), &[&gltf.glb()[..], APPROACH.as_bytes()]);
    (Editor::new(load::document(work, &Default::default()).unwrap()), folder)
}

fn frame_from(editor: &mut Editor, metres: f64) -> Frame {
    editor.apply(Command::Seek(TimelineTime(100.0 - metres)));
    frame(editor, ViewKind::Fly, Quality::Full)
}

/// With a scarcity of 512, a base may take 512 KiB, so it starts at level 1. A frame may need 2 MiB more.
fn scarce_renderer(scarcity: u64) -> Renderer {
    let mut renderer = renderer();
    renderer.levels.textures = Textures::with_scarcity(scarcity);
    renderer
}

#[test]
fn a_view_loads_only_the_mipmaps_that_it_samples_and_looks_as_with_whole_ones() {
    let (mut editor, _folder) = editor_with(&checks());
    for culls_hidden in [true, false] {
        let mut scarce = Renderer { culls_hidden, ..scarce_renderer(512) };
        let mut ample = Renderer { culls_hidden, ..renderer() };
        // The square has 256 texels to the metre, and a pixel is 1/320 of the distance. From 8 m it covers 6.4 texels.
        // A fine texture that is no longer needed may stay only within 640 KiB, or less.
        for (metres, bytes) in [(8.0, WHOLE_BYTES / 4), (1.0, WHOLE_BYTES / 4 + WHOLE_BYTES), (8.0, WHOLE_BYTES / 4)] {
            let frame = frame_from(&mut editor, metres);
            assert!(scarce.picture(&frame).unwrap() == ample.picture(&frame).unwrap(), "from {metres} m");
            assert_eq!(scarce.levels.textures.bytes_held(), bytes, "from {metres} m");
        }
    }
}

#[test]
fn the_largest_instance_decides_what_is_loaded_even_behind_many_nearer_ones() {
    // Small squares fill three groups. A square has 256 texels to the metre, divided by its scale.
    for (scale, bytes) in [(1.0, WHOLE_BYTES / 4), (30.0, WHOLE_BYTES / 4 + WHOLE_BYTES)] {
        let mut gltf = textured_square(&checks());
        let small = (0..384).map(|index| json!({"mesh": 0, "translation": [index % 8, 0, -index / 8]}));
        let far = json!({"mesh": 0, "translation": [0, 0, -52], "scale": [scale, scale, scale]});
        gltf.json["nodes"] = small.chain([far]).collect();
        gltf.json["scenes"][0]["nodes"] = (0..385).collect();
        let (mut editor, _folder) = editor_with_level(&gltf);
        // From 60 m, a pixel covers 256 ÷ 30 × 60 ÷ 320 = 1.6 texels of the large square.
        let mut renderer = Renderer { culls_hidden: false, ..scarce_renderer(512) };
        renderer.picture(&frame_from(&mut editor, 8.0)).unwrap();
        assert_eq!(renderer.levels.textures.bytes_held(), bytes, "at a scale of {scale}");
    }
}

#[test]
fn only_the_part_of_a_wall_that_shows_counts_where_hidden_triangles_are_culled() {
    // The wall runs past the camera, 2 m to its left, and has 360 texels to the metre. It comes into view 2 m ahead,
    // where a pixel covers 2.25 texels. Its box alone would allow for a nearer point, in the corner of the view.
    let mut gltf = textured_square(&checks());
    let (side, turn) = (256.0 / 360.0, std::f64::consts::FRAC_1_SQRT_2);
    gltf.json["nodes"][0] =
        json!({"mesh": 0, "translation": [-2, 0, -1], "scale": [side, side, side], "rotation": [0, turn, 0, turn]});
    let (mut editor, _folder) = editor_with_level(&gltf);
    let frame = frame_from(&mut editor, 1.0);
    let [(culled, culled_bytes), (whole, whole_bytes)] = [true, false].map(|culls_hidden| {
        let mut renderer = Renderer { culls_hidden, ..scarce_renderer(512) };
        (renderer.picture(&frame).unwrap(), renderer.levels.textures.bytes_held())
    });
    assert_eq!((culled_bytes, whole_bytes), (WHOLE_BYTES / 4, WHOLE_BYTES / 4 + WHOLE_BYTES));
    let differs = |(own, other): &(&u8, &u8)| own.abs_diff(**other) > 24;
    assert!(culled.rgba.iter().zip(&whole.rgba).filter(differs).count() < 100);
}

#[test]
fn textures_get_coarser_where_memory_is_short() {
    let ((mut editor, _folder), mut renderer) = (editor_with(&checks()), scarce_renderer(2048));
    let picture = renderer.picture(&frame_from(&mut editor, 1.0)).unwrap();
    assert_eq!(renderer.levels.textures.bytes_held(), WHOLE_BYTES / 16 + WHOLE_BYTES / 4);
    assert!(pixels(&picture).any(|(_, colour)| is_red(colour)));
}

#[test]
fn a_texture_that_is_out_of_sight_is_not_decoded() {
    let ((mut editor, _folder), mut renderer) = (editor_with(&checks()), renderer());
    let mut frame = frame_from(&mut editor, 8.0);
    frame.views[0].pose.forward *= -1.0;
    renderer.picture(&frame).unwrap();
    assert_eq!(renderer.levels.textures.bytes_held(), 0);
}

#[test]
fn the_window_draws_a_level_grey_and_again_when_its_textures_have_loaded() {
    let ((mut editor, _folder), mut renderer) = (editor_with(&checks()), scarce_renderer(512));
    let frame = frame_from(&mut editor, 1.0);
    let draw = |renderer: &mut Renderer| {
        let texture = renderer.draw(&frame, PixelRect::whole(SIZE)).texture().clone();
        renderer.read_back(&texture)
    };
    assert_eq!(pixel(&draw(&mut renderer), SIZE.size() / 2.0), [196, 196, 196, 255]);
    while !renderer.receive_textures() {
        assert!(renderer.is_loading_textures());
        std::thread::yield_now();
    }
    assert!(draw(&mut renderer) == scarce_renderer(512).picture(&frame).unwrap());
}

#[test]
fn an_image_whose_damage_lies_past_its_header_is_drawn_grey_with_a_warning() {
    let whole = checks();
    let (mut editor, _folder) = editor_with(&whole[..whole.len() / 2]);
    let picture = renderer().picture(&frame_from(&mut editor, 1.0)).unwrap();
    assert_eq!(pixel(&picture, SIZE.size() / 2.0), [196, 196, 196, 255]);
    let warnings = Vec::from_iter(crate::viewer::files::formats::level::late_warnings(&editor.document().levels()[0]));
    assert!(warnings[0].message.contains("\"images[0]\" cannot be used: it is damaged"), "{}", warnings[0]);
}

#[test]
fn a_ktx2_stays_compressed_where_the_adapter_reads_blocks() {
    let ((mut editor, _folder), mut renderer) = (editor_with(&ktx2(4, [250, 120, 10, 255])), renderer());
    renderer.gpu.reads_blocks = renderer.gpu.device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC);
    let picture = renderer.picture(&frame_from(&mut editor, 1.0)).unwrap();
    for (part, wanted) in pixel(&picture, SIZE.size() / 2.0).into_iter().zip([250.0, 120.0, 10.0]) {
        near(part.into(), wanted, 2.0);
    }
    assert_eq!(renderer.levels.textures.bytes_held(), if renderer.gpu.reads_blocks { 21 } else { 85 });
}

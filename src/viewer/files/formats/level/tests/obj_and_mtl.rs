//! Tests of OBJ levels and of their materials.

use super::*;

#[test]
fn an_obj_has_concave_polygons_negative_indices_and_materials() {
    let brick = image_file(ImageFormat::Tga, &[[[9, 8, 7, 255]]]);
    let files: Files<'_> = &[("art/my walls.mtl", MTL.as_bytes()), ("art/red brick.tga", &brick)];
    let (level, warnings) = try_read(OBJ, files).unwrap();
    let areas = areas(&level);
    assert!(warnings.is_empty());
    assert!(areas.iter().all(|&area| area > 0.0));
    assert_eq!((areas[..3].iter().sum::<f64>(), areas[3]), (10.0, 8.0));

    let (brick, glass) = (&level.materials[0], &level.materials[1]);
    assert_eq!(
        (brick.colour, brick.textures[0].unwrap().wrap, &level.images[0].decode().unwrap().rgba[..]),
        ([1.0; 4], [Wrap::Clamp; 2], &[9, 8, 7, 255][..])
    );
    let TexturedVertex { vertex: corner, colour, uvs } = vertex_at(&level, [0.0, 4.0, 0.0]);
    assert_eq!((uvs[0], corner.normal, colour), ([0.5, -2.0], [0, 0, 127, 0], [255, 128, 0, 255]));
    near(glass.colour[0].into(), 0.5, 1e-3);
    assert_eq!((glass.colour[3], glass.alpha, glass.emissive), (0.5, Alpha::Blend, [1.0; 3]));

    let windows: Vec<_> = format!("\u{FEFF}{}", OBJ.replace('\n', "\r\n").replace("0.5", "0,5"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(try_read(windows, files).unwrap().0, level);
    let (plain, warnings) = try_read(OBJ, &[]).unwrap();
    assert_eq!((plain.triangle_count(), warnings.len(), warnings[0].code), (4, 1, Code::MissingResource));
}

#[test]
fn a_broken_obj_is_refused_at_its_line() {
    for (last_line, code, words) in [
        ("f 1 2 4", Code::InvalidValue, "4:7: error[InvalidValue]: the face names vertex \"4\", and the file has 3"),
        ("f 1 2 -4", Code::InvalidValue, "4:7"),
        ("f 0 1 2", Code::InvalidValue, "4:3"),
        ("v 1 2 -1.#IND00", Code::Syntax, "4:7"),
        ("f 1 2", Code::Syntax, "cut short"),
        ("v 1 2", Code::Syntax, "cut short"),
        ("v 1 nan 2", Code::Syntax, "4:5"),
    ] {
        is_refused(format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{last_line}"), code, words);
    }
}

#[test]
fn a_bad_normal_texture_coordinate_or_colour_is_one_warning() {
    for (rest, place) in [
        ("\nf 1//0 2//0 3//0 4//0", "5:6"),
        ("\nf 1/1 2/2 3/3 4/4", "5:5"),
        ("\nvn -1.#IND00 -1.#IND00 -1.#IND00\nvt inf 0\nf 1/1/1 2/1/1 3/1/1 4/1/1", "5:4"),
        ("\nvn 0 1\nf 1//1 2//1 3//1 4//1", "5:1"),
        (" 1 inf 0\nf 1 2 3 4", "4:11"),
    ] {
        let (level, warnings) = try_read(format!("v 0 0 0\nv 2 0 0\nv 2 2 0#top\nv 0 2 0{rest}"), &[]).unwrap();
        assert_eq!((areas(&level), warnings.len()), (vec![2.0; 2], 1), "{rest}");
        assert!(warnings[0].to_string().starts_with(&format!("{place}: warning[BadVertexData]")), "{}", warnings[0]);
    }
}

#[test]
fn what_is_dark_or_clear_in_an_opacity_map_is_cut_out() {
    let obj = "mtllib a.mtl\nusemtl fence\nv 0 0 0\nv 2 0 0\nv 2 2 0\nf 1 2 3";
    let png = |texels: [[u8; 4]; 2]| image_file(ImageFormat::Png, &[texels]);
    let (grey, clear) = (png([[0, 0, 0, 255], [255; 4]]), png([[255, 255, 255, 0], [0, 0, 0, 255]]));
    let blue = image_file(ImageFormat::Png, &[[[0, 0, 255, 255]]]);
    for (mask, more, [red, green]) in
        [(&grey, "", [255; 2]), (&clear, "", [255; 2]), (&grey, "map_Kd blue.png", [0; 2])]
    {
        let mtl = format!("newmtl fence\nKd 1 0 0\nmap_d mask.png\n{more}");
        let (level, warnings) =
            try_read(obj, &[("a.mtl", mtl.as_bytes()), ("mask.png", mask), ("blue.png", &blue)]).unwrap();
        let material = &level.materials[0];
        assert_eq!((material.alpha, material.colour, warnings), (Alpha::Mask(0.5), [1.0, 0.0, 0.0, 1.0], vec![]));
        assert_eq!(
            level.images[material.textures[0].unwrap().image].decode().unwrap().rgba,
            [red, green, 255, 0, red, green, 255, 255]
        );
    }
}

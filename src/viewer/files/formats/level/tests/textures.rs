//! Tests of reading the image files of textures.

use super::*;

#[test]
fn png_jpeg_and_webp_are_decoded_and_halved_to_one_texel() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let images = level(&textured(&image_file(format, &[[[200, 100, 50, 255]; 5]; 2]))).images;
        let mips = images[0].mips(0, &[], None).unwrap();
        assert_eq!(mips.iter().map(|mip| (mip.width, mip.height)).collect::<Vec<_>>(), [(5, 2), (2, 1), (1, 1)]);
        mips[2].rgba.iter().zip([200.0, 100.0, 50.0, 255.0]).for_each(|(&part, wanted)| near(part.into(), wanted, 3.0));
    }
}

#[test]
fn a_jpeg_is_opaque_and_has_its_colour_however_it_is_stored() {
    for (name, colour) in [
        ("progressive", [200.0, 100.0, 50.0]),
        ("stored-as-rgb", [200.0, 100.0, 50.0]),
        ("stored-as-cmyk", [200.0, 100.0, 50.0]),
        ("stored-as-grey", [90.0; 3]),
    ] {
        let file = std::fs::read(format!("{}/tests/data/{name}.jpg", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let whole = level(&textured(&file)).images[0].decode().unwrap();
        assert_eq!(whole.rgba.len(), 4 * 21 * 9);
        for &[ref own @ .., opacity] in whole.rgba.as_chunks::<4>().0 {
            let is_near = own.iter().zip(colour).all(|(&part, wanted)| (f64::from(part) - wanted).abs() <= 3.0);
            assert!(is_near && opacity == 255, "{name} has {own:?} and {opacity}");
        }
    }
}

#[test]
fn a_jpeg_that_is_cut_short_is_an_error_and_one_with_stray_bytes_is_whole() {
    let rows: Vec<[[u8; 4]; 128]> =
        (0..128_usize).map(|y| std::array::from_fn(|x| [(x * y) as u8, (x * 7) as u8, (y * 13) as u8, 255])).collect();
    let whole = image_file(ImageFormat::Jpeg, &rows);
    let decoded = |file: &[u8]| level(&textured(file)).images[0].decode();
    for share in [3, 5, 9] {
        assert_eq!(decoded(&whole[..whole.len() * share / 10]).unwrap_err(), "it is cut short");
    }
    // The first segment, which is JFIF's, ends after 20 bytes. The last two bytes only mark the end.
    let padded = [&whole[..20], &[1; 8], &whole[20..]].concat();
    for file in [padded, [&whole[..], b"a comment"].concat(), whole[..whole.len() - 2].to_vec()] {
        assert!(decoded(&file).unwrap() == decoded(&whole).unwrap());
    }
}

#[test]
fn a_texture_that_is_missing_damaged_or_on_the_network_warns_and_draws_plain() {
    let addresses =
        ["https://example.invalid/a.png", "\\\\example.invalid\\a.png"].map(|uri| (Some(uri), "only local files"));
    for (uri, cause) in [(None, "damaged"), (Some("gone.png"), "not found")].into_iter().chain(addresses) {
        let mut gltf = textured(b"not an image");
        gltf.json["images"][0]["uri"] = json!(uri);
        let (level, warnings) = try_read(gltf.glb(), &[]).unwrap();
        assert_eq!(
            (level.materials[0].textures, warnings.len(), warnings[0].code),
            ([None; 2], 1, Code::MissingResource)
        );
        assert!(warnings[0].message.contains(cause), "{}", warnings[0]);
    }
}

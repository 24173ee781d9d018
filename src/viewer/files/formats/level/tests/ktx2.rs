//! Tests of KTX2 textures.

use super::*;

const ORANGE: [u8; 4] = [250, 120, 10, 255];

/// A KTX2 file with one UASTC block, which covers 4x4 texels in one colour.
fn ktx2(width: u32) -> Vec<u8> {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    // The header, the places of the descriptor and of the unused sections, and the place of the only picture.
    let header = words(&[0, 1, width, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, 160, 0, 16, 0, 16, 0]);
    // Colour model 166 is UASTC. Its blocks are 4x4 and take 16 bytes.
    let descriptor =
        words(&[44, 0, 2 | 40 << 16, 166 | 1 << 8 | 2 << 16, 3 | 3 << 8, 16, 0, 127 << 16, 0, 0, u32::MAX]);
    // The first five bits choose the mode for a block of one colour.
    let block = 0x17 | u128::from(u32::from_le_bytes(ORANGE)) << 5;
    [&b"\xABKTX 20\xBB\r\n\x1A\n"[..], &header, &descriptor, &[0; 12], &block.to_le_bytes()].concat()
}

fn textured(image: &[u8]) -> Gltf {
    let mut gltf = Gltf::square();
    let texture = gltf.texture(image);
    let material = gltf.push("materials", json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}));
    gltf.primitive()["material"] = json!(material);
    gltf
}

#[test]
fn a_ktx2_is_read_as_a_plain_source_or_through_its_extension() {
    let mut gltf = textured(&ktx2(4));
    assert_eq!(level(&gltf).images[0][0].rgba, ORANGE.repeat(16));
    gltf.json["textures"][0] = json!({"extensions": {"KHR_texture_basisu": {"source": 0}}});
    gltf.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    assert_eq!(level(&gltf).images[0][0].rgba, ORANGE.repeat(16));
}

#[test]
fn a_damaged_ktx2_warns_and_never_panics() {
    let whole = ktx2(4);
    for length in 1..whole.len() {
        let (_, warnings) = try_read(textured(&whole[..length]).glb(), &[]).unwrap();
        assert_eq!(warnings[0].code, Code::MissingResource, "{length}");
    }
    for (place, byte) in (0..whole.len()).flat_map(|place| [(place, 0), (place, 2), (place, 0x7F), (place, 0xFF)]) {
        let mut damaged = whole.clone();
        damaged[place] = byte;
        if let Err(blocked) = try_read(textured(&damaged).glb(), &[]) {
            assert_eq!(blocked.issues[0].code, Code::LimitExceeded);
        }
    }
}

//! Recognises other programs' native files and the sounds that flyrail cannot read, so that the error can name them and
//! say how to export them.

use std::path::Path;

use crate::diagnostic::{Code, Issue};

struct Foreign {
    extensions: &'static [&'static str],
    /// How such a file may start.
    signatures: &'static [&'static [u8]],
    what: &'static str,
    export: &'static str,
}

const FOREIGN: [Foreign; 10] = [
    Foreign {
        extensions: &[],
        signatures: &[b"version https://git-lfs"],
        what: "a Git LFS pointer",
        export: "run `git lfs pull` to fetch the file that it stands for",
    },
    Foreign {
        extensions: &["blend", "blend1"],
        signatures: &[b"BLENDER"],
        what: "Blender's own file",
        export: "in Blender, choose File > Export > glTF 2.0, and tick Include > Cameras",
    },
    Foreign {
        extensions: &["tscn", "scn", "escn"],
        signatures: &[b"[gd_scene"],
        what: "a Godot scene",
        export: "in Godot, choose Scene > Export As > glTF 2.0 Scene",
    },
    Foreign {
        extensions: &["umap", "uasset"],
        signatures: &[b"\xC1\x83\x2A\x9E"],
        what: "Unreal's own file",
        export: "in Unreal, choose File > Export All, and export the level as FBX or glTF",
    },
    Foreign {
        extensions: &["unity"],
        signatures: &[],
        what: "a Unity scene",
        export: "in Unity, export it as FBX with the FBX Exporter package, or as glTF with glTFast",
    },
    Foreign {
        extensions: &["ma", "mb"],
        signatures: &[b"//Maya ASCII"],
        what: "Maya's own file",
        export: "in Maya, choose File > Export All, and export it as FBX, which is read like a glTF",
    },
    Foreign {
        extensions: &["max"],
        signatures: &[],
        what: "3ds Max's own file",
        export: "export it from 3ds Max as FBX or glTF",
    },
    Foreign {
        extensions: &["fbx"],
        signatures: &[],
        what: "an FBX that is damaged at its start",
        export: "copy or export it again",
    },
    Foreign {
        extensions: &["usd", "usda", "usdc", "usdz"],
        signatures: &[b"#usda", b"PXR-USDC"],
        what: "a USD file",
        export: "export it as glTF or FBX instead, or convert it to that in Blender",
    },
    Foreign {
        extensions: &["abc"],
        signatures: &[b"Ogawa"],
        what: "an Alembic file",
        export: "export it as glTF or FBX instead, or convert it to that in Blender",
    },
];

/// The advice for a sound that cannot be read.
pub(crate) const CONVERT_SOUND: &str =
    "convert the sound to WAV, FLAC, Ogg Vorbis or MP3, as with `ffmpeg -i FILE sound.flac`";

/// A kind of file with sound in it: what it is called, its extensions, and the bytes that it may have at some offset.
type ForeignSound = (&'static str, &'static [&'static str], &'static [(usize, &'static [u8])]);

const SOUNDS: &[ForeignSound] = &[
    ("an Opus sound", &["opus"], &[(28, b"OpusHead")]),
    ("a Speex sound", &["spx"], &[(28, b"Speex   ")]),
    ("an M4A sound (AAC or ALAC)", &["m4a", "m4b"], &[(4, b"ftypM4A"), (4, b"ftypM4B")]),
    (
        "an MP4, M4A or QuickTime file",
        &["mp4", "mov"],
        &[(4, b"ftypiso"), (4, b"ftypmp4"), (4, b"ftypdash"), (4, b"ftypqt"), (4, b"ftyp3g")],
    ),
    ("an AAC sound", &["aac"], &[(0, b"\xFF\xF1"), (0, b"\xFF\xF9"), (0, b"\xFF\xF0"), (0, b"\xFF\xF8"), (0, b"ADIF")]),
    ("an MP2 sound", &["mp2"], &[(0, b"\xFF\xFD"), (0, b"\xFF\xFC"), (0, b"\xFF\xF5"), (0, b"\xFF\xF4")]),
    ("an AIFF sound", &["aif", "aiff", "aifc"], &[(8, b"AIFF"), (8, b"AIFC")]),
    ("a CAF sound", &["caf"], &[(0, b"caff\0")]),
    ("a Wave64 (W64) sound", &["w64"], &[(0, b"riff\x2E\x91")]),
    ("a big-endian WAV (RIFX)", &[], &[(0, b"RIFX")]),
    ("a WMA or WMV file", &["wma", "wmv", "xwma"], &[(0, b"\x30\x26\xB2\x75"), (8, b"XWMA")]),
    ("a Matroska or WebM file", &["mka", "mkv", "webm"], &[(0, b"\x1A\x45\xDF\xA3")]),
    ("an AVI video", &["avi"], &[(8, b"AVI LIST")]),
    ("an AC-3 sound", &["ac3", "eac3"], &[(0, b"\x0B\x77")]),
    ("a DTS sound", &["dts"], &[(0, b"\x7F\xFE\x80\x01")]),
    ("a WavPack sound", &["wv"], &[(0, b"wvpk")]),
    ("a Monkey's Audio (APE) sound", &["ape"], &[(0, b"MAC \x96\x0F")]),
    ("a Musepack sound", &["mpc"], &[(0, b"MPCK")]),
    ("a TTA sound", &["tta"], &[(0, b"TTA1")]),
    ("an AU sound", &["au"], &[(0, b".snd\0")]),
    ("an AMR sound", &["amr"], &[(0, b"#!AMR")]),
    ("a MIDI file", &["mid", "midi"], &[(0, b"MThd")]),
    ("a tracker's module", &["mod", "xm", "it", "s3m"], &[(0, b"Extended Module:"), (0, b"IMPM")]),
    ("an FMOD sound bank", &["fsb", "bank"], &[(0, b"FSB5"), (8, b"FEV FMT")]),
    ("a Wwise sound bank", &["bnk"], &[(0, b"BKHD")]),
];

/// Names a sound that cannot be read, by its signature or else by its extension.
fn sound_kind(bytes: &[u8], has_extension: impl Fn(&[&str]) -> bool) -> Option<&'static str> {
    // Any sound may start with an ID3 tag. Each byte of the tag's size holds seven bits.
    let tag_size = match *bytes {
        [b'I', b'D', b'3', _, _, _, a, b, c, d, ..] => {
            10 + [a, b, c, d].iter().fold(0, |sum, &bits| sum << 7 | usize::from(bits & 0x7F))
        }
        _ => 0,
    };
    let is_there = |&(offset, signature): &(usize, &[u8])| {
        bytes.get(tag_size + offset..).is_some_and(|rest| rest.starts_with(signature))
    };
    let signed = SOUNDS.iter().find(|(_, _, signatures)| signatures.iter().any(is_there));
    signed.or_else(|| SOUNDS.iter().find(|(_, extensions, _)| has_extension(extensions))).map(|&(what, ..)| what)
}

impl Foreign {
    fn has_signed(&self, bytes: &[u8]) -> bool {
        self.signatures.iter().any(|signature| bytes.starts_with(signature))
    }
}

/// Names the kind of file that starts with `bytes`, such as "a USD file", if it is another program's native file.
#[allow(dead_code, reason = "only the viewer writes over files")]
pub(crate) fn kind_of(bytes: &[u8]) -> Option<&'static str> {
    FOREIGN.iter().find(|foreign| foreign.has_signed(bytes)).map(|foreign| foreign.what)
}

/// Returns the error for an unreadable file, if its `name` or its first `bytes` show that it is another program's
/// native file, or such a sound.
pub(crate) fn refusal(name: &str, bytes: &[u8]) -> Option<Issue> {
    let extension = Path::new(name).extension().unwrap_or_default();
    let has_extension = |extensions: &[&str]| extensions.iter().any(|own| extension.eq_ignore_ascii_case(own));
    let native = FOREIGN.iter().find(|foreign| has_extension(foreign.extensions) || foreign.has_signed(bytes));
    let (what, export) = match native {
        Some(foreign) => (foreign.what, foreign.export),
        None => (sound_kind(bytes, has_extension)?, CONVERT_SOUND),
    };
    Some(Issue::new(Code::WrongKind, format!("this is {what}, which flyrail cannot read; {export}")))
}

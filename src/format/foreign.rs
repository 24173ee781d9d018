//! Recognises other programs' native files, which flyrail cannot read, so that the error can say how to export them.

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
/// native file.
pub(crate) fn refusal(name: &str, bytes: &[u8]) -> Option<Issue> {
    let extension = Path::new(name).extension().unwrap_or_default();
    let Foreign { what, export, .. } = FOREIGN.iter().find(|foreign| {
        foreign.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own)) || foreign.has_signed(bytes)
    })?;
    Some(Issue::new(Code::WrongKind, format!("this is {what}, which flyrail cannot read; {export}")))
}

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

const FOREIGN: [Foreign; 9] = [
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
        export: "in Unreal, export the level as glTF with the glTF Exporter plugin",
    },
    Foreign {
        extensions: &["unity"],
        signatures: &[],
        what: "a Unity scene",
        export: "in Unity, export it as glTF with the glTFast package",
    },
    Foreign {
        extensions: &["ma", "mb"],
        signatures: &[b"//Maya ASCII"],
        what: "Maya's own file",
        export: "export it from Maya as OBJ, or as glTF through a plug-in",
    },
    Foreign {
        extensions: &["max"],
        signatures: &[],
        what: "3ds Max's own file",
        export: "export it from 3ds Max as glTF or OBJ",
    },
    Foreign {
        extensions: &["fbx"],
        signatures: &[b"Kaydara FBX", b"; FBX"],
        what: "an FBX file",
        export: "export it as glTF instead, or convert it to that in Blender",
    },
    Foreign {
        extensions: &["usd", "usda", "usdc", "usdz"],
        signatures: &[b"#usda", b"PXR-USDC"],
        what: "a USD file",
        export: "export it as glTF instead, or convert it to that in Blender",
    },
    Foreign {
        extensions: &["abc"],
        signatures: &[b"Ogawa"],
        what: "an Alembic file",
        export: "export it as glTF instead, or convert it to that in Blender",
    },
];

/// Returns the error for an unreadable file, if its `name` or its first `bytes` show that it is another program's
/// native file.
pub(crate) fn refusal(name: &str, bytes: &[u8]) -> Option<Issue> {
    let extension = Path::new(name).extension().unwrap_or_default();
    let Foreign { what, export, .. } = FOREIGN.iter().find(|foreign| {
        foreign.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own))
            || foreign.signatures.iter().any(|signature| bytes.starts_with(signature))
    })?;
    Some(Issue::new(Code::WrongKind, format!("this is {what}, which flyrail cannot read; {export}")))
}

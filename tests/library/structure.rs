//! The order of the modules, as `docs/architecture.md` gives it.

use std::fs;
use std::path::{Path, PathBuf};

/// A module imports only from the rows above its own.
const ROWS: [&[&str]; 15] = [
    &["math", "fonts"],
    &["diagnostic"],
    &["camera"],
    &["rail", "spl", "split", "scene"],
    &["fit", "standin"],
    &["document"],
    &["review", "take"],
    &["format"],
    &["editor"],
    &["frame"],
    &["render"],
    &["ui"],
    &["platform"],
    &["jobs"],
    &["app", "cli"],
];

/// The only modules that may name each of these.
const CONFINED: [(&str, &[&str]); 6] = [
    ("wgpu::", &["render", "app"]),
    ("egui::", &["ui", "app"]),
    ("winit::", &["app"]),
    ("rfd::", &["platform"]),
    ("serde_json::", &["format"]),
    ("std::fs", &["format", "platform", "jobs"]),
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// Each source file's module, path and text, without its tests.
fn modules() -> Vec<(String, PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = sources(&root).into_iter().filter(|file| {
        !file.parent().unwrap().ends_with("tests")
            && !["lib.rs", "main.rs", "schema.rs", "testing.rs", "tests.rs"].iter().any(|name| file.ends_with(name))
    });
    let module = |file: PathBuf| {
        let name = file
            .strip_prefix(&root)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs")
            .to_owned();
        let text = fs::read_to_string(&file).unwrap().split("#[cfg(test)]").next().unwrap().to_owned();
        (name, file, text)
    };
    files.map(module).collect()
}

#[test]
fn a_module_imports_only_from_the_rows_above_its_own() {
    let row = |module: &str| {
        ROWS.iter().position(|row| row.contains(&module)).unwrap_or_else(|| panic!("`{module}` has no row"))
    };
    let mut imports = 0;
    for (module, file, text) in modules() {
        for rest in text.split("crate::").skip(1) {
            let used = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            assert!(used == module || row(used) < row(&module), "{} uses {used}", file.display());
            imports += 1;
        }
    }
    assert!(imports > 100, "the sources were not found");
}

#[test]
fn each_outside_crate_stays_in_its_modules() {
    for (module, file, text) in modules() {
        for (name, allowed) in CONFINED {
            assert!(!text.contains(name) || allowed.contains(&&*module), "{} uses {name}", file.display());
        }
    }
}

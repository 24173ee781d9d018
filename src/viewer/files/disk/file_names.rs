//! Converts between file paths and the text that people type or that a project stores.

use std::path::PathBuf;

/// Parses a file path that was typed or pasted. It may be in quotes, be a `file://` URL, or start with `~/`.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim();
    let text = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text);
    if let Some(address) = text.strip_prefix("file://") {
        return path_of_url(address, cfg!(windows)).into();
    }
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        // Make the file path absolute, so that an error message says where the file was looked for.
        _ => std::path::absolute(text).unwrap_or_else(|_| text.into()),
    }
}

/// The file path for `address`, which is what follows `file://` in a URL: a host that is usually empty, and a path.
fn path_of_url(address: &str, has_drives: bool) -> String {
    let address = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
    let address = address.strip_prefix("localhost").filter(|path| path.starts_with('/')).unwrap_or(&address);
    let unrooted = address.trim_start_matches('/');
    if has_drives && unrooted.as_bytes().get(1) == Some(&b':') {
        unrooted.to_owned()
    } else if address.starts_with('/') {
        address.to_owned()
    } else {
        format!("//{address}")
    }
}

/// Removes the `//?/` that Windows puts before some absolute paths, which few other programs understand. `name` has
/// forward slashes.
pub fn without_verbatim_prefix(name: String) -> String {
    match (name.strip_prefix("//?/UNC/"), name.strip_prefix("//?/")) {
        (Some(share), _) => format!("//{share}"),
        (None, Some(path)) if path.as_bytes().get(1) == Some(&b':') => path.to_owned(),
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn typed_paths_may_be_quoted_addresses_or_from_home() {
        for typed in [" /a b/c.spl\n", "\"/a b/c.spl\"", "'/a b/c.spl'", "file:///a%20b/c.spl"] {
            assert_eq!(typed_path(typed), PathBuf::from("/a b/c.spl"), "{typed}");
        }
        assert_eq!(typed_path("~/c.spl"), std::env::home_dir().unwrap().join("c.spl"));
    }

    #[test]
    fn a_url_names_a_local_file_a_drive_or_a_share() {
        for (address, has_drives, path) in [
            ("/shots/a%20b.json", false, "/shots/a b.json"),
            ("localhost/shots/a.json", false, "/shots/a.json"),
            ("/D:/shots/a.json", true, "D:/shots/a.json"),
            ("D:/shots/a.json", true, "D:/shots/a.json"),
            ("localhost/D%3A/a.json", true, "D:/a.json"),
            ("server/share/a.json", true, "//server/share/a.json"),
            ("//server/share/a.json", true, "//server/share/a.json"),
            ("localhost2/share/a.json", true, "//localhost2/share/a.json"),
        ] {
            assert_eq!(path_of_url(address, has_drives), path);
        }
    }

    #[test]
    fn a_stored_name_has_no_verbatim_prefix() {
        for (name, stored) in [
            ("//?/D:/levels/a.fbx", "D:/levels/a.fbx"),
            ("//?/UNC/server/share/a.fbx", "//server/share/a.fbx"),
            ("//?/Volume{1}/a.fbx", "//?/Volume{1}/a.fbx"),
            ("../a.fbx", "../a.fbx"),
        ] {
            assert_eq!(without_verbatim_prefix(name.to_owned()), stored);
        }
    }
}

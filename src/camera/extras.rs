//! Keeps the JSON keys that a game has added to a file, so that saving the file does not lose them.

/// The keys of a rail, point, split, player or mode that have no effect on its evaluation. They
/// are written back as they were read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Extras(pub(crate) Vec<Extra>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Extra {
    /// The vector or rotation that holds the key, or `None` for the record itself.
    pub holder: Option<&'static str>,
    pub key: String,
    pub json: String,
}

impl Extras {
    /// Returns each JSON key of the record with its value as JSON text, in the order of the file.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.within(None)
    }

    pub(crate) fn within(&self, holder: Option<&'static str>) -> impl Iterator<Item = (&str, &str)> {
        let held = self.0.iter().filter(move |extra| extra.holder == holder);
        held.map(|extra| (extra.key.as_str(), extra.json.as_str()))
    }

    pub(crate) fn push(&mut self, holder: Option<&'static str>, key: String, json: String) {
        self.0.push(Extra { holder, key, json });
    }
}

pub(crate) fn boolean(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}

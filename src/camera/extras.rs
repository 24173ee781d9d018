/// The keys of a rail, point, split, player or mode that flyrail does not know. They have no
/// effect, and are written back as they were read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Extras(Vec<Extra>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Extra {
    /// The vector or rotation that holds the key, or `None` for the record itself.
    holder: Option<&'static str>,
    key: String,
    json: String,
}

impl Extras {
    /// Each key of the record with its value as JSON text, in the order of the file.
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

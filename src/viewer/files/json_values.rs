//! What the viewer's own JSON files need, beyond the library's reader and writer.

use crate::format::json::write::{Object, ToJson};
use crate::format::json::{Record, Value};
use crate::format::text::offset_of;
use crate::viewer::words::parse_ratio;

impl Value<'_> {
    /// Where in the file's text each item of a list starts.
    pub(crate) fn item_offsets(&self) -> Vec<usize> {
        self.members().iter().map(|(_, json)| offset_of(json, self.source.strict)).collect()
    }

    pub(crate) fn is_text(&self) -> bool {
        self.json.starts_with('"')
    }
}

impl Record<'_> {
    /// [`set`](Self::set), for a number that must lie within `range`. It may be a fraction in quotes, as a frame rate is.
    pub(crate) fn set_within(&self, key: &'static str, range: std::ops::RangeInclusive<f64>, target: &mut f64) {
        let Some(value) = self.value(key) else { return };
        let show = |end: &f64| {
            if *end == 0.0 || (1e-3..1e6).contains(&end.abs()) { format!("{end}") } else { format!("{end:e}") }
        };
        match value.scalar().and_then(|text| parse_ratio(&text)).or_else(|| value.read()) {
            Some(number) if range.contains(&number) => *target = number,
            Some(_) => _ = value.mismatch::<()>(format_args!("from {} to {}", show(range.start()), show(range.end()))),
            None => {}
        }
    }
}

impl Object {
    /// Leaves the key out if there is no value.
    pub(crate) fn with_any(self, key: &str, value: Option<impl ToJson>) -> Self {
        value.into_iter().fold(self, |object, value| object.with(key, &value))
    }
}

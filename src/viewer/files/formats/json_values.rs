//! Extra methods on the library's JSON reader and writer, which only the viewer's own files need.

use crate::camera::Extras;
use crate::diagnostic::Issue;
use crate::format::json::{Record, Root, Value, syntax};
use crate::format::text::offset_of;
use crate::viewer::words::parse_ratio;

impl Value<'_> {
    /// Returns the byte offset in the file's text at which each item of a list starts.
    pub(crate) fn item_offsets(&self) -> Vec<usize> {
        self.members().iter().map(|(_, json)| offset_of(json, self.source.strict)).collect()
    }

    /// Keeps the value of a known `key` in `extras`, with a warning that it is not one of the `wanted` values.
    pub(crate) fn keep_as_unknown(&self, key: &str, wanted: &str, extras: &mut Extras) {
        self.warn_of_no_effect(wanted);
        extras.push(None, key.to_owned(), syntax::compact(self.json));
    }
}

impl<'a> Root<'a> {
    /// Like [`record_with`](Self::record_with), for a format that has no added keys.
    pub(crate) fn record(self, known: &'static [&'static str]) -> Result<Record<'a>, Issue> {
        self.record_with(known, &[])
    }
}

impl Record<'_> {
    /// Like [`set`](Self::set), but for a number that must lie within `range`. The number may be written as a fraction
    /// in quotes, as frame rates often are.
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

//! Converts one JSON value to a number, a boolean, a string, an enum or a list, and accepts several spellings of each.

use std::borrow::Cow;
use std::{fmt, thread};

use super::{Source, syntax};
use crate::camera::{Named, boolean};
use crate::diagnostic::{Code, shortened};
use crate::format::unreal;

/// The chain of JSON keys and indices that leads from the root to a value. It prints as `points[2].location`.
#[derive(Clone, Copy)]
pub(crate) enum Trail<'a> {
    Root,
    Key(&'a Trail<'a>, &'static str),
    Index(&'a Trail<'a>, usize),
}

impl fmt::Display for Trail<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => f.write_str("the file"),
            Self::Key(Self::Root, key) => f.write_str(key),
            Self::Key(parent, key) => write!(f, "{parent}.{key}"),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// A JSON value that has not been interpreted yet. Each method that reads it reports an issue if it fails.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(crate) source: &'a Source<'a>,
    pub(crate) json: &'a str,
    pub(crate) trail: Trail<'a>,
}

impl<'a> Value<'a> {
    pub fn mismatch<T>(&self, wanted: impl fmt::Display) -> Option<T> {
        self.source.report(Code::InvalidValue, self.json, || {
            let start = &self.json[..self.json.floor_char_boundary(400)];
            let found = shortened(&start.split_whitespace().collect::<Vec<_>>().join(" "), 40);
            format!("{} is {found}; it must be {wanted}", self.trail)
        });
        None
    }

    /// Reports an error at this value.
    pub fn refuse(&self, code: Code, message: String) {
        self.source.report(code, self.json, || message);
    }

    pub fn read<T: FromJson>(&self) -> Option<T> {
        T::from_json(self).or_else(|| self.mismatch(T::wanted()))
    }

    /// A string's text, or a number or boolean as it is spelt.
    pub(crate) fn scalar(&self) -> Option<Cow<'a, str>> {
        if self.json.starts_with(['{', '[']) { None } else { unquote(self.json) }
    }

    /// The members of an object or a list. The whole file has been parsed once, so this cannot fail.
    pub(crate) fn members(&self) -> syntax::Members<'a> {
        syntax::members(self.json).unwrap_or_default()
    }

    /// Reads each item of a list with `read`, which also gets its index.
    pub fn list<T: Send>(&self, read: impl Fn(usize, Value<'_>) -> Option<T> + Sync) -> Option<Vec<T>> {
        /// A list with more items than this is read in parallel, on threads that end with the reading.
        const LONG: usize = 20_000;
        if !self.json.starts_with('[') {
            return self.mismatch("a list, in [ ]");
        }
        let members = self.members();
        let trail = &self.trail;
        let read_from = |source: &Source<'_>, first: usize, part: &[(&str, &str)]| {
            let mut items = Vec::with_capacity(part.len());
            items.extend((first..).zip(part).filter_map(|(index, (_, json))| {
                read(index, Value { source, json, trail: Trail::Index(trail, index) })
            }));
            items
        };
        let threads = if members.len() > LONG { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
        if threads == 1 {
            return Some(read_from(self.source, 0, &members));
        }
        let share = members.len().div_ceil(threads);
        let Source { text, strict, .. } = *self.source;
        let read_if_clean = |nth: usize, part: &[(&str, &str)]| {
            let source = Source::new(text, strict);
            let items = read_from(&source, nth * share, part);
            source.report.into_inner().is_empty().then_some(items)
        };
        let clean_parts: Vec<_> = thread::scope(|scope| {
            let start = |(nth, part)| thread::Builder::new().spawn_scoped(scope, move || read_if_clean(nth, part));
            let readers: Vec<_> = members.chunks(share).enumerate().map(start).collect();
            readers.into_iter().map(|reader| reader.ok()?.join().ok()?).collect()
        });
        // A chunk that had any issue, or that got no thread, is read on this one. So the issues keep their order and
        // their count.
        let parts = members.chunks(share).enumerate().zip(clean_parts);
        let parts =
            parts.map(|((nth, part), clean)| clean.unwrap_or_else(|| read_from(self.source, nth * share, part)));
        parts.reduce(|mut items, mut more| {
            items.append(&mut more);
            items
        })
    }

    /// Three numbers as a list, or as Unreal's text: `(X=1,Y=2,Z=3)` or `P=1 Y=2 R=3`.
    pub(crate) fn short_triple(&self, names: &[&str; 3]) -> Option<[f64; 3]> {
        let triple = if self.json.starts_with('[') {
            let items = self.list(|_, item| Some(item.read::<f64>()))?;
            items.into_iter().collect::<Option<Vec<_>>>()?.try_into().ok()
        } else {
            self.scalar().and_then(|text| unreal::read_triple(&text, names))
        };
        let [a, b, c] = names;
        triple.or_else(|| self.mismatch(format_args!("three numbers, as {{\"{a}\": 0, \"{b}\": 0, \"{c}\": 0}}")))
    }
}

/// Returns the text of a JSON string, or any other value unchanged. Returns `None` if an escape is not a valid
/// character.
pub(crate) fn unquote(json: &str) -> Option<Cow<'_, str>> {
    match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(text) if text.contains('\\') => serde_json::from_str::<String>(json).ok().map(Cow::from),
        text => Some(text.unwrap_or(json).into()),
    }
}

/// Normalises a JSON key or an enum's value for comparison, by lowering its case and dropping `_`, `-` and spaces.
pub(crate) fn letters(name: &str) -> impl Iterator<Item = char> + Clone {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).map(|c| c.to_ascii_lowercase())
}

/// A type that one JSON scalar can hold.
pub trait FromJson: Sized {
    fn wanted() -> String;
    fn from_json(value: &Value<'_>) -> Option<Self>;
}

impl FromJson for f64 {
    fn wanted() -> String {
        "a number, such as 1.5".to_owned()
    }

    fn from_json(value: &Value<'_>) -> Option<Self> {
        value.scalar()?.trim().parse().ok()
    }
}

impl FromJson for i32 {
    fn wanted() -> String {
        format!("a whole number within ±{}", Self::MAX)
    }

    fn from_json(value: &Value<'_>) -> Option<Self> {
        let number = f64::from_json(value)?;
        (f64::from(number as Self) == number).then_some(number as Self)
    }
}

impl FromJson for bool {
    fn wanted() -> String {
        "true or false".to_owned()
    }

    fn from_json(value: &Value<'_>) -> Option<Self> {
        boolean(&value.scalar()?)
    }
}

impl FromJson for String {
    fn wanted() -> String {
        "text, in double quotes".to_owned()
    }

    fn from_json(value: &Value<'_>) -> Option<Self> {
        value.scalar().map(Cow::into_owned)
    }
}

impl<T: Named> FromJson for T {
    fn wanted() -> String {
        format!("one of {}", T::NAMES.iter().map(|(_, name)| *name).collect::<Vec<_>>().join(", "))
    }

    fn from_json(value: &Value<'_>) -> Option<Self> {
        // Unreal writes `EV2SplitDirection::Grid`, `VTBlend_Cubic` and `AspectRatio_MaintainYFOV`.
        let text: String = letters(value.scalar()?.rsplit("::").next()?).collect();
        let bare = text.trim_start_matches("vtblend").trim_start_matches("aspectratio").trim_end_matches("fov");
        T::NAMES.iter().find(|(_, name)| letters(name).eq(bare.chars())).map(|&(value, _)| value)
    }
}

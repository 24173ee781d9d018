//! Reads a JSON object by matching its keys to those of the format. It accepts other spellings of a known key, warns of
//! likely typos, and keeps unknown keys.

use std::borrow::Cow;
use std::collections::HashSet;

use super::syntax::{self, Members};
use super::value::{FromJson, Trail, Value, letters, unquote};
use super::{Added, Source, VERSION};
use crate::camera::Extras;
use crate::diagnostic::{Code, Issue, quoted};
use crate::format::wrong_kind;

/// The keys that an object of the format may have, as we spell them.
type Keys = &'static [&'static str];

/// Says which unknown JSON keys get a warning.
#[derive(Clone, Copy, PartialEq)]
pub enum Unknown {
    Warn,
    /// Only likely typos get a warning, because the object is meant to carry a game's own keys.
    WarnOfTypos,
}

fn key_text(key: &str) -> Cow<'_, str> {
    unquote(key).unwrap_or(key.into())
}

/// The index of the known key that `key` spells, with or without Unreal's `b` prefix.
fn position(key: &str, known: &[&str]) -> Option<usize> {
    let spelt = |key: &str| known.iter().position(|name| letters(name).eq(letters(key)));
    let exact = known.iter().position(|&name| name == key);
    exact.or_else(|| spelt(key)).or_else(|| spelt(key.strip_prefix(['b', 'B'])?))
}

/// The known key most like `key`, and whether it is so like it that `key` is probably a typo.
fn nearest(key: &str, known: Keys) -> (&'static str, bool) {
    let key: String = letters(key).take(64).collect();
    let scored = known.iter().map(|&name| {
        let bare: String = letters(name).collect();
        (strsim::jaro_winkler(&key, &bare), strsim::osa_distance(&key, &bare), name)
    });
    // A key that is at most one edit away is preferred to any other, however high the other's similarity score is.
    let best = scored.max_by(|a, b| (a.1 <= 1).cmp(&(b.1 <= 1)).then(a.0.total_cmp(&b.0)));
    best.map_or(("", false), |(_, edits, name)| (name, edits <= 1 + name.len() / 8))
}

/// A file's top-level object. The members of a `config` object are treated as if they were at the top level.
pub struct Root<'a> {
    value: Value<'a>,
    members: Members<'a>,
}

impl<'a> Root<'a> {
    pub(crate) fn parse(source: &'a Source<'a>) -> Result<Self, Issue> {
        let value = Value { source, json: source.strict.trim_start(), trail: Trail::Root };
        if value.json.starts_with('[') {
            return Err(wrong_kind("this JSON is a list, and not an object with \"points\" or \"players\""));
        }
        let mut members = Vec::new();
        for (key, json) in
            syntax::members(source.strict).map_err(|e| syntax::explain(&e, source.text, source.strict))?
        {
            if position(&key_text(key), &["config"]).is_some() && json.starts_with('{') {
                members.extend(Value { json, ..value }.members());
            } else {
                members.push((key, json));
            }
        }
        Ok(Self { value, members })
    }

    pub fn has(&self, key: &str) -> bool {
        self.value(key).is_some()
    }

    /// Whether it has the `added` key with a value of that key's shape.
    pub fn has_added(&self, added: Added) -> bool {
        self.values(added.key).any(added.fits)
    }

    /// The value of `key`, for a look at its shape before the file is read as a record.
    pub fn value(&self, key: &str) -> Option<Value<'a>> {
        self.values(key).next()
    }

    fn values(&self, key: &str) -> impl Iterator<Item = Value<'a>> {
        let members = self.members.iter().filter(move |(written, _)| is_one_of(written, &[key]));
        members.map(|&(_, json)| Value { json, ..self.value })
    }

    /// Counts how many of the first 100 JSON keys match or nearly match one in `known`. `version` is not counted,
    /// because every format has it.
    pub fn resembles(&self, known: Keys) -> usize {
        let nearest = self.members.iter().take(100).map(|(key, _)| nearest(&key_text(key), known));
        nearest.filter(|&(name, is_close)| is_close && name != "version").count()
    }

    /// Matches the members to the `known` keys. A file of a newer version is refused, and no other issue is reported
    /// for it. [`Record::with_added`] says what becomes of the `added` keys.
    pub fn record_with(self, known: Keys, added: &[Added]) -> Result<Record<'a>, Issue> {
        let record = Record::new(self.value, self.members, known, added, Unknown::Warn);
        if let Some(value) = record.value("version") {
            match value.read::<i32>() {
                Some(version) if version > VERSION => {
                    let message =
                        format!("version is {version}, and this flyrail reads up to {VERSION}; update flyrail");
                    return Err(value.source.issue(Code::NewerVersion, value.json, message));
                }
                Some(..1) => _ = value.mismatch::<()>(VERSION),
                _ => {}
            }
        }
        Ok(record)
    }
}

/// An object whose known keys can be asked for by our own spelling. A `null` counts as missing.
pub struct Record<'a> {
    whole: Value<'a>,
    known: Keys,
    values: Vec<Option<&'a str>>,
    unknown: Members<'a>,
}

impl<'a> Record<'a> {
    pub fn of(value: Value<'a>, known: Keys, unknown: Unknown) -> Option<Self> {
        Some(Self::new(value, value.object_members()?, known, &[], unknown))
    }

    /// Like [`of`](Self::of), for an object that has `added` keys. One whose value has another shape is an unknown key.
    /// One that has its shape, but is not among the `known`, goes along with the unknown keys and gets no warning.
    pub fn with_added(value: Value<'a>, known: Keys, added: &[Added]) -> Option<Self> {
        Some(Self::new(value, value.object_members()?, known, added, Unknown::Warn))
    }

    fn new(whole: Value<'a>, members: Members<'a>, known: Keys, added: &[Added], policy: Unknown) -> Self {
        let mut record = Self { whole, known, values: vec![None; known.len()], unknown: Vec::new() };
        let mut seen = HashSet::new();
        for (written, json) in members {
            let key = key_text(written);
            let index = position(&key, known);
            let added = added.iter().find(|added| match index {
                Some(index) => known[index] == added.key,
                None => position(&key, &[added.key]).is_some(),
            });
            let misfit = added.filter(|added| json != "null" && !(added.fits)(Value { json, ..whole }));
            let is_repeat = match index.filter(|_| misfit.is_none()) {
                Some(index) => record.values[index].replace(json).is_some(),
                None => {
                    if let Some(added) = misfit {
                        record.warn_of_shape(added, json);
                    } else if added.is_none() {
                        record.warn(written, policy);
                    }
                    record.unknown.push((written, json));
                    !seen.insert(key.clone())
                }
            };
            if is_repeat {
                let message = || format!("{} has the key {} twice; keep one", whole.trail, quoted(&key));
                whole.source.report(Code::DuplicateKey, written, message);
            }
        }
        record
    }

    /// A key that every point has gets one warning, at the first.
    fn is_first_warning(&self, key: &str) -> bool {
        self.whole.source.warned.borrow_mut().insert(format!("{}.{key}", self.known[0]))
    }

    fn warn_of_shape(&self, added: &Added, json: &str) {
        if self.is_first_warning(added.key) {
            Value { json, trail: Trail::Key(&self.whole.trail, added.key), ..self.whole }
                .warn_of_no_effect(added.shape);
        }
    }

    fn warn(&self, written: &str, policy: Unknown) {
        let Value { source, trail, .. } = self.whole;
        let key = key_text(written);
        if key == "$schema" || !self.is_first_warning(&key) {
            return;
        }
        if policy != Unknown::WarnOfTypos || nearest(&key, self.known).1 {
            source.report(Code::UnknownKey, written, || {
                let (key, name) = (quoted(&key), nearest(&key, self.known).0);
                format!("{trail} has the unknown key {key}, which is kept but has no effect; the nearest known key is \"{name}\"")
            });
        }
    }

    pub fn value(&self, key: &'static str) -> Option<Value<'_>> {
        let index = self.known.iter().position(|&name| name == key);
        debug_assert!(index.is_some(), "{key} is not among the record's keys");
        let json = self.values[index?].filter(|&json| json != "null")?;
        Some(Value { json, trail: Trail::Key(&self.whole.trail, key), ..self.whole })
    }

    /// Reports `key` if it is missing.
    pub fn require(&self, key: &'static str) {
        if self.value(key).is_none() {
            let message = || format!("{} has no \"{key}\", which it needs", self.whole.trail);
            self.whole.source.report(Code::InvalidValue, self.whole.json, message);
        }
    }

    /// The value of a key that may be missing.
    pub fn optional<T: FromJson>(&self, key: &'static str) -> Option<T> {
        self.value(key)?.read()
    }

    /// Overwrites the default in `target`, if the file has a value for it.
    pub fn set<T: FromJson>(&self, key: &'static str, target: &mut T) {
        if let Some(value) = self.optional(key) {
            *target = value;
        }
    }

    /// A vector or rotation. A part that is missing is 0, and its unknown keys go to `extras`.
    pub fn triple(&self, key: &'static str, names: &'static [&'static str; 3], extras: &mut Extras) -> [f64; 3] {
        let mut parts = [0.0; 3];
        let Some(value) = self.value(key) else { return parts };
        match value.json.starts_with('{').then(|| Record::of(value, names, Unknown::Warn)).flatten() {
            // An object that has only unknown keys is some other type, such as a quaternion, and is refused below.
            Some(record) if record.unknown.is_empty() || record.values.iter().any(Option::is_some) => {
                for (name, part) in names.iter().zip(&mut parts) {
                    record.set(name, part);
                }
                record.keep_unknown(Some(key), extras);
                parts
            }
            _ => value.short_triple(names).unwrap_or(parts),
        }
    }

    /// Adds the unknown keys to `extras`, as those of `holder`.
    pub fn keep_unknown(&self, holder: Option<&'static str>, extras: &mut Extras) {
        for (key, json) in &self.unknown {
            extras.push(holder, key_text(key).into_owned(), syntax::compact(json));
        }
    }
}

impl<'a> Value<'a> {
    fn object_members(&self) -> Option<Members<'a>> {
        if self.is_object() { Some(self.members()) } else { self.mismatch("an object, in { }") }
    }

    /// Whether a list or an object has at most `most` members. If not, it is refused.
    pub fn has_at_most(&self, most: usize, what: &str) -> bool {
        let count = self.members().len();
        if count > most {
            let message = || format!("there are {count} {what}; the limit is {most}");
            self.source.report(Code::LimitExceeded, self.json, message);
        }
        count <= most
    }

    /// Warns that this is not one of the `wanted` values, and is kept like that of an unknown key.
    pub fn warn_of_no_effect(&self, wanted: &str) {
        let message = || format!("{} is not {wanted}, so it is kept but has no effect", self.trail);
        self.source.report(Code::UnknownKey, self.json, message);
    }
}

/// Whether `key`, with or without its quotes, is a spelling of one of the `known` keys.
pub fn is_one_of(key: &str, known: &[&str]) -> bool {
    position(&key_text(key), known).is_some()
}

//! Canonical JSON: keys in the order given, and the shortest numbers that read back exactly.

use std::borrow::Cow;
use std::convert::Infallible;
use std::fmt::Write;

use super::syntax;
use crate::camera::{Extras, Named};
use crate::diagnostic::is_unprintable;

/// A value that can be written on one line.
pub trait ToJson {
    fn write(&self, out: &mut String);
}

/// Appends a finite `number` in its shortest form.
pub fn push_number(number: f64, out: &mut String) {
    // Writing to a `String` cannot fail.
    _ = if number == 0.0 || (1e-6..1e21).contains(&number.abs()) {
        write!(out, "{number}")
    } else {
        write!(out, "{number:e}")
    };
}

impl ToJson for f64 {
    fn write(&self, out: &mut String) {
        // JSON has no number for infinity, but we read any number in quotes.
        if self.is_finite() { push_number(*self, out) } else { self.to_string().write(out) }
    }
}

macro_rules! as_displayed {
    ($($type:ty),*) => {$(
        impl ToJson for $type {
            fn write(&self, out: &mut String) {
                _ = write!(out, "{self}");
            }
        }
    )*};
}
as_displayed!(bool, i32, u32, usize);

impl ToJson for str {
    fn write(&self, out: &mut String) {
        out.push('"');
        for c in self.chars() {
            match c {
                '"' | '\\' => out.extend(['\\', c]),
                '\n' => out.push_str("\\n"),
                c if is_unprintable(c) => _ = write!(out, "\\u{:04x}", u32::from(c)),
                c => out.push(c),
            }
        }
        out.push('"');
    }
}

impl ToJson for String {
    fn write(&self, out: &mut String) {
        self.as_str().write(out);
    }
}

impl<T: Named> ToJson for T {
    fn write(&self, out: &mut String) {
        self.name().write(out);
    }
}

impl<T: ToJson, const N: usize> ToJson for [T; N] {
    fn write(&self, out: &mut String) {
        self[..].write(out);
    }
}

impl<T: ToJson> ToJson for [T] {
    fn write(&self, out: &mut String) {
        out.push('[');
        for (index, item) in self.iter().enumerate() {
            out.push_str(if index > 0 { ", " } else { "" });
            item.write(out);
        }
        out.push(']');
    }
}

/// JSON text that was read from a file.
struct Verbatim<'a>(&'a str);

impl ToJson for Verbatim<'_> {
    fn write(&self, out: &mut String) {
        for c in self.0.chars() {
            // Compact JSON can hold these only within a string, where an escape means the same.
            if is_unprintable(c) { _ = write!(out, "\\u{:04x}", u32::from(c)) } else { out.push(c) }
        }
    }
}

/// An object being written: on one line, or with a line for each key.
pub struct Object {
    text: String,
    is_block: bool,
}

impl Object {
    pub fn line() -> Self {
        Self { text: String::new(), is_block: false }
    }

    pub fn block() -> Self {
        Self { text: String::new(), is_block: true }
    }

    fn key(&mut self, key: &str) {
        self.text.push_str(if self.text.is_empty() { "{" } else { "," });
        self.text.push_str(if self.is_block { "\n  " } else { " " });
        key.write(&mut self.text);
        self.text.push_str(": ");
    }

    pub fn with(mut self, key: &str, value: &(impl ToJson + ?Sized)) -> Self {
        self.key(key);
        value.write(&mut self.text);
        self
    }

    /// Leaves the key out if there is no value.
    pub fn with_any(self, key: &str, value: Option<impl ToJson>) -> Self {
        value.into_iter().fold(self, |object, value| object.with(key, &value))
    }

    /// Adds a block within this block, if there is one.
    pub fn with_any_block(mut self, key: &str, block: Option<Self>) -> Self {
        if let Some(block) = block {
            self.key(key);
            self.text.push_str(&block.finish().trim_end().replace('\n', "\n  "));
        }
        self
    }

    pub fn with_extras(self, extras: &Extras, holder: Option<&'static str>) -> Self {
        self.with_extras_before(extras, holder, None)
    }

    /// Adds own keys, which `later_key` will follow. An own key gives way to one of ours that is spelt the same, since
    /// an object cannot have a key twice: `move` becomes `ownMove`.
    pub fn with_extras_before(self, extras: &Extras, holder: Option<&'static str>, later_key: Option<&str>) -> Self {
        if extras.within(holder).next().is_none() {
            return self;
        }
        let so_far = format!("{}}}", self.text);
        let written = syntax::members(&so_far).unwrap_or_default();
        let is_ours =
            |name: &str| later_key == Some(name) || written.iter().any(|(key, _)| key.trim_matches('"') == name);
        let is_own = |name: &str| extras.within(holder).any(|(key, _)| key == name);
        extras.within(holder).fold(self, |object, (key, json)| {
            let mut free = Cow::from(key);
            while is_ours(&free) || (free != key && is_own(&free)) {
                let (first, rest) = free.split_at(free.ceil_char_boundary(1));
                free = format!("own{}{rest}", first.to_uppercase()).into();
            }
            object.with(&free, &Verbatim(json))
        })
    }

    /// A vector or rotation, with the unknown keys that it was read with.
    pub fn with_triple(self, key: &'static str, names: [&str; 3], parts: [f64; 3], extras: &Extras) -> Self {
        let triple = names.iter().zip(parts).fold(Self::line(), |object, (name, part)| object.with(name, &part));
        self.with(key, &triple.with_extras(extras, Some(key)))
    }

    /// A list with a line for each item, in a block.
    pub fn with_lines(self, key: &str, items: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = String::new();
        let Ok(rest) = self.with_streamed_lines::<Infallible>(key, items, |text| {
            whole.push_str(text);
            Ok(())
        });
        Self { text: whole + &rest.text, ..rest }
    }

    /// Like `with_lines`, but leaves the key out if there are no items.
    pub fn with_any_lines(self, key: &str, items: impl IntoIterator<Item = Self>) -> Self {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() { self.with_lines(key, items) } else { self }
    }

    /// Like `with_lines`, but passes the text to `emit` after each item, so that a long list is never in memory as a
    /// whole.
    pub fn with_streamed_lines<E>(
        mut self,
        key: &str,
        items: impl IntoIterator<Item = Self>,
        mut emit: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<Self, E> {
        self.key(key);
        let mut is_empty = true;
        for item in items {
            self.text.push_str(if is_empty { "[\n    " } else { ",\n    " });
            item.write(&mut self.text);
            emit(&self.text)?;
            self.text.clear();
            is_empty = false;
        }
        self.text.push_str(if is_empty { "[]" } else { "\n  ]" });
        Ok(self)
    }

    /// The text of a block, with a final line end.
    pub fn finish(self) -> String {
        self.text + "\n}\n"
    }
}

impl ToJson for Object {
    fn write(&self, out: &mut String) {
        out.push_str(if self.text.is_empty() { "{" } else { &self.text });
        out.push_str(" }");
    }
}

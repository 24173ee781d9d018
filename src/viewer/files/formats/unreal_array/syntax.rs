//! The syntax of the text that Unreal's editor copies and pastes for a property.
//!
//! A value is a bare word, a text in double quotes, or a list in parentheses. The items of a list are separated by
//! commas, and in a struct each starts with `Name=`. The items are handed to the caller one by one, so no tree is
//! built.

use serde_json::Value;

use crate::camera::boolean;
use crate::diagnostic::{Code, Issue, quoted};
use crate::format::text::offset_of;
use crate::math::is_usable;

/// The most lists that may lie within each other in a value that flyrail does not know.
const DEEPEST: usize = 16;

pub struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text.trim_start() }
    }

    /// The text that has not been read yet.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// An issue at `part`, which is a slice of the text.
    pub fn fault(&self, code: Code, part: &str, message: impl Into<String>) -> Issue {
        Issue::new(code, message).at(self.text, offset_of(part, self.text))
    }

    fn expected(&self, what: &str) -> Issue {
        let hint = if self.rest.is_empty() { "; is the text cut short?" } else { "" };
        self.fault(Code::Syntax, self.rest, format!("there must be {what} here{hint}"))
    }

    fn skip(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }

    fn take(&mut self, mark: char) -> bool {
        let is_next = self.rest.starts_with(mark);
        self.skip(usize::from(is_next));
        is_next
    }

    fn word(&mut self) -> &'a str {
        let word = self.rest[..self.rest.find(['(', ')', ',', '=']).unwrap_or(self.rest.len())].trim_end();
        self.skip(word.len());
        word
    }

    /// Reads `Name=` if that comes next, and returns the name.
    pub fn name(&mut self) -> Option<&'a str> {
        let start = self.rest;
        let name = (!start.starts_with('"')).then(|| self.word()).filter(|_| self.take('='));
        if name.is_none() {
            self.rest = start;
        }
        name
    }

    /// Reads a list, and calls `read_item` at the start of each item.
    pub fn list(&mut self, mut read_item: impl FnMut(&mut Self) -> Result<(), Issue>) -> Result<(), Issue> {
        if !self.take('(') {
            return Err(self.expected("a ("));
        }
        while !self.take(')') {
            read_item(self)?;
            if !self.take(',') && !self.rest.starts_with(')') {
                return Err(self.expected("a comma or a )"));
            }
        }
        Ok(())
    }

    /// Reads a struct, and calls `read_field` with each field's name, at the start of its value.
    pub fn fields(&mut self, mut read_field: impl FnMut(&mut Self, &'a str) -> Result<(), Issue>) -> Result<(), Issue> {
        let mut seen = std::collections::HashSet::new();
        self.list(|parser| match parser.name() {
            Some(name) if seen.insert(name.to_ascii_lowercase()) => read_field(parser, name),
            Some(name) => Err(parser.fault(Code::DuplicateKey, name, format!("{} is given twice", quoted(name)))),
            None => Err(parser.expected("a name and a =, such as TimeSeconds=,")),
        })
    }

    pub fn number(&mut self) -> Result<f64, Issue> {
        let word = self.word();
        let number = word.parse().ok().filter(|&number| is_usable(number));
        number.ok_or_else(|| self.fault(Code::InvalidValue, word, format!("{} must be a finite number", quoted(word))))
    }

    /// Reads a text in quotes, or a bare word.
    pub fn text(&mut self) -> Result<String, Issue> {
        let Some(inside) = self.rest.strip_prefix('"') else { return Ok(self.word().to_owned()) };
        let mut text = String::new();
        let mut letters = inside.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '"' => {
                    self.rest = letters.as_str().trim_start();
                    return Ok(text);
                }
                '\\' => text.extend(letters.next().map(|escaped| match escaped {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    other => other,
                })),
                _ => text.push(letter),
            }
        }
        Err(self.fault(Code::Syntax, self.rest, "this quote is never closed"))
    }

    /// Reads any value as JSON. `depth` counts the lists around it.
    pub fn json(&mut self, depth: usize) -> Result<Value, Issue> {
        if self.rest.starts_with('"') {
            return self.text().map(Value::from);
        } else if !self.rest.starts_with('(') {
            let word = self.word();
            let number = word.parse().ok().map(Value::Number);
            return Ok(number.or(boolean(word).map(Value::from)).unwrap_or_else(|| word.into()));
        } else if depth == DEEPEST {
            return Err(self.fault(
                Code::LimitExceeded,
                self.rest,
                format!("lists are nested over the limit of {DEEPEST} deep"),
            ));
        }
        let mut items = Vec::new();
        self.list(|parser| {
            let name = parser.name();
            parser.json(depth + 1).map(|value| items.push((name, value)))
        })?;
        Ok(match items.iter().all(|item| item.0.is_some()) && !items.is_empty() {
            true => items.into_iter().map(|(name, value)| (name.unwrap_or_default(), value)).collect(),
            false => items.into_iter().map(|item| item.1).collect(),
        })
    }
}

/// Whether `key` can be the name of a field.
pub fn is_name(key: &str) -> bool {
    !key.is_empty() && key.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

/// Writes a JSON value as Unreal would.
pub fn write(value: &Value) -> String {
    let list = |items: Vec<String>| format!("({})", items.join(","));
    match value {
        Value::Null => "None".to_owned(),
        Value::Bool(is_true) => if *is_true { "True" } else { "False" }.to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => {
            let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")];
            format!("\"{}\"", escapes.iter().fold(text.replace('\0', ""), |text, (from, to)| text.replace(from, to)))
        }
        Value::Array(items) => list(items.iter().map(write).collect()),
        Value::Object(fields) => {
            let named = fields.iter().filter(|(key, _)| is_name(key));
            list(named.map(|(key, value)| format!("{key}={}", write(value))).collect())
        }
    }
}

/// Formats a number as Unreal does, with six decimals, or with more if six would lose precision.
pub fn write_number(number: f64) -> String {
    let number = number + 0.0;
    Some(format!("{number:.6}")).filter(|text| text.parse() == Ok(number)).unwrap_or_else(|| number.to_string())
}

/// Formats a vector or a rotator, such as `(X=1.000000,Y=2.000000,Z=3.000000)`.
pub fn write_triple(names: &[&str; 3], parts: [f64; 3]) -> String {
    let field = |index: usize| {
        let (initial, rest) = names[index].split_at(1);
        format!("{}{rest}={}", initial.to_uppercase(), write_number(parts[index]))
    };
    format!("({})", [0, 1, 2].map(field).join(","))
}

//! Deserializes a glTF's JSON directly into a type, and reports where any error is. Unlike in flyrail's own formats,
//! the JSON keys must be spelt exactly.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::diagnostic::{Code, Issue, shortened};
use crate::format::json::syntax;

pub fn deserialize<T: DeserializeOwned>(text: &str) -> Result<T, Issue> {
    let strict = syntax::to_strict(text, usize::MAX)?.0;
    let error = match serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&strict)) {
        Ok(value) => return Ok(value),
        Err(error) => error,
    };
    let placed = syntax::explain(error.inner(), text, &strict);
    if !error.inner().is_data() {
        return Err(placed);
    }
    // glTF allows an integer to be written as 1.0, which serde rejects. Few files do this, so the slower way, through a
    // `Value` tree, is only tried after a failure.
    let mut tree = serde_json::from_str(&strict).map_err(|error| syntax::explain(&error, text, &strict))?;
    drop_zero_fractions(&mut tree);
    serde_path_to_error::deserialize(tree).map_err(|again| {
        // A `Value` tree has no text positions. The first error's position is reused if the same value failed again.
        let place = placed.place.filter(|_| again.path().to_string() == error.path().to_string());
        Issue { place, ..Issue::new(Code::InvalidValue, shortened(&again.to_string(), 200)) }
    })
}

fn drop_zero_fractions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
        Value::Object(members) => members.values_mut().for_each(drop_zero_fractions),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| value.is_f64() && number as u64 as f64 == number) {
                *value = (number as u64).into();
            }
        }
    }
}

//! JSON read straight into a type, for a format whose keys are strict.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::diagnostic::{Code, Issue, shortened};
use crate::format::json::syntax;

pub fn deserialize<T: DeserializeOwned>(text: &str) -> Result<T, Issue> {
    let strict = syntax::to_strict(text, usize::MAX)?.0;
    let explain = |error: serde_json::Error| syntax::explain(&error, text, &strict);
    match serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&strict)) {
        Ok(value) => Ok(value),
        // glTF lets a whole number be written as 1.0. Few files do, so only they pay for a tree.
        Err(error) if error.inner().to_string().starts_with("invalid type: floating point") => {
            let mut tree = serde_json::from_str(&strict).map_err(explain)?;
            drop_zero_fractions(&mut tree);
            serde_path_to_error::deserialize(tree).map_err(|error| mismatch(&error))
        }
        Err(error) if error.inner().is_data() => {
            Err(Issue { place: syntax::explain(error.inner(), text, &strict).place, ..mismatch(&error) })
        }
        Err(error) => Err(explain(error.into_inner())),
    }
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

fn mismatch(error: &serde_path_to_error::Error<serde_json::Error>) -> Issue {
    let cause = error.inner().to_string().replace("usize", "a whole number, 0 or more").replace("f64", "a number");
    let message = format!("{}: {}", error.path(), cause.split(" at line ").next().unwrap_or_default());
    Issue::new(Code::InvalidValue, shortened(&message, 200))
}

//! The units that a table may give its columns, as in `X (cm)`.

/// What a column measures.
#[derive(Clone, Copy)]
pub enum Quantity {
    Time,
    /// In a column whose own unit is this many centimetres.
    Length(f64),
    Angle,
    /// Such as a part of a quaternion.
    Plain,
}

/// A column's name, in lower case, and the unit that follows it in brackets.
pub fn split(cell: &str) -> (String, Option<String>) {
    let cell = cell.trim_matches([' ', '"', '#', '\u{A0}']).to_lowercase();
    match cell.strip_suffix([')', ']']).and_then(|rest| rest.split_once(['(', '['])) {
        Some((name, unit)) => (name.trim().to_owned(), Some(unit.trim().to_owned())),
        None => (cell, None),
    }
}

impl Quantity {
    /// What a number in `unit` is multiplied by. `None` if that is no unit of this quantity.
    pub fn factor(self, unit: &str) -> Option<f64> {
        Some(match (self, unit) {
            (_, "" | "-") => 1.0,
            (Self::Time, "s" | "sec" | "secs" | "second" | "seconds") => 1.0,
            (Self::Time, "ms" | "milliseconds") => 0.001,
            (Self::Length(own), "cm" | "uu" | "centimetres" | "centimeters") => 1.0 / own,
            (Self::Length(own), "m" | "metres" | "meters") => 100.0 / own,
            (Self::Length(own), "mm" | "millimetres" | "millimeters") => 0.1 / own,
            (Self::Angle, "°" | "º" | "deg" | "degree" | "degrees") => 1.0,
            (Self::Angle, "rad" | "radians") => 1_f64.to_degrees(),
            _ => return None,
        })
    }

    pub fn units(self) -> &'static str {
        match self {
            Self::Time => "s or ms",
            Self::Length(_) => "cm, m or mm",
            Self::Angle => "deg or rad",
            Self::Plain => "none",
        }
    }
}

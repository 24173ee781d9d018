//! Parses the units that a CSV's header may give its columns, as in `X (cm)`, and converts between them.

/// What a column measures.
#[derive(Clone, Copy)]
pub enum Quantity {
    Time,
    /// A length. The value is the size of the column's default unit, in centimetres.
    Length(f64),
    Angle,
    /// A number without a unit, such as a component of a quaternion.
    Plain,
}

/// Splits a header cell into the column's name and the unit that follows it in brackets, both in lower case.
pub fn split(cell: &str) -> (String, Option<String>) {
    let cell = cell.trim_matches([' ', '"', '#', '\u{A0}']).to_lowercase();
    match cell.strip_suffix([')', ']']).and_then(|rest| rest.split_once(['(', '['])) {
        Some((name, unit)) => (name.trim().to_owned(), Some(unit.trim().to_owned())),
        None => (cell, None),
    }
}

impl Quantity {
    /// What a column measures, if its default unit is `unit`.
    pub fn in_unit(unit: &str) -> Self {
        match unit {
            "s" => Self::Time,
            "cm" => Self::Length(1.0),
            "°" => Self::Angle,
            _ => Self::Plain,
        }
    }

    /// Returns the factor that converts from `unit` to the column's default unit, or `None` if `unit` is not a unit of
    /// this quantity.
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

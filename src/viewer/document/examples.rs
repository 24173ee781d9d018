//! The example paths and splits that are compiled into the program.

#[derive(Debug, PartialEq, Eq)]
pub struct Example {
    pub title: &'static str,
    pub name: &'static str,
    pub bytes: &'static [u8],
}

macro_rules! example {
    ($title:literal, $name:literal) => {
        Example { title: $title, name: $name, bytes: include_bytes!(concat!("../../../assets/", $name)) }
    };
}

/// The example paths. The first one plays when no file is given.
pub static PATHS: [Example; 4] = [
    example!("Canal fly-through (.SPL)", "CAMERA.SPL"),
    example!("Arrival (open rail)", "arrival.rail.json"),
    example!("Circuit (closed rail)", "circuit.rail.json"),
    example!("Flawed (findings to review)", "flawed.rail.json"),
];

/// The split that is used until the user opens another.
pub static DEFAULT_SPLIT: &Example = &SPLITS[2];

/// Two, three and four players.
pub static SPLITS: [Example; 3] = [
    example!("Two players", "two-players.split.json"),
    example!("Three players", "three-players.split.json"),
    example!("Four players", "four-players.split.json"),
];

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

/// A project in which each of four players follows a walking figure.
pub static WALKERS: Example = example!("Four players, each following a walker", "walkers.flyrail");

/// The files that [`WALKERS`] names.
static WALKERS_FILES: [Example; 5] = [
    example!("", "walkers.split.json"),
    example!("", "walker-1.rail.json"),
    example!("", "walker-2.rail.json"),
    example!("", "walker-3.rail.json"),
    example!("", "walker-4.rail.json"),
];

/// The example path, route or split that has this file name.
pub fn named(name: &str) -> Option<&'static Example> {
    PATHS.iter().chain(&SPLITS).chain(&WALKERS_FILES).find(|example| example.name == name)
}

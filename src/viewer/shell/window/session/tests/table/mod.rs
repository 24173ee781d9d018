//! The table: every kind of source is given to every consumer, and each result is compared with [`Timeline::at`].
//!
//! A row is an entry of [`SOURCES`], and a column is an entry of [`CONSUMERS`].

mod consumers;
mod sources;

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::DVec3;

use super::*;
use crate::stack::View;
use crate::viewer::document::{Choice, Timeline};
use crate::viewer::math::{TimelineTime, degrees_between};
use crate::viewer::shell::cli;
use consumers::CONSUMERS;
use sources::{Maker, SOURCES, Source};

const SEED: u64 = 23;
/// The level of every source: a wall across the X axis.
const WALL: &str = "v 5 -50 -50\nv 5 50 -50\nv 5 50 50\nv 5 -50 50\nf 1 2 3 4\n";
const WALL_X_METRES: f64 = 5.0;

/// One source, as files and open in the window.
struct Case {
    source: &'static Source,
    folder: tempfile::TempDir,
    file: &'static str,
    session: Session,
    /// What is shown.
    shown: Timeline,
    /// The same without the blends of a lone path, which is what is sampled and exported.
    plain: Timeline,
}

impl Case {
    fn new(source: &'static Source) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = (source.write)(&mut Maker { folder: folder.path(), seed: SEED });
        fs::write(folder.path().join("wall.obj"), WALL).unwrap();
        let files = [file, "wall.obj"].map(|name| folder.path().join(name));
        let work = load::files(&files, &LoadOptions::default(), &Default::default()).unwrap();
        let shown = Timeline::of(work.clone(), Choice::whole(&work));
        let plain = Timeline::of(work.clone(), Choice { has_blends: shown.stacks().is_some(), ..shown.choice });
        Self { source, file, session: session_in(folder.path(), work, Rc::default()), folder, shown, plain }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What a command prints. `IN` stands for the source's file, and `@` for the folder.
    fn run(&self, arguments: &str) -> Vec<u8> {
        let arguments = arguments.replace("IN", &format!("@{}", self.file));
        cli::output_of(
            arguments.split(' ').map(|word| word.strip_prefix('@').map_or(word.into(), |name| self.file(name))),
        )
    }

    fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_slice(&self.run(arguments)).unwrap()
    }

    /// How long the path or the sequence lasts.
    fn path_seconds(&self) -> f64 {
        self.plain.footage().unwrap().camera().duration_seconds()
    }

    /// Each half second within the path or the sequence. These are whole frames at every usual rate.
    fn times(&self) -> Vec<f64> {
        (1..(2.0 * self.path_seconds()).ceil() as u32).map(|step| f64::from(step) / 2.0).collect()
    }

    fn plain_camera(&self, time_seconds: f64) -> View {
        self.plain.at(TimelineTime(time_seconds), Screen::default()).camera
    }

    /// The timeline of a file that a consumer has written.
    fn read_back(&self, name: &str) -> Timeline {
        load::timeline(&[self.file(name)], &LoadOptions::default(), &Default::default()).unwrap()
    }
}

/// The two cameras must be within `centimetres` of each other, and within a fifth as many degrees.
#[track_caller]
fn is_same_camera(actual: View, expected: View, centimetres: f64, what: impl std::fmt::Display) {
    let [a, b] = [actual.pose(), expected.pose()];
    assert!(a.position.distance(b.position) * 100.0 <= centimetres, "the place, {what}: {a:?}, not {b:?}");
    let turn = degrees_between(a.forward, b.forward).max(degrees_between(a.up, b.up));
    assert!(turn <= centimetres / 5.0, "the rotation, {what}: {a:?}, not {b:?}");
    assert!(
        (actual.fov - expected.fov).abs() <= centimetres / 5.0,
        "the FOV, {what}: {}, not {}",
        actual.fov,
        expected.fov
    );
}

fn vector(value: &serde_json::Value) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|part| value[part].as_f64().unwrap()))
}

#[test]
fn every_consumer_of_every_source_agrees_with_its_timeline() {
    let mut failed = Vec::new();
    for source in SOURCES {
        let mut case = Case::new(source);
        for (name, consumer) in CONSUMERS {
            if catch_unwind(AssertUnwindSafe(|| consumer(&mut case))).is_err() {
                eprintln!("that was {name} of {}", source.name);
                failed.push((source.name, *name));
            }
        }
    }
    assert_eq!(failed, []);
}

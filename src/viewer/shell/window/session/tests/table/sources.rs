//! The rows of the table: each kind of thing that can be played.

use std::path::Path;

use serde_json::{Value, json};

/// A kind of source. To add one, add it to [`SOURCES`].
pub struct Source {
    pub name: &'static str,
    /// How long its timeline lasts.
    pub seconds: f64,
    /// Writes its files, and returns the name of the one that stands for it.
    pub write: fn(&mut Maker<'_>) -> &'static str,
}

pub const SOURCES: &[Source] = &[
    Source { name: "a rail", seconds: 4.0, write: |maker| maker.rail("a.json", json!({})) },
    Source { name: "a loop", seconds: 4.0, write: |maker| maker.rail("a.json", json!({"loop": true})) },
    Source { name: "a .SPL", seconds: 4.0, write: spl },
    Source {
        name: "a move",
        seconds: 4.0,
        write: |maker| {
            let keys = maker.points(&[0.0, 2.0, 4.0]);
            maker.write("a.json", json!({"move": {"keys": keys}}))
        },
    },
    Source {
        name: "a rail with a cut",
        seconds: 4.0,
        write: |maker| {
            let points = maker.points(&[0.0, 1.9, 1.9001, 4.0]);
            maker.write("a.json", json!({"useCubicSpline": false, "points": points}))
        },
    },
    Source { name: "an imported camera", seconds: 4.0, write: imported },
    Source { name: "a sequence with cuts and blends", seconds: 7.0, write: sequence },
    Source {
        name: "a path with a gameplay camera",
        seconds: 5.5,
        write: |maker| {
            let path = maker.rail("a.json", json!({"blendSeconds": 1.25}));
            let gameplay = json!({"location": [-300, 0, 170], "blendSeconds": 1.5, "blendFunction": "Cubic"});
            maker.write("p.flyrail", json!({"paths": [path], "gameplayCamera": gameplay}))
        },
    },
    Source {
        name: "riders",
        seconds: 4.0,
        write: |maker| {
            let path = maker.rail("a.json", json!({}));
            let players = json!([{"cameraOffset": [90, 0, 0]}, {"cameraOffset": [0, 70, 0], "timeOffsetSeconds": 1}]);
            let split = maker.write("split.json", json!({"players": players}));
            maker.write("p.flyrail", json!({"paths": [path], "split": split}))
        },
    },
    Source {
        name: "followers",
        seconds: 9.0,
        write: |maker| followers(maker, [-800.0, 1200.0], json!({"chase": {"avoidWalls": false}})),
    },
    Source {
        name: "followers on spring arms, who start with their backs to the wall",
        seconds: 9.0,
        write: |maker| followers(maker, [300.0, -900.0], json!({"chase": {"lagSeconds": 0.3}})),
    },
    Source {
        name: "a player who joins, grows and leaves, by layout rules",
        seconds: 10.0,
        write: |maker| {
            let changes = [(0.25, 1), (3.0, 2), (9.0, 0)].map(
                |(time, weight)| json!({"timeSeconds": time, "player": "P3", "weight": weight, "blendSeconds": 1}),
            );
            followers(maker, [-800.0, 1200.0], json!({"chase": {"avoidWalls": false}, "changes": changes}))
        },
    },
    Source {
        name: "a split that merges",
        seconds: 9.0,
        write: |maker| {
            let follows = json!({"P1": "statue", "P2": "hero"});
            followers(maker, [-200.0, 1800.0], json!({"follows": follows, "merge": {"distance": 600}}))
        },
    },
];

/// Writes files with seeded numbers. Its places go back and forth through the wall at x = 5 m.
pub struct Maker<'a> {
    pub folder: &'a Path,
    pub seed: u64,
}

impl Maker<'_> {
    /// The next number between `low` and `high`, from Knuth's linear congruential generator.
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (low + (high - low) * (self.seed >> 11) as f64 / (1_u64 << 53) as f64).round()
    }

    /// The place of the point `index`, in centimetres.
    fn place(&mut self, index: usize) -> [f64; 3] {
        let side = 600.0 * (index % 2) as f64;
        [side + self.between(0.0, 400.0), self.between(-300.0, 300.0), self.between(100.0, 300.0)]
    }

    fn points(&mut self, times: &[f64]) -> Vec<Value> {
        let point = |(index, time): (usize, &f64)| {
            let rotation = [self.between(-20.0, 20.0), self.between(-40.0, 40.0), self.between(-5.0, 5.0)];
            json!({"timeSeconds": time, "location": self.place(index), "rotation": rotation, "fov": self.between(60.0, 90.0)})
        };
        times.iter().enumerate().map(point).collect()
    }

    /// A rail of 4 s, which ends beyond the wall.
    fn rail(&mut self, name: &'static str, mut settings: Value) -> &'static str {
        settings["points"] = self.points(&[0.0, 1.3, 2.7, 4.0]).into();
        self.write(name, settings)
    }

    fn write(&self, name: &'static str, text: impl ToString) -> &'static str {
        std::fs::write(self.folder.join(name), text.to_string()).unwrap();
        name
    }
}

fn spl(maker: &mut Maker<'_>) -> &'static str {
    let line = |index| {
        let [x, y, z] = maker.place(index).map(|centimetres| centimetres / 100.0);
        format!("{x} {z} {y} {} {} 0\n", maker.between(-10.0, 10.0), maker.between(-40.0, 40.0))
    };
    let lines: String = (0..4).map(line).collect();
    maker.write("a.spl", format!("4\n{lines}"))
}

fn imported(maker: &mut Maker<'_>) -> &'static str {
    let row = |index: usize| {
        let [x, y, z] = maker.place(index);
        format!("{index},{x},{y},{z},0,{},0,70\n", maker.between(-40.0, 40.0))
    };
    let rows: String = (0..=4).map(row).collect();
    maker.write("a.csv", format!("time,x,y,z,pitch,yaw,roll,fov\n{rows}"))
}

fn sequence(maker: &mut Maker<'_>) -> &'static str {
    let paths = [maker.rail("a.json", json!({})), maker.rail("b.json", json!({}))];
    let clips = json!([
        {"clipId": "first", "path": paths[0], "durationSeconds": 1.9},
        {"clipId": "cut", "path": paths[1], "startSeconds": 1.9, "fromSeconds": 1, "playRate": 0.5, "durationSeconds": 2.2},
        {"clipId": "blend", "path": paths[0], "startSeconds": 4.1, "durationSeconds": 2.9, "blendSeconds": 1.2, "blendFunction": "Cubic"}]);
    maker.write("p.flyrail", json!({"paths": paths, "sequence": clips}))
}

/// A hero walks along the X axis between two `ends`, for longer than the path lasts. P2 follows them, and so does P3,
/// who has no viewport at first. `entry` has further keys of the project's `split`.
fn followers(maker: &mut Maker<'_>, ends: [f64; 2], entry: Value) -> &'static str {
    let path = maker.rail("a.json", json!({}));
    let ends = [(0, ends[0]), (9, ends[1])].map(|(time, x)| (time, x + maker.between(-50.0, 50.0)));
    let points = ends.map(|(time, x)| json!({"timeSeconds": time, "location": [x, 0, 0]}));
    let route = maker.write("route.json", json!({"useCubicSpline": false, "points": points}));
    let players = json!([{"baseCameraMode": {"location": [-300, 0, 170]}}, {}, {"cameraOffset": [150, 0, 0]}]);
    let layouts = json!([{"players": 3, "threePlayerLayout": "FavorLeft", "fovMultiplier": 0.8}]);
    let file = maker.write("split.json", json!({"requestedPlayerCount": 2, "players": players, "layouts": layouts}));
    let subjects = json!([{"subjectId": "hero", "route": route}, {"subjectId": "statue", "location": [0, 200, 0]}]);
    let mut split = json!({"file": file, "follows": {"P2": "hero", "P3": "hero"}});
    split.as_object_mut().unwrap().extend(entry.as_object().unwrap().clone());
    maker.write("p.flyrail", json!({"levels": ["wall.obj"], "paths": [path], "subjects": subjects, "split": split}))
}

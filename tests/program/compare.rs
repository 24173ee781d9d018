//! The `compare` command, on the logs of a small runtime that is written here, and that makes one mistake or another.

use glam::{DQuat, DVec3, EulerRot};
use serde_json::{Value, json};

use crate::splits::ASSETS;
use crate::{Folder, is_near, is_refused};

const TIMES: [f64; 4] = [0.0, 1.0, 3.0, 4.0];
const PLACES: [[f64; 3]; 4] = [[100.0, 0.0, 150.0], [500.0, 200.0, 200.0], [600.0, 900.0, 400.0], [0.0, 1100.0, 300.0]];
/// The pitch and the yaw.
const ANGLES: [[f64; 2]; 4] = [[0.0, 0.0], [-40.0, 70.0], [30.0, 150.0], [-10.0, 100.0]];
const FOV: f64 = 70.0;

/// The x, y, z, pitch, yaw, roll and FOV at a time.
type Row = [f64; 7];

/// The rail's camera. `curve` is a mistake in how it is interpolated, or is empty.
fn camera(time: f64, curve: &str) -> Row {
    let time = time.clamp(0.0, 4.0);
    let index = TIMES[1..3].iter().filter(|&&start| start <= time).count();
    let seconds = TIMES[index + 1] - TIMES[index];
    let u = (time - TIMES[index]) / seconds;
    let places = PLACES.map(DVec3::from);
    let tangent = |at: usize| {
        let [before, after] = [at.max(1) - 1, (at + 1).min(3)];
        let chord = places[after] - places[before];
        match (curve, at) {
            ("StraightLines", _) => places[index + 1] - places[index],
            ("SplineEnds" | "TimeKnots", 0 | 3) => chord,
            ("TimeKnots", _) => {
                let [early, late] = [before, at].map(|from| TIMES[from + 1] - TIMES[from]);
                let [arriving, leaving] = [(places[at] - places[before]) / early, (places[after] - places[at]) / late];
                (arriving * late + leaving * early) / (early + late) * seconds
            }
            _ => chord / 2.0,
        }
    };
    let place = places[index].lerp(places[index + 1], u * u * (3.0 - 2.0 * u))
        + tangent(index) * u * (1.0 - u) * (1.0 - u)
        - tangent(index + 1) * u * u * (1.0 - u);
    let [pitch, yaw] = [0, 1].map(|part| ANGLES[index][part] + (ANGLES[index + 1][part] - ANGLES[index][part]) * u);
    let turn = |[pitch, yaw]: [f64; 2]| DQuat::from_euler(EulerRot::ZYX, yaw.to_radians(), -pitch.to_radians(), 0.0);
    let (z, y, x) = turn(ANGLES[index]).slerp(turn(ANGLES[index + 1]), u).to_euler(EulerRot::ZYX);
    let [pitch, yaw, roll] = if curve == "Slerp" { [-y, z, -x].map(f64::to_degrees) } else { [pitch, yaw, 0.0] };
    [place.x, place.y, place.z, pitch, yaw, roll, FOV]
}

fn with_rail() -> Folder {
    let point = |index: usize| {
        let [pitch, yaw] = ANGLES[index];
        json!({"timeSeconds": TIMES[index], "location": PLACES[index], "rotation": [pitch, yaw, 0], "fov": FOV})
    };
    let folder = Folder::new();
    let points = [0, 1, 2, 3].map(point);
    folder.write("rail.json", &json!({"points": points}).to_string());
    folder
}

/// Logs 4 s at `rate` frames a second.
fn log(folder: &Folder, rate: u16, row_at: impl Fn(f64) -> Row) {
    let line = |frame: u16| {
        let time = f64::from(frame) / f64::from(rate);
        format!("{time:.6},{}\n", row_at(time).map(|value| format!("{value:.5}")).join(","))
    };
    folder.write("log.csv", &format!("time,x,y,z,pitch,yaw,roll,fov\n{}", String::from_iter((0..=4 * rate).map(line))));
}

/// The exit status, and what was printed.
fn compared(folder: &Folder, arguments: &str) -> (i32, Value) {
    let output = folder.command(&format!("compare {arguments} --format json")).output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap())
}

/// The codes of the causes, and all their messages.
fn causes(row_at: impl Fn(f64) -> Row) -> (Vec<String>, String) {
    let folder = with_rail();
    log(&folder, 60, row_at);
    let (status, printed) = compared(&folder, "rail.json log.csv");
    assert_eq!(status, 1);
    let all = |key: &str| {
        Vec::from_iter(printed["causes"].as_array().unwrap().iter().map(|own| own[key].as_str().unwrap().to_owned()))
    };
    (all("code"), all("message").join("\n"))
}

#[track_caller]
fn is_explained(row_at: impl Fn(f64) -> Row, codes: &[&str], words: &str) {
    let (mut found, messages) = causes(row_at);
    found.sort();
    assert!(found == codes && messages.contains(words), "{found:?}: {messages}");
}

#[test]
fn a_true_log_agrees_however_few_rows_it_has() {
    let folder = with_rail();
    for rate in [60, 2] {
        log(&folder, rate, |time| camera(time, ""));
        for files in ["rail.json log.csv", "log.csv rail.json"] {
            let (status, printed) = compared(&folder, files);
            assert_eq!((status, &printed["causes"]), (0, &json!([])));
            ["position", "turn", "fov"].into_iter().for_each(|key| is_near(&printed[key]["value"], 0.0, 0.002));
        }
    }
    log(&folder, 60, |time| {
        std::array::from_fn(|column| camera(time, "")[column] * if column < 3 { 2.0 } else { 1.0 })
    });
    assert_eq!(compared(&folder, "rail.json log.csv --path-scale 2").0, 0);
    assert!(folder.text("compare rail.json rail.json").starts_with("They agree"));
}

#[test]
fn each_distance_is_given_where_it_is_largest_and_fails_beyond_its_tolerance() {
    let folder = with_rail();
    for (column, key, [small, large]) in
        [(2, "position", [0.9, 1.1]), (5, "turn", [0.09, 0.11]), (6, "fov", [0.09, 0.11])]
    {
        for (amount, expected) in [(small, 0), (large, 1)] {
            log(&folder, 60, |time| {
                let mut row = camera(time, "");
                row[column] += amount * (1.0 - (time - 2.5).abs()).max(0.0);
                row
            });
            let (status, printed) = compared(&folder, "rail.json log.csv");
            assert_eq!((status, &printed[key]["time"], &printed["causes"]), (expected, &json!(2.5), &json!([])));
            is_near(&printed[key]["value"], amount, 0.001);
            assert_eq!(compared(&folder, "rail.json log.csv --tolerance 1.2").0, 0);
        }
    }
}

#[test]
fn a_mistake_of_time_is_named_with_its_amount() {
    is_explained(
        |time| camera(time - 1.0 / 60.0, ""),
        &["TimeOffset"],
        "log.csv is rail.json, but 0.0167 s late, which is 1 frame",
    );
    is_explained(|time| camera(time + 0.73, ""), &["TimeOffset"], "0.73 s early");
    is_explained(|time| camera(time * 1.25, ""), &["PlayRate"], "at 1.25 times");
    is_explained(|time| camera(time / 1.001, ""), &["PlayRate"], "at 0.999 times");
    is_explained(|time| camera((time - 0.5) * 1.2, ""), &["PlayRate", "TimeOffset"], "at 1.2 times");
}

#[test]
fn a_mistake_of_space_or_of_the_lens_is_named() {
    let changed = |change: fn(Row) -> Row| move |time| change(camera(time, ""));
    is_explained(
        changed(|[x, y, z, a, b, c, f]| [x / 100.0, y / 100.0, z / 100.0, a, b, c, f]),
        &["Units"],
        "in metres",
    );
    is_explained(changed(|[x, y, z, a, b, c, f]| [x, z, y, a, b, c, f]), &["Axes"], "x, z and y");
    is_explained(changed(|[x, y, z, a, b, c, f]| [x, -y, z, a, -b, -c, f]), &["Axes"], "x, -y and z");
    is_explained(
        changed(|[x, y, z, a, b, c, f]| [y / 100.0, z / 100.0, -x / 100.0, a, b, c, f]),
        &["Axes", "Units"],
        "y, z and -x",
    );
    let with_fov = |aspect: f64, late: f64| {
        move |time: f64| {
            let mut row = camera(time - late, "");
            row[6] = 2.0 * ((FOV / 2.0).to_radians().tan() * aspect).atan().to_degrees();
            row
        }
    };
    is_explained(with_fov(9.0 / 16.0, 0.0), &["VerticalFov"], "is the vertical angle");
    is_explained(with_fov(16.0 / 9.0, 0.0), &["VerticalFov"], "shows more");
    is_explained(with_fov(9.0 / 16.0, 1.0 / 30.0), &["TimeOffset", "VerticalFov"], "2 frames");
}

#[test]
fn another_interpolation_is_named() {
    for code in ["SplineEnds", "StraightLines", "TimeKnots", "Slerp"] {
        is_explained(|time| camera(time, code), &[code], "but");
    }
}

#[test]
fn a_shot_that_is_simply_another_has_no_cause() {
    let shifted = |time: f64| {
        let mut row = camera(time, "");
        row[2] += 40.0;
        row
    };
    is_explained(shifted, &[], "");
    is_explained(|time| [time * 90.0, time.sin() * 300.0, 170.0, 0.0, time * 20.0, 0.0, FOV], &[], "");
}

#[test]
fn the_example_cutscene_agrees_with_its_samples_and_its_exports_through_its_cuts() {
    let folder = Folder::new();
    let run = |before: &str, after: &str| {
        let mut command = folder.command(before);
        command.arg(format!("{ASSETS}/cutscene.flyrail")).args(after.split(' ')).output().unwrap()
    };
    let samples = String::from_utf8(run("sample", "--fps 60 --format csv").stdout).unwrap();
    folder.write("log.csv", &samples);
    for name in ["out.json", "out.glb"] {
        run("convert", &format!("--tolerance 0.5 -o {name}"));
    }
    for name in ["log.csv", "out.json", "out.glb"] {
        let output = run("compare", name);
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stdout));
    }
    let rows: Vec<_> = samples.lines().map(|line| line.split_once(',').unwrap()).collect();
    let late = (0..rows.len()).map(|row| format!("{},{}\n", rows[row].0, rows[if row < 2 { row } else { row - 1 }].1));
    folder.write("log.csv", &String::from_iter(late));
    let told = String::from_utf8(run("compare", "log.csv").stdout).unwrap();
    assert!(told.lines().count() == 2 && told.ends_with("0.0167 s late, which is 1 frame\n"), "{told}");
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let folder = with_rail();
    folder.write("log.csv", "time,x,y,z,pitch,yaw,roll,fov\n0,0,0,0,0,0,0,90\n1,0,oops,0,0,0,0,90\n");
    is_refused(&mut folder.command("compare rail.json log.csv"), &["log.csv:3"]);
}

//! Formats the output of `measure` as JSON or CSV.

use std::io::{self, Write};

use super::results::{Nullable, with_clip, with_issues};
use crate::camera::Space;
use crate::diagnostic::Issue;
use crate::format::json::write::Object;
use crate::viewer::files::formats::csv_track::clip_columns;
use crate::viewer::motion::sequence::SequencePath;
use crate::viewer::review::measure::{Peak, Peaks, Reading, Sighting};
use crate::viewer::review::player_measures::PlayerReading;

/// All that is measured at one time.
pub struct Sample<'a> {
    pub time_seconds: f64,
    /// It is `None` if there is no path, or if that has ended while the players go on.
    pub reading: Option<Reading>,
    pub sightings: Vec<Sighting>,
    /// Each with the player's id.
    pub players: Vec<(&'a str, PlayerReading)>,
}

/// Streams `samples` while they are computed. There are no `peaks` without a path.
pub fn json<'a>(
    out: &mut dyn Write,
    sequence: Option<&SequencePath>,
    samples: impl Iterator<Item = Sample<'a>>,
    peaks: Option<Peaks>,
    issues: &[Issue],
) -> io::Result<()> {
    let subject = |object: Object, own: &Sighting| {
        let line = Object::line()
            .with("location", &(Space::Unreal.position_from_world(own.focus) + 0.0).to_array())
            .with("screen", &Nullable(own.screen.map(|at| at.to_array())))
            .with("visible", &own.visible)
            .with("size", &own.size);
        object.with(&own.id, &line)
    };
    let player = |object: Object, (id, own): &(&str, PlayerReading)| {
        let line = Object::line()
            .with("aheadSeconds", &Nullable(own.ahead_seconds))
            .with("arm", &Nullable(own.arm))
            .with("triangles", &own.load.triangles)
            .with("meshes", &own.load.meshes);
        object.with(id, &line)
    };
    let line = |Sample { time_seconds, reading, sightings, players }: Sample<'_>| {
        let reading = reading.as_ref();
        let object = Object::line()
            .with("time", &(time_seconds + 0.0))
            .with("speed", &Nullable(reading.map(|own| own.speed)))
            .with("acceleration", &Nullable(reading.map(|own| own.acceleration)))
            .with("turnRate", &Nullable(reading.map(|own| own.turn_rate)))
            .with("clearance", &Nullable(reading.and_then(|own| own.clearance)))
            .with("subjects", &sightings.iter().fold(Object::line(), subject))
            .with("players", &players.iter().fold(Object::line(), player));
        with_clip(object, sequence, time_seconds)
    };
    let peak = |peak: Peak| Object::line().with("value", &peak.value).with("time", &peak.time_seconds);
    let peaks = peaks.map(|peaks| {
        Object::line()
            .with("speed", &peak(peaks.speed))
            .with("acceleration", &peak(peaks.acceleration))
            .with("turnRate", &peak(peaks.turn_rate))
            .with("clearance", &Nullable(peaks.clearance.map(peak)))
    });
    let object =
        Object::block().with_streamed_lines("samples", samples.map(line), |text| out.write_all(text.as_bytes()))?;
    out.write_all(with_issues(object.with("peaks", &Nullable(peaks)), issues).as_bytes())
}

/// A row for each reading. The clearance is left empty without a level.
pub fn csv(
    out: &mut dyn Write,
    sequence: Option<&SequencePath>,
    readings: impl Iterator<Item = Reading>,
) -> io::Result<()> {
    let (clip_names, clip_cells) = clip_columns(sequence);
    writeln!(out, "time,speed,acceleration,turnRate,clearance{clip_names}")?;
    for Reading { time_seconds, speed, acceleration, turn_rate, clearance } in readings {
        let clearance = clearance.map(|centimetres| centimetres.to_string()).unwrap_or_default();
        writeln!(
            out,
            "{},{speed},{acceleration},{turn_rate},{clearance}{}",
            time_seconds + 0.0,
            clip_cells(time_seconds)
        )?;
    }
    Ok(())
}

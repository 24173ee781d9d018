//! Formats the output of `measure` as JSON or CSV.

use std::io::{self, Write};

use super::results::{Nullable, with_clip, with_issues};
use crate::camera::Space;
use crate::diagnostic::Issue;
use crate::format::json::write::Object;
use crate::viewer::files::formats::csv_track::clip_columns;
use crate::viewer::motion::sequence::SequencePath;
use crate::viewer::review::measure::{Peak, Peaks, Reading, Sighting};

/// Streams `readings` while they are computed.
pub fn json(
    out: &mut dyn Write,
    sequence: Option<&SequencePath>,
    readings: impl Iterator<Item = (Reading, Vec<Sighting>)>,
    peaks: &Peaks,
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
    let line = |(reading, sightings): (Reading, Vec<Sighting>)| {
        let object = Object::line()
            .with("time", &(reading.time_seconds + 0.0))
            .with("speed", &reading.speed)
            .with("acceleration", &reading.acceleration)
            .with("turnRate", &reading.turn_rate)
            .with("clearance", &Nullable(reading.clearance))
            .with("subjects", &sightings.iter().fold(Object::line(), subject));
        with_clip(object, sequence, reading.time_seconds)
    };
    let peak = |peak: Peak| Object::line().with("value", &peak.value).with("time", &peak.time_seconds);
    let peaks = Object::line()
        .with("speed", &peak(peaks.speed))
        .with("acceleration", &peak(peaks.acceleration))
        .with("turnRate", &peak(peaks.turn_rate))
        .with("clearance", &Nullable(peaks.clearance.map(peak)));
    let object =
        Object::block().with_streamed_lines("samples", readings.map(line), |text| out.write_all(text.as_bytes()))?;
    out.write_all(with_issues(object.with("peaks", &peaks), issues).as_bytes())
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

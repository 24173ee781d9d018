//! Writes a path as CSV, with one row for each sample.

use std::io::{self, Write};

use crate::camera::Sample;
use crate::diagnostic::Blocked;
use crate::format::json::write::push_number;
use crate::viewer::files::conversion::{Conversion, ConvertOptions, Written};
use crate::viewer::motion::{PathKind, SampledPath, UncheckedPath};

/// Writes a row for each of `samples`, under the names of the columns.
pub fn write_samples(out: &mut dyn Write, kind: &PathKind, samples: impl Iterator<Item = Sample>) -> io::Result<()> {
    let angles = kind.angle_names.join(",");
    writeln!(
        out,
        "time,x,y,z,{angles},fov,alpha,segment,forwardX,forwardY,forwardZ,upX,upY,upZ,blendSeconds,looped,endReached"
    )?;
    let mut row = String::new();
    for sample in samples {
        let Sample {
            time_seconds,
            position,
            rotation,
            fov,
            alpha,
            segment,
            forward,
            up,
            blend_seconds,
            looped,
            end_reached,
            ..
        } = sample;
        let groups: [&[f64]; 7] = [
            &[time_seconds],
            &position.to_array(),
            &rotation,
            &[fov, alpha, segment as f64],
            &forward.to_array(),
            &up.to_array(),
            &[blend_seconds],
        ];
        row.clear();
        for number in groups.into_iter().flatten() {
            push_number(number + 0.0, &mut row);
            row.push(',');
        }
        writeln!(out, "{row}{looped},{end_reached}")?;
    }
    Ok(())
}

pub fn write(shot: &Conversion, options: &ConvertOptions, _extension: &str) -> Result<Written, Blocked> {
    let mut rail = shot.linear_rail(options.tolerance())?;
    // Turn looping off, or the last sample would wrap round and be written with time 0.
    rail.config.looping = false;
    rail.config.clamp_time = true;
    let times: Vec<_> = rail.points.iter().map(|point| point.time_seconds).collect();
    let path = shot.checked(UncheckedPath::Rail(rail))?;
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    _ = write_samples(&mut bytes, path.kind(), times.into_iter().map(|time| path.camera().sample(time)));
    Ok(Written::new(bytes, SampledPath::of_path(&path)))
}

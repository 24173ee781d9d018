//! Reads and writes a rail's points as the text that Unreal's editor copies and pastes for a whole array:
//! `((PointId="a",TimeSeconds=0,Location=(X=0,Y=0,Z=0),Rotation=(Pitch=0,Yaw=0,Roll=0),FOV=90),…)`.
//!
//! The text has no room for the rail's settings. Unreal may leave out a field that has its default value.

mod syntax;

use std::collections::BTreeSet;

use glam::DVec3;

use super::conversion::{Conversion, ConvertOptions, Track, TrackOptions, Written};
use super::detect::FileStart;
use crate::camera::{AXES, DEFAULT_FOV, Rotator};
use crate::diagnostic::{Blocked, Code, Issue, quoted};
use crate::format::{MAX_POINTS, pin};
use crate::rail::{Rail, RailConfig, RailPoint, RotationBlend, SplineKnots};
use crate::viewer::motion::{SampledPath, UncheckedPath};
use crate::viewer::words::{brief, listed};
use syntax::Parser;

pub use syntax::write_triple;

/// Whether `text` starts as an array of structs does, with or without the array's own name.
pub fn is_array(text: &str) -> bool {
    let mut parser = Parser::new(text);
    parser.name();
    let inside = parser.rest().strip_prefix('(').and_then(|rest| rest.trim_start().strip_prefix('('));
    inside.is_some_and(|inside| inside.starts_with(')') || Parser::new(inside).name().is_some_and(syntax::is_name))
}

pub fn recognises(start: &FileStart) -> bool {
    start.plain_text().is_some_and(is_array)
}

/// Reads the points. A field that flyrail does not know becomes one of the point's own keys, and the first such field
/// gives a warning.
pub fn read_points(text: &str) -> Result<(Vec<RailPoint>, Option<Issue>), Issue> {
    let mut parser = Parser::new(text);
    let mut points = Vec::new();
    let mut first_unknown = None;
    parser.name();
    parser.list(|parser| {
        if points.len() == MAX_POINTS {
            return Err(parser.fault(
                Code::LimitExceeded,
                parser.rest(),
                format!("the array is over the limit of {MAX_POINTS} points"),
            ));
        }
        read_point(parser, &mut first_unknown).map(|point| points.push(point))
    })?;
    if !parser.rest().is_empty() {
        return Err(parser.fault(Code::Syntax, parser.rest(), "this comes after the end of the array"));
    }
    let warning = first_unknown.map(|name| {
        let known = "PointId, TimeSeconds, Location, Rotation and FOV";
        parser.fault(
            Code::UnknownKey,
            name,
            format!("{} is kept, and has no effect; a point has {known}", quoted(name)),
        )
    });
    Ok((points, warning))
}

fn read_point<'a>(parser: &mut Parser<'a>, first_unknown: &mut Option<&'a str>) -> Result<RailPoint, Issue> {
    let mut point = RailPoint::new(0.0, DVec3::ZERO);
    parser.fields(|parser, name| {
        match name.to_ascii_lowercase().as_str() {
            // `None` is how Unreal writes an empty name.
            "pointid" => point.id = Some(parser.text()?).filter(|id| id != "None").unwrap_or_default(),
            "timeseconds" => point.time_seconds = parser.number()?,
            "location" => point.location = read_triple(parser, &AXES)?.into(),
            "rotation" => point.rotation = Rotator::from_array(read_triple(parser, &Rotator::PARTS)?),
            "fov" => point.fov = parser.number()?,
            _ => {
                let json = parser.json(0)?.to_string();
                if let Some(pinned) = pin::read(name, &json) {
                    point.pinned |= pinned;
                } else {
                    first_unknown.get_or_insert(name);
                    point.extras.push(None, name.to_owned(), json);
                }
            }
        }
        Ok(())
    })?;
    Ok(point)
}

fn read_triple(parser: &mut Parser<'_>, names: &[&str; 3]) -> Result<[f64; 3], Issue> {
    let mut parts = [0.0; 3];
    parser.fields(|parser, name| {
        let index = names.iter().position(|own| own.eq_ignore_ascii_case(name)).ok_or_else(|| {
            parser.fault(Code::Syntax, name, format!("{} must be one of {}", quoted(name), names.join(", ")))
        })?;
        parser.number().map(|number| parts[index] = number)
    })?;
    Ok(parts)
}

pub fn read(text: &str, id: String, options: &TrackOptions) -> Result<Track, Issue> {
    let (points, warning) = read_points(text)?;
    let config = RailConfig { default_fov: options.fov.unwrap_or(DEFAULT_FOV), ..RailConfig::new(id) };
    Ok(Track {
        is_authored: true,
        warnings: Vec::from_iter(warning),
        notes: vec!["an array has only points, so the rail has the default settings: cubic, and no loop".to_owned()],
        ..Track::new(Rail::new(config, points))
    })
}

/// The rail's points, with their own keys. Each gets the FOV that it plays with, since the default is not in the text.
pub fn write_points(rail: &Rail) -> String {
    let write_point = |point: &RailPoint| {
        let fov = if point.fov == 0.0 { rail.config.default_fov } else { point.fov };
        let own = point.extras.iter().filter(|&(key, _)| syntax::is_name(key));
        let own =
            own.filter_map(|(key, json)| Some(format!(",{key}={}", syntax::write(&serde_json::from_str(json).ok()?))));
        format!(
            "(PointId={},TimeSeconds={},Location={},Rotation={},FOV={}{})",
            syntax::write(&point.id.as_str().into()),
            syntax::write_number(point.time_seconds),
            write_triple(&AXES, point.location.to_array()),
            write_triple(&Rotator::PARTS, point.rotation.to_array()),
            syntax::write_number(fov),
            own.collect::<String>(),
        )
    };
    format!("({})", rail.points.iter().map(write_point).collect::<Vec<_>>().join(","))
}

/// Says which of the rail's settings must be set by hand for the points to play as they do here.
fn settings_note(rail: &Rail) -> Option<String> {
    let config = &rail.config;
    let last_seconds = rail.points.last().map_or(0.0, |point| point.time_seconds);
    let duration = format!("durationSeconds {}", brief(config.duration_seconds));
    let settings = [
        (!config.use_cubic_spline, "useCubicSpline off"),
        (config.looping, "loop on"),
        (config.orient_to_tangent, "orientToTangent on"),
        (config.duration_seconds != 0.0 && config.duration_seconds != last_seconds, &duration),
        (config.spline_knots != SplineKnots::default(), "splineKnots time"),
        (config.rotation_blend != RotationBlend::default(), "rotationBlend slerp"),
    ];
    let needed: Vec<_> = settings.into_iter().filter(|setting| setting.0).map(|setting| setting.1).collect();
    (!needed.is_empty()).then(|| format!("the array has only the points; play them with {}", needed.join(", ")))
}

impl Conversion {
    /// The shot as a rail whose points can go into an array, with notes on how to play it and on what it loses. A
    /// rail's own points are thinned only on request.
    pub fn points_for_array(&self, tolerance: Option<f64>) -> Result<(Rail, Vec<String>), Blocked> {
        let own = self.unscaled().and_then(|path| path.rail()).filter(|_| tolerance.is_none());
        let (rail, losses) = own.map_or_else(|| self.rail(tolerance), |own| Ok((own.clone(), Vec::new())))?;
        let own_keys = rail.points.iter().flat_map(|point| point.extras.iter());
        let misfits: BTreeSet<_> = own_keys.map(|(key, _)| key).filter(|key| !syntax::is_name(key)).collect();
        let misfits = (!misfits.is_empty()).then(|| {
            format!(
                "these own keys are not kept, since no field can have their names: {}",
                listed(misfits.into_iter().map(quoted))
            )
        });
        let notes = settings_note(&rail).into_iter().chain(losses).chain(misfits).collect();
        Ok((rail, notes))
    }
}

pub fn write(shot: &Conversion, options: &ConvertOptions, _extension: &str) -> Result<Written, Blocked> {
    let (rail, notes) = shot.points_for_array(options.tolerance)?;
    let bytes = write_points(&rail).into_bytes();
    Ok(Written { notes, ..Written::new(bytes, SampledPath::of_path(&shot.checked(UncheckedPath::Rail(rail))?)) })
}

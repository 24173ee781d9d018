//! The JSON of a project's subjects, and of the watches and screens that go with them.

use std::io;
use std::path::{Path, PathBuf};

use crate::camera::{AXES, Extras};
use crate::diagnostic::{Code, quoted};
use crate::format::json::write::Object;
use crate::format::json::{Record, Unknown, Value};
use crate::math::{LARGEST, is_usable};
use crate::split::Screen;
use crate::viewer::document::project::Entry;
use crate::viewer::document::subject::{
    MOST_SCREENS, MOST_SUBJECTS, MOST_WATCHES, Model, SUBJECT_HEIGHTS, Subject, SubjectKind, Watch,
};
use crate::viewer::math::PathTime;
use crate::viewer::motion::PathSettings;
use crate::viewer::pixels::{MAX_SIDE, width_and_height};

const SUBJECT_KEYS: &[&str] = &["subjectId", "location", "node", "route", "height", "focus", "model", "animation"];
const WATCH_KEYS: &[&str] = &["subject", "fromSeconds", "toSeconds"];

type Route = Entry<PathSettings>;

/// `read_route` reads the entry of a route's file, and `resolved` gives the file that a name stands for.
pub fn read_subjects(
    value: Value<'_>,
    read_route: impl Fn(Value<'_>) -> Option<Route> + Sync,
    resolved: impl Fn(String) -> PathBuf + Sync,
) -> Option<Vec<Subject<Route>>> {
    value.has_at_most(MOST_SUBJECTS, "subjects").then_some(())?;
    let subjects = value.list(|_, value| {
        let record = Record::of(value, SUBJECT_KEYS, Unknown::Warn)?;
        let mut extras = Extras::default();
        record.require("subjectId");
        let kind = match ["location", "node", "route"].map(|key| record.value(key)) {
            [Some(own), None, None] => {
                let parts = record.triple("location", &AXES, &mut extras);
                SubjectKind::Location(if parts.into_iter().all(is_usable) {
                    parts.into()
                } else {
                    own.mismatch(format_args!("within ±{LARGEST:e}"))?
                })
            }
            [None, Some(node), None] => SubjectKind::Node(node.read()?),
            [None, None, Some(route)] => {
                let animation = record.value("animation").and_then(|name| name.read());
                let file = record.value("model").and_then(|name| name.read()).map(&resolved);
                SubjectKind::Route(read_route(route)?, file.map(|file| Model { file, animation, level: None }))
            }
            _ => return value.mismatch("a subject with just one of \"location\", \"node\" and \"route\""),
        };
        let id = record.value("subjectId")?;
        let mut subject = Subject::new(id.read()?, kind);
        if subject.id.trim().is_empty() {
            return id.mismatch("a name");
        }
        for key in ["model", "animation"].into_iter().filter(|_| subject.model().is_none()) {
            if let Some(unused) = record.value(key) {
                unused.keep_as_unknown(key, "on a route with a model", &mut extras);
            }
        }
        record.set_within("height", SUBJECT_HEIGHTS, &mut subject.height);
        record.set_within("focus", 0.0..=1.0, &mut subject.focus);
        record.keep_unknown(None, &mut extras);
        Some(Subject { extras, ..subject })
    })?;
    for (index, subject) in subjects.iter().enumerate() {
        if let Some(first) = subjects[..index].iter().position(|other| other.id == subject.id) {
            let id = quoted(&subject.id);
            value.refuse(
                Code::InvalidValue,
                format!("subjects[{index}].subjectId is {id}, as is subjects[{first}]'s; give each their own"),
            );
        }
    }
    Some(subjects)
}

/// `write_route` adds the key `route`, and `named` gives the name by which the project refers to a file.
pub fn write_subject(
    subject: &Subject<Route>,
    write_route: impl Fn(Object, &Route) -> io::Result<Object>,
    named: impl Fn(&Path) -> io::Result<String>,
) -> io::Result<Object> {
    let object = Object::line().with("subjectId", &subject.id);
    let object = match &subject.kind {
        SubjectKind::Location(location) => object.with_triple("location", AXES, location.to_array(), &subject.extras),
        SubjectKind::Node(name) => object.with("node", name),
        SubjectKind::Route(route, model) => write_route(object, route)?
            .with_any("model", model.as_ref().map(|model| named(&model.file)).transpose()?)
            .with_any("animation", model.as_ref().and_then(|model| model.animation.clone())),
    };
    Ok(object
        .with_any("height", Some(subject.height).filter(|&height| height != Subject::<Route>::DEFAULT_HEIGHT))
        .with_any("focus", Some(subject.focus).filter(|&focus| focus != Subject::<Route>::DEFAULT_FOCUS))
        .with_extras(&subject.extras, None))
}

/// A watch is an object or, as a shorthand, just the subject's id.
pub fn read_watches(value: Value<'_>) -> Option<Vec<Watch>> {
    value.has_at_most(MOST_WATCHES, "watches").then_some(())?;
    value.list(|_, value| {
        if value.is_text() {
            return Some(Watch { subject: value.read()?, ..Watch::default() });
        }
        let record = Record::of(value, WATCH_KEYS, Unknown::Warn)?;
        let mut watch = Watch::default();
        record.require("subject");
        record.set("subject", &mut watch.subject);
        let mut earliest = 0.0;
        watch.ends = ["fromSeconds", "toSeconds"].map(|key| {
            record.value(key)?;
            record.set_within(key, earliest..=LARGEST, &mut earliest);
            Some(PathTime(earliest))
        });
        record.keep_unknown(None, &mut watch.extras);
        Some(watch)
    })
}

pub fn write_watch(watch: &Watch) -> Object {
    let [from, to] = watch.ends.map(|end| end.map(PathTime::seconds));
    Object::line()
        .with("subject", &watch.subject)
        .with_any("fromSeconds", from)
        .with_any("toSeconds", to)
        .with_extras(&watch.extras, None)
}

pub fn read_screens(value: Value<'_>) -> Option<Vec<Screen>> {
    value.has_at_most(MOST_SCREENS, "screens").then_some(())?;
    value.list(|_, value| {
        let screen = width_and_height(&value.read::<String>()?, MAX_SIDE);
        screen.or_else(|| {
            value.mismatch(format_args!("a size such as \"1280x800\", with each side from 1 to {MAX_SIDE}"))
        })
    })
}

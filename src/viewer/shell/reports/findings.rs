//! Formats the output of `check`: sorts the findings, locates each in its file, and writes them as JSON or as a
//! summary.

use std::collections::HashMap;
use std::path::Path;

use super::results::{self, Nullable};
use crate::diagnostic::{Issue, Place};
use crate::format::json::Record;
use crate::format::json::write::Object;
use crate::format::text::{self, offset_of};
use crate::format::{json, rail, read_bytes, spl, split};
use crate::split::Screen;
use crate::viewer::document::Timeline;
use crate::viewer::review::{Finding, start_of};
use crate::viewer::words::counted;

/// Only this many findings get a line and column, since each one needs a scan of its file.
const MOST_PLACED: usize = 200;

/// The review of one path with one split.
pub struct Reviewed {
    pub timeline: Timeline,
    /// The project's file, as the user named it.
    pub project: Option<String>,
    pub screen: Screen,
    pub findings: Vec<Finding>,
    /// The number of further findings that the project has dismissed.
    pub dismissed: usize,
    /// Whether the path has been reviewed with another split before this one.
    pub is_repeat: bool,
    /// A JPEG for each of the first findings.
    pub pictures: Vec<Vec<u8>>,
}

/// A file's text, and where each of its points or players starts in it. For a move, those are its keys.
fn items(file: &Path, is_move: bool) -> Option<(String, Vec<usize>)> {
    let bytes = file.is_file().then(|| read_bytes(file).ok())??;
    let text = text::decode(&bytes)?.into_owned();
    if !json::looks_like_json(&text) {
        return spl_point_offsets(&text).map(|offsets| (text, offsets));
    }
    let read = json::read(&text, |root| {
        let list = |record: Record<'_>, key| record.value(key).map(|list| list.item_offsets());
        if !is_move && !root.has("points") {
            return Ok(list(root.record_with(split::KEYS, split::ADDED)?, "players"));
        }
        let record = root.record_with(rail::KEYS, rail::ADDED)?;
        if !is_move {
            return Ok(list(record, "points"));
        }
        Ok(record.value("move").and_then(|authored| Some(authored.member(&["keys"])?.item_offsets())))
    });
    Some((text, read.ok()?.0?))
}

/// The findings in order of time, and then the advice. Each is paired with an issue that gives the place of its point
/// or player in the file.
pub fn in_order(reviewed: &[Reviewed]) -> Vec<(&Finding, Issue)> {
    let mut all: Vec<_> =
        reviewed.iter().flat_map(|shot| shot.findings.iter().map(move |finding| (shot, finding))).collect();
    all.sort_by(|a, b| a.1.is_advice().cmp(&b.1.is_advice()).then(start_of(a.1).total_cmp(&start_of(b.1))));
    let mut files = HashMap::new();
    let mut issues = Vec::new();
    for (Reviewed { timeline, project, .. }, finding) in all {
        let path = finding.path_in(timeline).filter(|_| finding.player.is_none());
        let is_move = path.is_some_and(|path| path.content.as_move().is_some());
        let (origin, index) = match path {
            _ if let Some(project) = project.clone().filter(|_| !finding.elements.is_empty()) => (project, None),
            Some(path) => (path.origin(), finding.point),
            None => (timeline.work.split.origin(), finding.player),
        };
        let items = files.entry(origin.clone()).or_insert_with(|| items(Path::new(&origin), is_move));
        let place = items
            .as_ref()
            .filter(|_| issues.len() < MOST_PLACED)
            .and_then(|(text, offsets)| Some(Place::at(text, *offsets.get(index?)?)));
        issues
            .push((finding, Issue { place, ..Issue::new(finding.code, finding.message.to_string()).in_file(&origin) }));
    }
    issues
}

/// The JSON output of `check`. `issues` are the issues of the files themselves.
pub fn json(findings: &[(&Finding, Issue)], advice: &[(&Finding, Issue)], issues: &[Issue]) -> String {
    let line = |(finding, issue): &(&Finding, Issue)| {
        results::issue_line(issue)
            .with("time", &Nullable(finding.span.map(|span| span.start.seconds())))
            .with("endTime", &Nullable(finding.span.map(|span| span.end.seconds())))
            .with("file", &Nullable(issue.file.clone()))
            .with("line", &Nullable(issue.place.as_ref().map(|place| place.line)))
            .with("point", &Nullable(finding.point))
            .with("player", &Nullable(finding.player.map(|_| finding.id.player.clone())))
            .with("mesh", &Nullable(finding.mesh.clone()))
            .with("subject", &Nullable(finding.subject.clone()))
            .with("screen", &Nullable(finding.screen.map(Screen::spelt)))
            .with("clip", &Nullable(finding.clip.map(|_| finding.id.clip.clone())))
            .with_any("element", Some(finding.id.element.clone()).filter(|element| !element.is_empty()))
    };
    let object =
        Object::block().with_lines("findings", findings.iter().map(line)).with_lines("advice", advice.iter().map(line));
    results::with_issues(object, issues)
}

/// How many findings there are of each severity, in words. Advice is not counted.
pub fn summary(reviewed: &[Reviewed]) -> String {
    let all = || reviewed.iter().flat_map(|shot| &shot.findings).filter(|finding| !finding.is_advice());
    let errors = all().filter(|finding| finding.is_error()).count();
    let counts = [(errors, "error"), (all().count() - errors, "warning")].into_iter().filter(|count| count.0 > 0);
    let counts: Vec<_> = counts.map(|(count, noun)| counted(count, noun)).collect();
    let dismissed = Some(reviewed.iter().map(|shot| shot.dismissed).sum::<usize>()).filter(|&count| count > 0);
    let found = if counts.is_empty() { "no findings".to_owned() } else { counts.join(" and ") };
    found + &dismissed.map(|count| format!(", and {count} dismissed")).unwrap_or_default()
}

/// Where each point starts in `text`, if each has a line to itself.
fn spl_point_offsets(text: &str) -> Option<Vec<usize>> {
    let head = spl::Head::find(text).ok()?;
    let offsets: Vec<_> =
        spl::lines(head.body).filter(|line| !spl::is_column_names(line)).map(|line| offset_of(line, text)).collect();
    (offsets.len() == head.count).then_some(offsets)
}

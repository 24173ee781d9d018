//! Loads and reviews files for `flyrail check`. Each path is reviewed in all the levels, and each split on each path.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::pictures;
use crate::diagnostic::{Blocked, Issue};
use crate::split::Screen;
use crate::viewer::document::view::Display;
use crate::viewer::document::{Choice, Document, Limit, Opened, TimeGrid, Timeline, Viewing, Work};
use crate::viewer::draw::frame::{Frame, FrameSource};
use crate::viewer::draw::render::{GpuError, Renderer};
use crate::viewer::files::formats::{self, Reader};
use crate::viewer::files::{LoadOptions, PathOrSplit, PathSource, Progress, load, open_file};
use crate::viewer::math::TimelineTime;
use crate::viewer::motion::{AnyPath, PathSettings};
use crate::viewer::review::{self, ReviewInput};
use crate::viewer::shell::reports::Reviewed;

/// The size of a finding's picture.
const PICTURE: Screen = Screen::new(768, 432);

/// Options from the command line. They override a project's own settings.
pub struct CheckOptions {
    pub load: LoadOptions,
    pub limits: Vec<(Limit, f64)>,
    pub screen: Option<Screen>,
}

pub struct Checked {
    pub reviewed: Vec<Reviewed>,
    /// The issues of the files themselves, without duplicates.
    pub issues: Vec<Issue>,
    /// The level files, and all the files that they refer to.
    pub level_files: Vec<PathBuf>,
    /// The names of the paths that a project has beside its sequence, and that were therefore not reviewed.
    pub unplayed: Vec<String>,
}

/// Reviews `files`. Each project is reviewed separately, together with all the given files that are not projects.
pub fn files(files: &[PathBuf], options: &CheckOptions) -> Result<Checked, Blocked> {
    let mut loose = load::nothing()?;
    let mut splits = Vec::new();
    let mut projects = Vec::new();
    let mut issues = Vec::new();
    // The camera is chosen among all the levels, once they have been read.
    let single_file_options = LoadOptions { skips_camera: true, ..options.load.clone() };
    for file in files {
        let mut read = || {
            if let Reader::Library = formats::reader_of(file) {
                match PathOrSplit::read(file, options.load.path_settings(PathSettings::default()))? {
                    PathOrSplit::Path(path) => loose.paths.push(path),
                    PathOrSplit::Split(split) => splits.push(split),
                }
                return Ok(());
            }
            let work = load::files(std::slice::from_ref(file), &single_file_options, &Progress::default())?;
            if work.project.is_some() {
                projects.push(work)
            } else {
                loose.levels.extend(work.levels);
                loose.paths.extend(work.paths);
                loose.settings.sound = work.settings.sound.or(loose.settings.sound.take());
                if work.settings.hud.is_some() {
                    (loose.settings.hud, loose.hud_images) = (work.settings.hud, work.hud_images);
                }
            }
            Ok::<(), Blocked>(())
        };
        issues.extend(read().err().into_iter().flat_map(|blocked| blocked.issues));
    }
    if !issues.is_empty() {
        return Err(Blocked { issues });
    }
    let names_path = !loose.paths.is_empty();
    load::add_camera_of_levels(&mut loose, &options.load)?;
    if projects.is_empty() {
        options.load.check_used(PathSource::of(&loose), &loose.levels)?;
        projects.push(load::nothing()?);
    }
    let level_files = projects.iter().chain([&loose]).flat_map(Work::level_files).map(Path::to_owned).collect();
    let mut reviewed: Vec<Reviewed> = Vec::new();
    let mut unplayed = Vec::new();
    for project in projects {
        let screen = options
            .screen
            .or(project.project.as_ref().map(|project| project.content.view.display.screen))
            .unwrap_or_default();
        let own_split = project.has_own_split().then(|| project.opening_shot().map(|path| path.id));
        let opening_path = project.opening_path;
        let mut beside = loose.clone();
        beside.paths.retain(|path| !path.came_with_level || project.opening_shot().is_none());
        let work = load::merged(Some(project), beside);
        let named: Vec<_> = loose.paths.iter().filter_map(|path| Some(work.copy_of(path)?.id)).collect();
        let choice = Choice { path: named.first().copied().filter(|_| names_path), ..Choice::whole(&work) };
        let timeline = Timeline::of(Work { opening_path, ..work }, choice);
        timeline.check_entries()?;
        let mut work = Work::clone(&timeline.work);
        work.settings.screens.retain(|_| options.screen.is_none());
        for &(limit, value) in options.limits.iter() {
            work.settings.limits[limit] = value;
        }
        issues.extend(work.project.iter().flat_map(|project| project.warnings.clone()));
        issues.extend(
            work.levels
                .iter()
                .flat_map(|level| level.warnings.clone())
                .chain(work.paths.iter().flat_map(|path| work.issues_of(path))),
        );

        issues.extend(work.settings.sound.iter().filter_map(|track| track.warning.clone()));
        issues.extend(work.hud_warnings());
        let project_name = work.project.as_ref().map(Opened::origin);
        // A sequence stands for its project, unless a path is named beside it.
        let plays_sequence = !work.clips.is_empty() && !names_path;
        let is_unplayed =
            |path: &&Opened<AnyPath>| plays_sequence && work.clips.iter().all(|clip| clip.path_id() != Some(path.id));
        unplayed.extend(work.shots().filter(is_unplayed).map(|path| path.name.clone()));
        let whole = plays_sequence.then(|| work.clone());
        // Each review keeps a copy of the work. To keep those copies small, first remove everything that grows with the
        // number of paths.
        let all = std::mem::take(&mut work.paths);
        let (routes, mut paths): (Vec<_>, Vec<_>) = all.into_iter().partition(|path| work.walker_of(path.id).is_some());
        paths.retain(|path| work.clips.is_empty() || named.contains(&path.id));
        work.project = None;
        work.settings.time_grid = TimeGrid::default();
        let has_several = paths.len() > 1;
        for active in 0..paths.len().max(1) {
            let own_paths = paths.get(active).into_iter().chain(&routes).cloned().collect();
            let alone = whole.clone().unwrap_or_else(|| Work { paths: own_paths, opening_path: None, ..work.clone() });
            // A project's split is reviewed only on the project's active path.
            let is_paired = own_split.is_some_and(|id| id.is_none() || id == alone.opening_shot().map(|path| path.id));
            let mut all_splits = is_paired.then(|| work.split.clone()).into_iter().chain(splits.iter().cloned());
            let first = all_splits.next().map_or_else(open_file::default_split, Ok)?;
            for (nth, split) in [first].into_iter().chain(all_splits).enumerate() {
                let mut work = Work { split, ..alone.clone() };
                if !is_paired && splits.is_empty() {
                    work.settings.forget_players();
                }
                let path = work.opening_shot().filter(|_| !plays_sequence).map(|path| path.id);
                let timeline = Timeline::of(work, Choice { path, ..choice });
                let work = &*timeline.work;
                if work.has_own_split() {
                    issues.extend(timeline.at(TimelineTime(0.0), screen).players?.issues);
                }
                let is_already_reported = |finding: &review::Finding| {
                    let of_split = reviewed.iter().filter(|earlier| earlier.timeline.work.split.id == work.split.id);
                    (nth > 0 && finding.player.is_none())
                        || (finding.span.is_none()
                            && of_split
                                .flat_map(|earlier| &earlier.findings)
                                .any(|told| told.message == finding.message))
                };
                let found = review::findings(&ReviewInput::of(&timeline, screen))
                    .into_iter()
                    .filter(|finding| !is_already_reported(finding));
                let (dismissed, mut findings): (Vec<_>, Vec<_>) =
                    found.partition(|finding| finding.is_dismissed(&timeline));
                findings.sort_by_key(review::Finding::is_advice);
                // A player's finding is reported against the split's file, so its message has to name the path.
                for finding in findings.iter_mut().filter(|finding| finding.player.is_some() && finding.span.is_some())
                {
                    if let Some(path) = work.opening_shot().filter(|_| has_several) {
                        finding.message.problem.insert_str(0, &format!("on {}, ", path.name));
                    }
                }
                reviewed.push(Reviewed {
                    timeline,
                    project: project_name.clone(),
                    screen,
                    findings,
                    dismissed: dismissed.len(),
                    is_repeat: nth > 0,
                    pictures: Vec::new(),
                });
            }
        }
    }
    let mut told = HashSet::new();
    issues.retain(|issue| told.insert(issue.to_string()));
    Ok(Checked { reviewed, issues, level_files, unplayed })
}

/// Draws the first `most` findings as the window shows them when they are chosen.
pub fn illustrate(renderer: &mut Renderer, reviewed: &mut Reviewed, most: usize) -> Result<(), GpuError> {
    let document = Document::playing(reviewed.timeline.clone());
    let display = Display { screen: reviewed.screen, ..Display::default() };
    let mut viewing = Viewing { size: PICTURE, display, ..Viewing::first_of(&document) };
    for finding in reviewed.findings.iter().take(most) {
        let time_seconds = finding.show_in(&mut viewing, &document);
        let mut source = FrameSource::new(&document, time_seconds, viewing);
        source.marks.findings = &reviewed.findings;
        source.marks.chosen_finding = Some(finding);
        source.marks.highlight = finding.highlight(&document.scene().levels, time_seconds);
        reviewed.pictures.push(pictures::jpeg(&renderer.picture(&Frame::new(&source, 1.0))?));
    }
    Ok(())
}

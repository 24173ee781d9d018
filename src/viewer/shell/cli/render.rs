//! The `render` command, which draws pictures, contact sheets, videos, review pages or raw frames without a window.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::args::RenderArgs;
use super::times::{Span, Times};
use super::{Failure, check_replacing, evaluate, input, mismatch_advice, print, warn};
use crate::split::Screen;
use crate::viewer::document::view::Display;
use crate::viewer::document::{Choice, Document, Timeline, Viewing, Work};
use crate::viewer::draw::render::{GpuError, Picture, Renderer};
use crate::viewer::files::{Guard, ResultKind, disk, formats, load};
use crate::viewer::math::TimelineTime;
use crate::viewer::shell::jobs::pictures;
use crate::viewer::shell::platform::tell;
use crate::viewer::shell::sharing::{Cut, Shared};
use crate::viewer::shell::video::{VIDEO, Video, VideoKind, VideoSound, gif};
use crate::viewer::words::brief;

/// The default frame rate of a video.
const DEFAULT_FRAMES_PER_SECOND: f64 = 30.0;

const DEFAULT_SIZE: Screen = Screen::new(1280, 720);

pub fn run(args: &RenderArgs) -> Result<(), Failure> {
    // The adapter starts while the files are read.
    std::thread::scope(|scope| {
        let starting = scope.spawn(|| Renderer::headless(args.quality));
        let opened = open(args, args.size.unwrap_or(DEFAULT_SIZE))?;
        let rendered =
            render(args, &opened, || starting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        warn(&Vec::from_iter(opened.0.levels().iter().flat_map(formats::level::late_warnings)));
        rendered
    })
}

fn render(
    args: &RenderArgs,
    &(ref document, viewing, screen): &(Document, Viewing, Option<Screen>),
    renderer: impl FnOnce() -> Result<Renderer, GpuError>,
) -> Result<(), Failure> {
    let size = args.size.unwrap_or(DEFAULT_SIZE);
    let (video, shared) = (VideoKind::of(&args.output), Shared::of(&args.output));
    let is_one_picture =
        args.times.at.len() < 2 && args.times.frames.is_none_or(|count| count == 1) && args.times.fps.is_none();
    let output = Output::parse(&args.output, is_one_picture)?;
    let timeline = document.timeline();
    // Without `--blend`, a lone path is drawn for as long as it lasts with no blend back.
    let unblended = Timeline::of(Work::clone(&timeline.work), Choice { has_blends: false, ..timeline.choice });
    let span = match timeline.lone_path().map(|path| path.content.camera()) {
        Some(path) => match if args.blend { timeline } else { &unblended }.end_seconds() {
            seconds if seconds > path.duration_seconds() => Span { seconds, is_looping: false },
            _ => Span::of(Some(path)),
        },
        None => Span { seconds: document.end().seconds(), is_looping: false },
    };
    // Notes and cuts are counted in the project's own frames.
    let usual_rate = shared.map_or(DEFAULT_FRAMES_PER_SECOND, |_| document.time_grid().frames_per_second);
    let is_film = video.is_some() || shared.is_some();
    if shared.is_some() && args.times.frames.is_some() {
        let message = "a review page or an .otio has a frame rate, so it takes --fps and not --frames";
        return Err(Failure::Plain(message.to_owned()));
    }
    let times = times(args, is_film.then_some(usual_rate), span, size)?;
    let range = args.range.clone().unwrap_or(0..times.count());
    if range.start >= times.count() {
        return Err(Failure::Plain(format!("--range starts past the last frame, which is {}", times.count() - 1)));
    }
    let range = range.start..range.end.min(times.count());
    let count = range.end - range.start;
    if matches!(output, Output::File(_)) && args.sheet.is_none() && !is_film && count > 1 {
        let file = args.output.display();
        return Err(Failure::Plain(format!(
            "{count} frames cannot go into {file}; give a pattern such as out/%04d.png, or a video"
        )));
    }
    let kind = shared.map_or(if is_film { VIDEO } else { ResultKind::new("picture", &["png"]) }, Shared::kind);
    let guard = Guard::new(kind, document.work().level_files());
    let file_count = if args.sheet.is_some() || is_film { 1 } else { count as usize };
    for file in range.clone().take(file_count).filter_map(|index| output.file(index)) {
        let objection = if shared == Some(Shared::Otio) { Guard::objection_to_export } else { Guard::objection };
        check_replacing(&file, args.overwrite, |file| objection(&guard, file))?;
    }
    if let Some(video) = shared.and_then(|shared| shared.video_beside(&args.output)) {
        check_replacing(&video, args.overwrite, |file| {
            Guard::new(VIDEO, document.work().level_files()).objection(file)
        })?;
    }
    if times.count() > 1 && span.seconds == 0.0 {
        tell("warning: no path was given, so every frame is the same");
    }
    let frames_per_second = args.times.fps.unwrap_or(match args.times.frames {
        Some(frames) => frames as f64 / span.seconds,
        None => usual_rate,
    });
    let cut = Cut { document, viewing, frames_per_second, frames: range.clone(), end: TimelineTime(span.seconds) };
    if let Some(objection) = shared.and_then(|shared| shared.objection(&cut)) {
        return Err(Failure::Plain(objection));
    }
    let burn_in = args.burn_in.then(|| times.per_second().unwrap_or(document.time_grid().frames_per_second));
    // The levels are simplified before the adapter is awaited, so that the two overlap.
    for placed in &document.scene().levels {
        _ = placed.level.parts();
    }
    let mut renderer = renderer()?;
    let mut progress = ProgressReport::new(count);
    let start = TimelineTime(times.iter().nth(range.start as usize).unwrap_or(0.0));
    let times = times
        .iter()
        .take(range.end as usize)
        .skip(range.start as usize)
        .map(TimelineTime)
        .inspect(|_| progress.begin_frame());
    if let Some(cells) = args.sheet {
        return output.write(0, &pictures::sheet(&mut renderer, document, viewing, times, cells, screen)?);
    }
    let frames = renderer.pictures(pictures::frames(document, viewing, times, burn_in));
    if let Some(shared) = shared {
        let summary = interruptibly(&args.output, |is_wanted| shared.write(&cut, &args.output, frames, is_wanted))?;
        tell(format_args!("wrote {}. {summary}", args.output.display()));
        return Ok(());
    }
    match video {
        Some(kind) => write_video(
            &Video { kind, size, frames_per_second, sound: VideoSound::of(document.timeline(), start, count) },
            &args.output,
            frames,
        )
        .map(|()| tell(format_args!("wrote {count} frames, which last {} s", brief(count as f64 / frames_per_second)))),
        None => range.zip(frames).try_for_each(|(index, picture)| output.write(index, &picture?)),
    }
}

/// `film_rate` is the frame rate of a video for which no option gives one. It is `None` for pictures.
fn times(args: &RenderArgs, film_rate: Option<f64>, span: Span, size: Screen) -> Result<Times, Failure> {
    let refused = |cause: &str| Err(Failure::Plain(cause.to_owned()));
    match (args.sheet, film_rate) {
        (_, Some(_)) if args.sheet.is_some() || !args.times.at.is_empty() => refused(
            "a video runs over the whole path, so it takes no --at or --sheet; use --fps or --frames, and --range for some of the frames",
        ),
        (_, Some(_)) if span.seconds == 0.0 => refused("a video needs a path, or a level with an animation"),
        (_, Some(rate)) => Times::of(&args.times, span)?.map_or_else(|| Times::at_rate(rate, span), Ok),
        (Some(cells), _) if cells.width > size.width || cells.height > size.height => {
            refused("--sheet has more cells than --size has pixels")
        }
        (Some(cells), _) => Ok(Times::spread(u64::from(cells.width * cells.height), span)),
        (None, _) => Ok(Times::of(&args.times, span)?.unwrap_or(Times::Listed(vec![0.0]))),
    }
}

fn write_video(
    video: &Video,
    file: &Path,
    frames: impl Iterator<Item = Result<Picture, GpuError>>,
) -> Result<(), Failure> {
    if video.kind == VideoKind::Gif && video.frames_per_second > gif::MOST_FRAMES_PER_SECOND {
        tell(format_args!(
            "warning: a GIF plays at most {} frames a second, so some are left out",
            gif::MOST_FRAMES_PER_SECOND
        ));
    }
    interruptibly(file, |is_wanted| video.write(file, frames, is_wanted))
}

/// Runs `write`, which writes `file` for as long as the function that it is given returns true.
fn interruptibly<T>(file: &Path, write: impl FnOnce(fn(u64) -> bool) -> io::Result<T>) -> Result<T, Failure> {
    static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
    // The first Ctrl+C stops cleanly, so that the encoder's temporary files are removed. The second exits at once.
    _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(2);
        }
    });
    let written = write(|_| !IS_INTERRUPTED.load(Ordering::Relaxed));
    written.map_err(|error| Failure::Plain(format!("cannot write {}: {error}", file.display())))
}

/// Loads the input files. Returns the document to draw, how to view it, and the players' screen if `--screen` or a
/// project sets one.
fn open(args: &RenderArgs, size: Screen) -> Result<(Document, Viewing, Option<Screen>), Failure> {
    let timeline = input::read(&args.files, args.level.options(&args.path))?;
    let screen = args.screen.or(input::project_screen(&timeline.work).filter(|_| args.size.is_none()));
    evaluate::evaluate(&timeline, 0.0, screen.unwrap_or(size))?;
    let work = load::or_example(Work::clone(&timeline.work), &args.path.options())?;
    if args.blend && (work.settings.gameplay.is_none() || work.opening_shot().is_none()) {
        let lacking = "--blend needs a project with a path and a gameplayCamera; the window's Timing tab sets one";
        return Err(Failure::Plain(lacking.to_owned()));
    }
    let choice = Choice { has_blends: timeline.choice.has_blends || args.blend, ..timeline.choice };
    let document = Document::playing(Timeline::of(work, choice));
    if let Some(advice) = mismatch_advice(&document) {
        tell(advice);
    }
    let first = Viewing::first_of(&document);
    let kind = if Shared::of(&args.output).is_some() { document.view_to_share(first.kind) } else { first.kind };
    let display = Display {
        quality: args.quality,
        full_detail: args.full_detail,
        overlay: first.display.overlay && !args.no_overlay,
        grid: first.display.grid && !args.no_grid,
        screen: screen.unwrap_or(size),
        ..if args.guides { first.display } else { first.display.without_guides() }
    };
    let viewing = Viewing { kind: args.view.map_or(kind, Into::into), size, display, eye: first.eye };
    Ok((document, viewing, screen))
}

enum Output {
    Raw,
    File(PathBuf),
    /// A numbered file for each frame. `before` and `after` surround the number, which is padded with zeros to
    /// `digits`.
    Sequence {
        before: String,
        digits: usize,
        after: String,
    },
}

impl Output {
    fn parse(out: &Path, is_one_picture: bool) -> Result<Self, Failure> {
        if out == Path::new("-") {
            let message = "raw frames would garble the terminal; pipe them to a program or a file";
            return if io::stdout().is_terminal() { Err(Failure::Plain(message.to_owned())) } else { Ok(Self::Raw) };
        }
        if VideoKind::of(out).is_some() || Shared::of(out).is_some() {
            return Ok(Self::File(out.to_owned()));
        } else if disk::extension(out) != "png" {
            let forms = format!(
                "a PNG such as shot.png, a pattern such as out/%04d.png, a video ({}), a review page (.html), a cut for an editor (.otio), or - for raw RGBA frames",
                formats::video_extensions()
            );
            return Err(Failure::Plain(format!("cannot write {}: the output must be {forms}", out.display())));
        }
        let text = out.to_str().unwrap_or_default();
        // Use the last pattern in the file path, since a folder's name may also contain a `%`.
        let pattern = text.rmatch_indices('%').find_map(|(at, _)| {
            let (width, after) = text[at + 1..].split_once('d')?;
            let is_width = width.len() <= 2 && width.bytes().all(|byte| byte.is_ascii_digit());
            let digits = width.parse().unwrap_or(0);
            // In a name such as `100%done.png`, or `my%20door.png` from a web address, the `%` does not start a
            // pattern. A width with a leading zero, as in `%04d`, is always deliberate.
            let is_word = is_one_picture && !width.starts_with('0') && after.starts_with(char::is_alphabetic);
            (is_width && !is_word).then(|| Self::Sequence {
                before: text[..at].to_owned(),
                digits,
                after: after.to_owned(),
            })
        });
        Ok(pattern.unwrap_or_else(|| Self::File(out.to_owned())))
    }

    /// The file for frame `index`, or `None` for standard output.
    fn file(&self, index: u64) -> Option<PathBuf> {
        match self {
            Self::Raw => None,
            Self::File(file) => Some(file.clone()),
            Self::Sequence { before, digits, after } => Some(format!("{before}{index:0digits$}{after}").into()),
        }
    }

    fn write(&self, index: u64, picture: &Picture) -> Result<(), Failure> {
        let Some(file) = self.file(index) else { return print(|out| out.write_all(&picture.rgba)) };
        pictures::write_png(picture, &file)
            .map_err(|error| Failure::Plain(format!("cannot write {}: {error}", file.display())))
    }
}

/// Shows progress as a bar on a terminal, or as an occasional line when standard error goes to a log.
struct ProgressReport {
    bar: ProgressBar,
    begun: u64,
    last_line: Instant,
}

impl ProgressReport {
    const LINE_EVERY: Duration = Duration::from_secs(5);

    fn new(frames: u64) -> Self {
        let style = ProgressStyle::with_template("rendering {wide_bar} {pos}/{len} frames, {eta} left");
        let bar = if frames > 1 { ProgressBar::new(frames) } else { ProgressBar::hidden() };
        Self {
            bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            begun: 0,
            last_line: Instant::now(),
        }
    }

    fn begin_frame(&mut self) {
        self.bar.set_position(self.begun);
        if self.bar.is_hidden() && self.last_line.elapsed() >= Self::LINE_EVERY {
            tell(format_args!("rendering: {}/{} frames", self.begun, self.bar.length().unwrap_or(1)));
            self.last_line = Instant::now();
        }
        self.begun += 1;
    }
}

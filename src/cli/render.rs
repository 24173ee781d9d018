//! The `render` command.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::args::RenderArgs;
use super::times::Times;
use super::{Failure, Inputs, mismatch_advice, print, report};

use crate::editor::{Display, Editor};
use crate::jobs::{load, pictures};
use crate::platform::tell;
use crate::render::{Gpu, Picture, Renderer};

pub fn run(args: &RenderArgs) -> Result<(), Failure> {
    let output = Output::parse(&args.output)?;
    let mut editor = editor(args)?;
    let times = match args.sheet {
        Some(cells) if cells.width > args.size.width || cells.height > args.size.height => {
            return Err(Failure::Plain("--sheet has more cells than --size has pixels".to_owned()));
        }
        Some(cells) => Times::spread(u64::from(cells.width * cells.height), editor.document.path()),
        None => Times::of(&args.times, editor.document.path())?.unwrap_or(Times::Listed(vec![0.0])),
    };
    if matches!(output, Output::File(_)) && args.sheet.is_none() && times.count() > 1 {
        let (count, file) = (times.count(), args.output.display());
        return Err(Failure::Plain(format!(
            "{count} frames cannot go into {file}; give a pattern such as out/%04d.png"
        )));
    }
    if times.count() > 1 && editor.document.path().is_none() {
        tell("warning: no path was given, so every frame is the same");
    }
    let mut renderer = Renderer::new(&Gpu::headless()?);
    let mut progress = Progress::new(times.count());
    let mut times = times.iter().inspect(|_| progress.begin_frame());
    if let Some(cells) = args.sheet {
        return output.write(0, &pictures::sheet(&mut renderer, &mut editor, times, cells, args.size)?);
    }
    (0..).zip(&mut times).try_for_each(|(index, time)| {
        output.write(index, &pictures::still(&mut renderer, &mut editor, time, args.size)?)
    })
}

fn editor(args: &RenderArgs) -> Result<Editor, Failure> {
    let inputs = Inputs::load(&args.files, args.level.options(&args.path))?;
    report::evaluate(&inputs, 0.0, args.size)?;

    let mut editor = Editor::new(load::document(inputs.0, args.path.options())?);
    editor.view = args.view.map_or(editor.view, Into::into);
    mismatch_advice(&editor.document).into_iter().for_each(tell);
    let overlay = editor.display.overlay && !args.no_overlay;
    editor.display = Display { quality: args.quality, full_detail: args.full_detail, overlay, ..editor.display };
    Ok(editor)
}

enum Output {
    Raw,
    File(PathBuf),
    /// The text on each side of the frame's number, and the least number of digits.
    Sequence {
        before: String,
        digits: usize,
        after: String,
    },
}

impl Output {
    fn parse(out: &Path) -> Result<Self, Failure> {
        if out == Path::new("-") {
            let message = "raw frames would garble the terminal; pipe them to a program or a file";
            return if io::stdout().is_terminal() { Err(Failure::Plain(message.to_owned())) } else { Ok(Self::Raw) };
        }
        if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            let forms = "a PNG such as shot.png, a pattern such as out/%04d.png, or - for raw RGBA frames";
            return Err(Failure::Plain(format!("cannot write {}: the output must be {forms}", out.display())));
        }
        let text = out.to_str().unwrap_or_default();
        // The last one counts, since a folder's name may have a `%` of its own.
        let pattern = text.rmatch_indices('%').find_map(|(at, _)| {
            let (width, after) = text[at + 1..].split_once('d')?;
            let is_width = width.len() <= 2 && width.bytes().all(|byte| byte.is_ascii_digit());
            let digits = width.parse().unwrap_or(0);
            is_width.then(|| Self::Sequence { before: text[..at].to_owned(), digits, after: after.to_owned() })
        });
        Ok(pattern.unwrap_or_else(|| Self::File(out.to_owned())))
    }

    fn write(&self, index: u64, picture: &Picture) -> Result<(), Failure> {
        let file = match self {
            Self::Raw => return print(|out| out.write_all(&picture.rgba)),
            Self::File(file) => file.clone(),
            Self::Sequence { before, digits, after } => format!("{before}{index:0digits$}{after}").into(),
        };
        pictures::write_png(picture, &file)
            .map_err(|error| Failure::Plain(format!("cannot write {}: {error}", file.display())))
    }
}

/// A bar on a terminal. In a log, a line now and then.
struct Progress {
    bar: ProgressBar,
    begun: u64,
    last_line: Instant,
}

impl Progress {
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

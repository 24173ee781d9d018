//! Opens the window and runs its event loop. The loop sleeps until an event arrives, and draws only when something
//! changes.

mod damage;
mod desktop;
mod input;
mod pace;
mod painter;
mod playback;
mod pointer_hold;
mod session;
mod surface;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant, SystemTime};

use thiserror::Error;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::jobs::Launch;
use super::platform::dialog::{self, Answer};
use super::platform::{console, state, tell};
use crate::diagnostic::Blocked;
use crate::split::Screen;
use crate::viewer::document::view::Quality;
use crate::viewer::draw::render::GpuError;
use crate::viewer::editor::Notice;
use crate::viewer::files::formats::{self, Reader};
use crate::viewer::ui::{Purpose, Request};
use playback::Playback;
use session::{Browse, Host, Session};
use surface::Surface;

/// A message from another thread to the event loop.
enum LoopEvent {
    Answer(Purpose, Answer),
    /// Wakes the loop so that it calls `Session::upkeep`.
    Wake,
}

#[derive(Debug, Error)]
pub enum WindowError {
    #[error(
        "cannot open a window, since there is no display or its libraries are missing (see `scripts/run`). Without one, \
         `flyrail render -o shot.png` still draws"
    )]
    NoDisplay,
    #[error("cannot open a window: {0}")]
    NotOpened(#[from] winit::error::OsError),
    #[error("the window was lost: {0}")]
    Lost(#[from] winit::error::EventLoopError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Files(#[from] Blocked),
    /// The window ended while it was in use. `rescue` says where the unsaved work went.
    #[error("{cause}{rescue}")]
    Ended { cause: Box<Self>, rescue: String },
}

/// Opens the window, and returns when it has closed.
pub fn run(launch: Launch) -> Result<(), WindowError> {
    let event_loop = desktop::event_loop().map_err(|_| WindowError::NoDisplay)?;
    let dialog_parent = Rc::default();
    let for_waking = event_loop.create_proxy();
    let host = Host {
        browse: system_dialogs(Rc::clone(&dialog_parent), event_loop.create_proxy()),
        wake: Arc::new(move || _ = for_waking.send_event(LoopEvent::Wake)),
        state_folder: state::folder(),
    };
    let window_size = launch.window_size;
    let quality = launch.quality;
    let mut app = App {
        session: Session::new(launch, host)?,
        window_size,
        quality,
        surface: None,
        dialog_parent,
        failed_adapters: Vec::new(),
        played_until: None,
        playback: Playback::default(),
        next_frame: None,
        failures: 0,
        logs_frames: std::env::var_os("FLYRAIL_FRAME_LOG").is_some(),
        outcome: Ok(()),
    };
    let ended = event_loop.run_app(&mut app).map_err(WindowError::Lost);
    app.session.finish();
    ended.and(app.outcome).map_err(|cause| WindowError::Ended { cause: Box::new(cause), rescue: app.session.rescue() })
}

fn system_dialogs(parent: Rc<RefCell<Weak<Window>>>, event_loop: EventLoopProxy<LoopEvent>) -> Browse {
    // Some dialogs match extensions case-sensitively.
    let cases = |extension: &str| [extension.to_owned(), extension.to_uppercase()];
    let readable = formats::extensions(|format| !matches!(format.reader, Reader::None));
    let extensions: Vec<_> = readable.into_iter().flat_map(cases).collect();
    Box::new(move |purpose, near| {
        let event_loop = event_loop.clone();
        let answer = move |answer| _ = event_loop.send_event(LoopEvent::Answer(purpose, answer));
        let parent = parent.borrow().upgrade();
        if purpose.writes() {
            dialog::save(parent.as_deref(), &purpose.title(), near, answer)
        } else {
            dialog::open(parent.as_deref(), &purpose.title(), near, &extensions, answer)
        }
    })
}

fn seconds_since_1970() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

struct App {
    session: Session,
    /// The size that the command line asked for. It is not saved in the preferences.
    window_size: Option<Screen>,
    quality: Option<Quality>,
    surface: Option<Surface>,
    dialog_parent: Rc<RefCell<Weak<Window>>>,
    /// The adapters that have failed twice in a row. Any other is tried before them.
    failed_adapters: Vec<wgpu::AdapterInfo>,
    /// During playback, the wall-clock time up to which the playhead has been advanced.
    played_until: Option<Instant>,
    playback: Playback,
    next_frame: Option<Instant>,
    /// How many times in a row the device has failed.
    failures: u32,
    logs_frames: bool,
    outcome: Result<(), WindowError>,
}

impl App {
    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<(), WindowError> {
        let last = &self.session.panels.preferences;
        // The saved size may come from a larger monitor, so limit it to the widest one that is present.
        let room =
            event_loop.available_monitors().map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()));
        let room = room
            .max_by_key(|room| room.width)
            .filter(|room| room.width > 0)
            .unwrap_or(LogicalSize::new(u32::MAX, u32::MAX));
        let size = self
            .window_size
            .unwrap_or(Screen::new(last.window_size.width.min(room.width), last.window_size.height.min(room.height)));
        let attributes = desktop::window_attributes()
            .with_title(self.session.title())
            .with_inner_size(LogicalSize::new(size.width, size.height))
            .with_maximized(last.is_maximized && self.window_size.is_none());
        let window = Arc::new(event_loop.create_window(attributes)?);
        self.dialog_parent.replace(Arc::downgrade(&window));
        self.session.status.ignores_dropped_files = desktop::ignores_dropped_files(&window);
        let surface = self.connect(event_loop, window)?;
        // Any error up to here can still be read in the console.
        console::close_if_own();
        let suited = if surface.gpu.is_software() { Quality::Draft } else { Quality::Full };
        self.session.editor.view.set_quality(self.quality.unwrap_or(suited));
        // Wait briefly, so that a small level appears in the very first frame.
        self.session.follow_loading(Duration::from_millis(300));
        Ok(())
    }

    fn connect(&mut self, event_loop: &ActiveEventLoop, window: Arc<Window>) -> Result<&Surface, WindowError> {
        window.request_redraw();
        let surface = Surface::new(event_loop, &window, &self.failed_adapters)?;
        // The panels' pictures belonged to the surface before.
        self.session.panels.forget_pictures();
        let name = surface.gpu.adapter.get_info().name;
        let short_name = name.split(" (").next().unwrap_or_default();
        self.session.status.adapter = if surface.gpu.is_software() { format!("{short_name} (software)") } else { name };
        Ok(self.surface.insert(surface))
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<(), WindowError> {
        let Some(surface) = &mut self.surface else { return Ok(()) };
        let started = Instant::now();
        if let Some(until) = self.played_until {
            self.playback.advance(&mut self.session.editor, (started - until).as_secs_f64(), started);
            if self.logs_frames {
                tell(format_args!(
                    "playhead {:.4} {:.4}",
                    seconds_since_1970(),
                    self.session.editor.playhead().time.seconds()
                ));
            }
        }
        let again_after = surface.draw(&mut self.session);
        if let Some(message) = self.playback.follow(&self.session.editor, Instant::now()) {
            self.session.status.message = Some(message);
        }
        let is_playing = self.session.editor.playhead().playing;
        // The first frame is slow because it compiles the shaders, so playback counts from the end of it.
        self.played_until = is_playing.then(|| if self.played_until.is_some() { started } else { Instant::now() });
        // Limit the frame rate here, because nothing else does without vertical sync, as on a virtual display.
        self.next_frame = again_after.and_then(|wait| started.checked_add(wait.max(surface.refresh_interval())));
        if self.logs_frames {
            if let Some(took) = self.session.reviewer.took.take() {
                tell(format_args!("review {:.3}", took.as_secs_f64() * 1e3));
            }
            if let Some(spent) = surface.spent_seeking.take() {
                tell(format_args!("seek {:.3}", spent.as_secs_f64() * 1e3));
            }
            if let Some(spent) = surface.spent_editing.take() {
                tell(format_args!(
                    "edit {:.3} {:.3}",
                    spent.as_secs_f64() * 1e3,
                    started.elapsed().as_secs_f64() * 1e3
                ));
            }
            tell(format_args!("frame {:.4}", seconds_since_1970()));
        }
        match surface.check() {
            Ok(()) if surface.is_working() => self.failures = 0,
            Ok(()) => {}
            Err(error) => self.reconnect(event_loop, error)?,
        }
        Ok(())
    }

    /// Recreates a lost device or surface so that the user can keep working. Gives up after three tries in a row.
    fn reconnect(&mut self, event_loop: &ActiveEventLoop, cause: GpuError) -> Result<(), WindowError> {
        self.failures += 1;
        let twice_failed = self.surface.as_ref().filter(|_| self.failures > 1);
        self.failed_adapters.extend(twice_failed.map(|surface| surface.gpu.adapter.get_info()));
        let window = self.surface.take().map(|surface| surface.window).filter(|_| self.failures <= 3);
        self.connect(event_loop, window.ok_or_else(|| cause.clone())?)?;
        if self.failures > 1 {
            self.session.editor.view.set_quality(Quality::Draft);
        }
        self.session
            .editor
            .messages
            .report(Notice { title: "Drawing was restarted".to_owned(), detail: cause.to_string() });
        Ok(())
    }

    fn exit_if_done(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), WindowError>) {
        if outcome.is_err() || self.session.is_over {
            self.outcome = outcome;
            event_loop.exit();
        }
    }

    fn note_size(&mut self) {
        let Some(Surface { window, .. }) = &self.surface else { return };
        let size = window.inner_size().to_logical(window.scale_factor());
        let preferences = &mut self.session.panels.preferences;
        let size = Screen::new(size.width, size.height);
        if self.window_size != Some(size) && window.is_minimized() != Some(true) {
            preferences.is_maximized = window.is_maximized();
            preferences.window_size = if window.is_maximized() { preferences.window_size } else { size };
        }
    }

    fn request_redraw(&self) {
        for surface in self.surface.iter() {
            surface.window.request_redraw();
        }
    }
}

impl ApplicationHandler<LoopEvent> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.surface.is_none() {
            let outcome = self.open_window(event_loop);
            self.exit_if_done(event_loop, outcome);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: LoopEvent) {
        if let LoopEvent::Answer(purpose, answer) = event {
            self.session.answer(purpose, answer);
            self.request_redraw();
            self.exit_if_done(event_loop, Ok(()));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = self.redraw(event_loop);
                self.exit_if_done(event_loop, outcome);
            }
            WindowEvent::CloseRequested => {
                match &mut self.surface {
                    Some(surface) => surface.close(&mut self.session),
                    None => self.session.handle(Request::Quit),
                }
                self.request_redraw();
                self.exit_if_done(event_loop, Ok(()));
            }
            WindowEvent::Destroyed => event_loop.exit(),
            event => {
                if let WindowEvent::Resized(_) = event {
                    self.note_size();
                }
                for surface in self.surface.iter_mut() {
                    surface.take_event(&event);
                }
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, Some(surface)) = (event, &mut self.surface) {
            surface.take_mouse_motion(delta);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let (has_news, upkeep_due) = self.session.upkeep(Instant::now());
        if self.next_frame.take_if(|due| *due <= Instant::now() + Duration::from_micros(500)).is_some() || has_news {
            self.request_redraw();
        }
        event_loop.set_control_flow(
            [self.next_frame, upkeep_due, self.playback.upkeep(Instant::now())]
                .into_iter()
                .flatten()
                .min()
                .map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
        );
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // When macOS ends the program, as on Quit in the Dock, this is the last of our code to run.
        self.session.finish();
        // The surface and the clipboard must be dropped before the connection to the display closes.
        self.surface = None;
    }
}

//! Draws the window. `Surface` owns the GPU surface, passes input to the panels, and paints the panels and the 3D view.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::ViewportId;
use wgpu::CurrentSurfaceTexture;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::Window;

use super::input;
use super::pace::Pace;
use super::painter::{PICTURE, Painter};
use super::pointer_hold::PointerHold;
use super::session::Session;
use crate::split::{PixelRect, Screen};
use crate::viewer::document::view::Quality;
use crate::viewer::draw::frame::{Frame, FrameSource};
use crate::viewer::draw::render::{Gpu, GpuError, NoAdapter, Renderer, adapters};
use crate::viewer::ui::theme;

pub struct Surface {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    /// The monitor that the window was last on, and the time between frames there.
    monitor: (Option<MonitorHandle>, Duration),
    /// The time spent applying edits since the frame log last read and cleared this.
    pub spent_editing: Option<Duration>,
    /// The same for moving the playhead, and evaluating every camera at its new time.
    pub spent_seeking: Option<Duration>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    failed_configures: u32,
    is_lost: bool,
    input: egui_winit::State,
    pointer_hold: PointerHold,
    painter: Painter,
    renderer: Renderer,
    /// The last frame of the 3D view.
    shown: Option<Frame>,
    pace: Pace,
    /// Whether `shown` was drawn at a reduced size or quality.
    is_rough: bool,
    title: String,
}

impl Surface {
    /// Uses the best adapter that works. Those in `failed` are tried last.
    pub fn new(
        event_loop: &ActiveEventLoop,
        window: &Arc<Window>,
        failed: &[wgpu::AdapterInfo],
    ) -> Result<Self, GpuError> {
        let start = |gpu: Gpu, surface: Option<&wgpu::Surface<'_>>| {
            let config = surface.and_then(|surface| configuration(&gpu, surface)).ok_or(NoAdapter::UnfitSurface)?;
            let painter = Painter::new(&gpu, config.format);
            Ok((Renderer::start(&gpu, Quality::Draft)?, painter, config, gpu))
        };
        let ((renderer, painter, config, gpu), surface) = adapters::first_that_starts(
            || wgpu::InstanceDescriptor::new_with_display_handle(Box::new(event_loop.owned_display_handle())),
            |instance| instance.create_surface(Arc::clone(window)).map(Some).map_err(|_| NoAdapter::NoSurface),
            failed,
            start,
        )?;
        let surface = surface.ok_or(NoAdapter::UnfitSurface)?;
        let window = Arc::clone(window);

        let context = egui::Context::default();
        theme::install(&context);
        let scale = window.scale_factor() as f32;
        let longest_side = gpu.longest_side as usize;

        Ok(Self {
            input: egui_winit::State::new(context, ViewportId::ROOT, &window, Some(scale), None, Some(longest_side)),
            pointer_hold: PointerHold::default(),
            monitor: (None, refresh_interval(None)),
            window,
            gpu,
            surface,
            config,
            spent_editing: None,
            spent_seeking: None,
            is_configured: false,
            failed_configures: 0,
            is_lost: false,
            painter,
            renderer,
            shown: None,
            pace: Pace::default(),
            is_rough: false,
            title: String::new(),
        })
    }

    pub fn take_event(&mut self, event: &WindowEvent) {
        if let WindowEvent::CursorMoved { position, .. } = event
            && let Some(pixels) = self.pointer_hold.follow(&self.window, *position)
        {
            // While the pointer is held, the panels get only relative mouse motion, and no new pointer position.
            self.push_mouse_motion(pixels / self.input.egui_ctx().pixels_per_point());
        } else if matches!(event, WindowEvent::CursorLeft { .. }) && self.pointer_hold.is_held() {
            // A quick turn can take the pointer outside for a moment. egui would then miss the release of its button.
        } else if let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event
            && let Some(key) = input::of_keypad(event.physical_key, event.state.is_pressed())
            && !self.input.egui_ctx().egui_wants_keyboard_input()
        {
            self.input.egui_input_mut().events.push(key);
            self.window.request_redraw();
        } else if self.input.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    /// Handles raw mouse motion, which is used only while the pointer is locked in place.
    pub fn take_mouse_motion(&mut self, (x, y): (f64, f64)) {
        if self.pointer_hold.is_locked() {
            self.push_mouse_motion(egui::vec2(x as f32, y as f32));
        }
    }

    fn push_mouse_motion(&mut self, points: egui::Vec2) {
        self.input.egui_input_mut().events.push(egui::Event::MouseMoved(points));
        self.window.request_redraw();
    }

    /// The time between frames on the monitor that the window is on now.
    pub fn refresh_interval(&mut self) -> Duration {
        let monitor = self.window.current_monitor();
        if monitor != self.monitor.0 {
            let interval = refresh_interval(monitor.as_ref());
            self.monitor = (monitor, interval);
        }
        self.monitor.1
    }

    /// Runs the panels on the pending input and carries out their requests. Returns egui's output, and whether there
    /// were any requests.
    fn run_panels(&mut self, session: &mut Session) -> (egui::FullOutput, bool) {
        let context = self.input.egui_ctx().clone();
        let mut output = egui::FullOutput::default();
        let mut has_changed = false;
        for input in input::passes(self.input.take_egui_input(&self.window)) {
            let mut requests = Vec::new();
            output.append(context.run_ui(input, |ui| {
                requests.extend(session.panels.show(ui, &session.editor, PICTURE, &session.status))
            }));
            // The 3D view shows the result of the requests in this frame. The panels were laid out before the requests
            // were handled, so they need one more frame.
            let asked = Instant::now();
            let revision = session.editor.document().revision();
            let time = session.editor.playhead().time;
            has_changed |= session.handle_all(requests);
            if session.editor.document().revision() != revision {
                *self.spent_editing.get_or_insert_default() += asked.elapsed();
            } else if session.editor.playhead().time != time {
                // The chase cameras remember what this works out, so the frame does not pay for it again.
                std::hint::black_box(session.editor.moment());
                self.spent_seeking = Some(asked.elapsed());
            }
        }
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        self.pointer_hold.set(&self.window, session.panels.is_flying());
        (output, has_changed)
    }

    /// Asks to quit through the panels, so that text that is still being typed is committed first. This draws nothing,
    /// so it also works in a minimized window.
    pub fn close(&mut self, session: &mut Session) {
        // First handle any input that arrived before the request to close.
        let (mut output, _) = self.run_panels(session);
        session.panels.is_closing = true;
        output.append(self.run_panels(session).0);
        self.painter.add_textures(&mut output.textures_delta);
        self.painter.free_textures(&mut output.textures_delta);
    }

    /// Whether the surface is configured and can present frames.
    pub fn is_working(&self) -> bool {
        self.is_configured
    }

    /// Returns an error if the surface or the device was lost. The caller must then create a new `Surface`.
    pub fn check(&self) -> Result<(), GpuError> {
        if self.is_lost || self.failed_configures >= 10 {
            Err(GpuError::Failed("the window's surface was lost".to_owned()))
        } else {
            self.gpu.check()
        }
    }

    /// Runs the panels, carries out their requests, and shows the result. Returns how soon to draw again, or `None` to
    /// wait for an event.
    pub fn draw(&mut self, session: &mut Session) -> Option<Duration> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 || self.window.is_minimized() == Some(true) {
            return None;
        }
        let started = Instant::now();
        let context = self.input.egui_ctx().clone();
        let is_loading = session.follow_loading(Duration::ZERO);
        let levels = &session.editor.document().scene().levels;
        let is_simplifying = levels.iter().any(|placed| placed.level.parts_if_made().is_none());
        if self.renderer.receive_textures() {
            self.shown = None;
        }
        session.status.is_simplifying = is_simplifying;
        session.status.is_loading_textures = self.renderer.is_loading_textures();
        if std::mem::take(&mut session.wants_paste) {
            let text = self.input.clipboard_text().unwrap_or_default();
            self.input.egui_input_mut().events.push(egui::Event::Paste(text));
        }
        let (mut output, mut has_changed) = self.run_panels(session);
        // Most reviews finish within this short wait, so their marks move in the same frame as the edit. A slow review
        // does not delay the view any further.
        let patience =
            if has_changed && !session.reviewer.is_busy() { Duration::from_millis(3) } else { Duration::ZERO };
        has_changed |= session.reviewer.follow(&mut session.editor, patience);
        if self.title != session.title() {
            self.title = session.title();
            self.window.set_title(&self.title);
        }
        // A panel's small picture is drawn into the view's own texture, so the view has to be drawn again after it.
        let is_busy = session.status.work_on_the_level().is_some() || session.editor.history.is_in_gesture();
        let draw = |frame: &Frame| self.renderer.picture(frame).ok();
        if !is_busy && session.panels.refresh_pictures(&context, &session.editor, draw) {
            self.shown = None;
            has_changed = true;
        }
        let has_board = session.editor.wanted_comparison().is_some();
        self.is_rough &= !has_board;
        let was_rough = self.is_rough;
        let is_view_new = !has_board && self.draw_view(session, output.pixels_per_point.into(), started);
        session.status.is_rough = self.is_rough;

        self.painter.add_textures(&mut output.textures_delta);
        let shapes = context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let retry_after = match self.next_texture(Screen::new(size.width, size.height)) {
            Ok(texture) => {
                self.painter.paint(&texture.texture, &shapes, output.pixels_per_point);
                self.window.pre_present_notify();
                self.gpu.queue.present(texture);
                None
            }
            Err(wait) => Some(wait),
        };
        self.painter.free_textures(&mut output.textures_delta);

        let quality = session.editor.view.display().quality;
        let took = started.elapsed();
        if is_view_new {
            self.pace.note_change(quality, started, started + took);
            // Smooth the displayed frame time so that it is readable, but jump at once on a large change.
            let shown = &mut session.status.frame_milliseconds;
            let took = took.as_secs_f64() * 1e3;
            *shown = if (took - *shown).abs() > took * 0.5 { took } else { *shown * 0.9 + took * 0.1 };
        } else if was_rough && !self.is_rough {
            self.pace.note_rest(quality, took);
            session.status.frame_milliseconds = took.as_secs_f64() * 1e3;
            has_changed = true;
        }
        let wanted = output.viewport_output.get(&ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        let wanted = wanted
            .into_iter()
            .chain(
                (is_loading || session.status.work_on_the_level().is_some() || self.renderer.is_loading_textures())
                    .then_some(Duration::from_millis(100)),
            )
            .chain(self.is_rough.then(|| self.pace.until_rest(Instant::now())))
            .min();
        retry_after.or(if has_changed || session.editor.playhead().playing { Some(Duration::ZERO) } else { wanted })
    }

    /// Draws the 3D view if it has changed, or if it was drawn roughly and has since stopped moving. Returns whether
    /// the view has changed.
    fn draw_view(&mut self, session: &mut Session, scale: f64, now: Instant) -> bool {
        let source = FrameSource::of_editor(&session.editor);
        let whole = Frame::new(&source, scale).with_notes(&source, scale).with_gizmo(
            &source,
            session.panels.lit_handle(),
            scale,
        );
        let is_new = !self.shown.as_ref().is_some_and(|shown| shown.looks_like(&whole));
        if is_new || (self.is_rough && self.pace.until_rest(now).is_zero()) {
            let (quality, share) = self.pace.step(whole.quality);
            let size = clamped_to_gpu(whole.size, &self.gpu);
            let is_rough = is_new && (quality, share) != (whole.quality, 1.0) && size == whole.size;
            let picture = if is_rough {
                self.renderer.draw_rough(&whole, share)
            } else {
                self.renderer.draw(&whole, PixelRect::whole(size))
            };
            self.painter.set_picture(picture);
            self.is_rough = is_rough;
            self.shown = Some(whole);
            session.status.triangles = self.renderer.triangles;
        }
        is_new
    }

    /// The texture to draw the window into, or else how long to wait before trying again.
    fn next_texture(&mut self, size: Screen) -> Result<wgpu::SurfaceTexture, Duration> {
        let Screen { width, height } = clamped_to_gpu(size, &self.gpu);
        if !self.is_configured || (self.config.width, self.config.height) != (width, height) {
            self.config.width = width;
            self.config.height = height;
            self.is_configured = true;
            // This can fail in the middle of a resize, and wgpu panics if a surface that it never configured is used.
            let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
            self.surface.configure(&self.gpu.device, &self.config);
            let has_failed = pollster::block_on(scope.pop()).is_some();
            // wgpu reports a lost device only when the device is polled.
            if self.gpu.device.poll(wgpu::PollType::Poll).is_err() || has_failed || self.gpu.check().is_err() {
                self.is_configured = false;
                self.failed_configures += 1;
                return Err(Duration::from_millis(100));
            }
            self.failed_configures = 0;
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => Ok(texture),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.is_configured = false;
                Ok(texture)
            }
            // An event comes when the window can be seen again.
            CurrentSurfaceTexture::Occluded => Err(Duration::MAX),
            CurrentSurfaceTexture::Timeout => Err(Duration::from_millis(100)),
            CurrentSurfaceTexture::Outdated => {
                self.is_configured = false;
                Err(Duration::ZERO)
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.is_lost = true;
                Err(Duration::ZERO)
            }
        }
    }
}

/// How to draw on `surface`, or `None` if the adapter cannot.
fn configuration(gpu: &Gpu, surface: &wgpu::Surface<'_>) -> Option<wgpu::SurfaceConfiguration> {
    let mut config = surface.get_default_config(&gpu.adapter, 1, 1)?;
    // egui blends in display (gamma-encoded) colour values, and the 3D view already uses them.
    let offered = surface.get_capabilities(&gpu.adapter);
    config.format = egui_wgpu::preferred_framebuffer_format(&offered.formats).ok()?;
    if gpu.is_software() {
        // This lets the painter redraw only what has changed. A real GPU is quicker to redraw it all.
        config.usage |= offered.usages & wgpu::TextureUsages::COPY_DST;
    }
    config.present_mode = wgpu::PresentMode::AutoVsync;
    // With two frames in flight, a GPU draws one while the CPU prepares the next. A software adapter uses the same
    // cores for both, so there a second frame would only delay the picture.
    config.desired_maximum_frame_latency = if gpu.is_software() { 1 } else { 2 };
    Some(config)
}

/// The least time between frames. It is 90% of the monitor's refresh interval, so that vertical sync sets the pace
/// where it is available.
fn refresh_interval(monitor: Option<&MonitorHandle>) -> Duration {
    let millihertz = monitor.and_then(MonitorHandle::refresh_rate_millihertz);
    Duration::from_secs(900) / millihertz.filter(|&rate| rate >= 24_000).unwrap_or(60_000)
}

fn clamped_to_gpu(size: Screen, gpu: &Gpu) -> Screen {
    Screen::new(size.width.clamp(1, gpu.longest_side), size.height.clamp(1, gpu.longest_side))
}

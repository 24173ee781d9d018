//! What the window does differently on each desktop.

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Icon, Window, WindowAttributes};

pub fn event_loop<T>() -> Result<EventLoop<T>, EventLoopError> {
    let mut builder = EventLoop::with_user_event();
    // The default menu's Quit would take Cmd+Q, and end the program without asking about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build()
}

pub fn window_attributes() -> WindowAttributes {
    let attributes = Window::default_attributes().with_window_icon(icon());
    // X11 and Wayland share this name. By it, a desktop finds the program's entry and icon.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "flyrail", "flyrail");
    attributes
}

fn icon() -> Option<Icon> {
    let picture = image::load_from_memory(include_bytes!("../../../../assets/icon.png")).ok()?.into_rgba8();
    let (width, height) = picture.dimensions();
    Icon::from_rgba(picture.into_raw(), width, height).ok()
}

/// Whether a file that is dropped on the window goes unnoticed. `winit` reports no drops on Wayland.
pub fn ignores_dropped_files(window: &Window) -> bool {
    window.window_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawWindowHandle::Wayland(_)))
}

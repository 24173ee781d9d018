//! The entry point of the `flyrail` program. It prepares the environment and then calls the library's `run_program`.

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    quiet_mesa();
    flyrail::run_program()
}

/// Mesa's device-selection layer asks Wayland which card drives the display. On a server or in a
/// container that prints an "error" on every run, though nothing is wrong.
#[cfg(target_os = "linux")]
fn quiet_mesa() {
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].iter().all(|name| std::env::var_os(name).is_none()) {
        // SAFETY: this runs first in `main`, when no other thread exists to read the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

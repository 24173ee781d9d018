//! The window on Wayland, in a compositor that itself runs in a window of the test's virtual display.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::{Desktop, Running, wait_until};

struct Compositor {
    _process: Running,
    folder: tempfile::TempDir,
}

impl Compositor {
    fn start(desktop: &Desktop) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let config = folder.path().join("config");
        std::fs::write(&config, "xwayland disable\ndefault_border none\noutput * resolution 1280x720\n").unwrap();
        // sway refuses to run as root.
        let is_root = config.metadata().unwrap().uid() == 0;
        let mut command = Command::new("setpriv");
        if is_root {
            const NOBODY: u32 = 65534;
            std::fs::set_permissions(&config, PermissionsExt::from_mode(0o644)).unwrap();
            std::os::unix::fs::chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
            command.args([format!("--reuid={NOBODY}"), format!("--regid={NOBODY}"), "--clear-groups".to_owned()]);
        }
        command.args(["sway", "--config"]).arg(config).env_remove("WAYLAND_DISPLAY").env("DISPLAY", &desktop.display);
        command.env("WLR_BACKENDS", "x11").env("WLR_RENDERER", "pixman");
        command.env("XDG_RUNTIME_DIR", folder.path()).env("HOME", folder.path());
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let compositor = Self { _process: Running(process), folder };
        wait_until("sway runs; scripts/test installs it", || {
            desktop.xdotool("set_desktop 0");
            compositor.socket("sway-ipc").is_some() && desktop.title().contains("wlroots")
        });
        compositor
    }

    fn socket(&self, prefix: &str) -> Option<PathBuf> {
        let files = std::fs::read_dir(&self.folder).unwrap().flatten();
        let is_wanted = |name: &str| name.starts_with(prefix) && !name.ends_with(".lock");
        files.filter(|file| is_wanted(&file.file_name().to_string_lossy())).map(|file| file.path()).next()
    }

    fn tell(&self, arguments: &[&str]) -> String {
        let output =
            Command::new("swaymsg").arg("--socket").arg(self.socket("sway-ipc").unwrap()).args(arguments).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }

    #[track_caller]
    fn wait_for_title(&self, title: &str) {
        wait_until(title, || self.tell(&["--type", "get_tree"]).contains(&format!("\"name\": \"{title} - flyrail\"")));
    }
}

#[test]
fn on_wayland_the_window_plays_splits_rests_edits_saves_and_closes() {
    let desktop = Desktop::start();
    let compositor = Compositor::start(&desktop);
    let folder = &desktop.folder;
    let mut command = folder.command("square.spl");
    command.envs(desktop.sound_variables()).env("WAYLAND_DISPLAY", compositor.socket("wayland-").unwrap());
    command.env("FLYRAIL_FRAME_LOG", "1").stderr(std::fs::File::create(folder.0.path().join("log")).unwrap());
    let mut flyrail = Running(command.spawn().unwrap());
    compositor.wait_for_title("square.spl");
    assert!(compositor.tell(&["--type", "get_tree"]).contains("\"app_id\": \"flyrail\""));

    desktop.wait_for_frames("it plays");
    desktop.xdotool("key 3");
    wait_until("Split shows four views", || desktop.shows_four_views());
    desktop.xdotool("key k");
    desktop.wait_for_rest("it draws nothing while paused");

    desktop.xdotool("key Home key period key Delete");
    compositor.wait_for_title("square.spl*");
    desktop.xdotool("key ctrl+s");
    compositor.wait_for_title("square.spl");
    assert_eq!(folder.json("info square.spl --format json")["points"], 3);

    compositor.tell(&["kill"]);
    wait_until("it quits", || flyrail.0.try_wait().unwrap().is_some());
    assert!(flyrail.0.wait().unwrap().success());
}

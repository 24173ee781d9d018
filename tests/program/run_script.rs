//! `scripts/run`, with a stand-in for cargo that builds nothing and runs the program under test.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::Folder;

const CARGO: &str = r#"#!/bin/sh
case $1 in
--version) echo 'cargo 99.0.0' ;;
run) while [ "$1" != -- ]; do shift; done; shift; exec "$FLYRAIL" "$@" ;;
esac
"#;

#[test]
fn every_command_is_passed_on_when_there_is_no_display() {
    let folder = Folder::new();
    folder.write("cargo", CARGO);
    fs::set_permissions(folder.0.path().join("cargo"), fs::Permissions::from_mode(0o755)).unwrap();
    let help = folder.text("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<_> = commands.filter(|word| !["", "help"].contains(word)).collect();
    assert!(commands.contains(&"smooth"), "{help}");
    for command in commands {
        let output = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/run"))
            .args([command, "--help"])
            .env("PATH", format!("{}:{}", folder.0.path().display(), std::env::var("PATH").unwrap()))
            .env("FLYRAIL", env!("CARGO_BIN_EXE_flyrail"))
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .output()
            .unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), folder.text(&format!("{command} --help")));
    }
}

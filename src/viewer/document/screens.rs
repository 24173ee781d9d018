//! The screens that the window offers to choose from, and their names.

use crate::split::Screen;
use crate::viewer::math::rounded;

pub const SCREENS: [(&str, Screen); 8] = [
    ("4:3", Screen::new(1440, 1080)),
    ("16:10", Screen::new(1920, 1200)),
    ("16:9", Screen::new(1920, 1080)),
    ("16:9", Screen::new(3840, 2160)),
    ("21:9", Screen::new(3440, 1440)),
    ("32:9", Screen::new(5120, 1440)),
    ("Steam Deck", Screen::new(1280, 800)),
    ("Handheld", Screen::new(1280, 720)),
];

/// A television, an ultrawide and a Steam Deck.
pub const USUAL: [Screen; 3] = [SCREENS[2].1, SCREENS[4].1, SCREENS[6].1];

pub fn name(screen: Screen) -> &'static str {
    SCREENS.iter().find(|known| known.1 == screen).map_or("Other", |known| known.0)
}

/// Its name and its size, as a list shows it.
pub fn label(screen: Screen) -> String {
    format!("{}  {}×{}", name(screen), screen.width, screen.height)
}

/// Its shape in a word, such as `21:9`.
pub fn shape(screen: Screen) -> String {
    match name(screen) {
        name if name.contains(':') => name.to_owned(),
        _ => format!("{}:1", rounded(screen.aspect(), 2)),
    }
}

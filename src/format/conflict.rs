//! Recognises a file in which git has left the markers of a merge conflict.

use super::moves::bake_command;
use super::{json, rail, stem};
use crate::diagnostic::{Code, Issue};
use crate::rail::Rail;

const START: &str = "<<<<<<< ";
/// With git's `diff3` style, the version from which both sides started follows this marker.
const BASE: &str = "||||||| ";
const MIDDLE: &str = "=======";
const END: &str = ">>>>>>> ";

/// Fails if `text` has a merge conflict. Every reader of text calls this first, since one that passes over unknown
/// lines would otherwise mix the two sides.
pub(crate) fn check(text: &str) -> Result<(), Issue> {
    let starts_line = |&offset: &usize| offset == 0 || text[..offset].ends_with('\n');
    let start = text
        .match_indices('<')
        .map(|(offset, _)| offset)
        .find(|offset| starts_line(offset) && text[*offset..].starts_with(START));
    let Some(start) = start.filter(|&start| text[start..].lines().any(|line| line == MIDDLE)) else { return Ok(()) };
    let message = "this is a merge conflict. Keep one side of it, and delete the lines that start with <<<<<<<, ======= \
                   and >>>>>>>";
    Err(Issue::new(Code::Syntax, message).at(text, start))
}

/// Like [`check`], for the file `name`, which may be a rail. If only its bake conflicts, the error says how to bake it.
pub(crate) fn check_rail(text: &str, name: &str) -> Result<(), Issue> {
    check(text).map_err(|mut issue| {
        if let Some(rail) = unbaked_move(text, name) {
            issue.message = format!(
                "this is a merge conflict, but only in the move's baked points and fingerprint. The keys have merged, \
                 so bake them again: {}",
                bake_command(&rail, name, None)
            );
        }
        issue
    })
}

/// The rail in `text` without its points, if it has a move, and the two sides of its conflicts differ only in the
/// bake.
pub(crate) fn unbaked_move(text: &str, name: &str) -> Option<Rail> {
    let [ours, theirs] = sides(text).map(|side| {
        let (mut rail, ..) = json::read(&side, |root| rail::read(root, &stem(name))).ok()?;
        rail.points.clear();
        rail.authored.as_mut()?.fingerprint = None;
        Some(rail)
    });
    ours.filter(|ours| Some(ours) == theirs.as_ref())
}

/// The whole text as it is with the first side of every conflict, and as it is with the second.
fn sides(text: &str) -> [String; 2] {
    let mut sides = [String::new(), String::new()];
    let mut receivers = 0..2;
    for line in text.lines() {
        match line {
            _ if line.starts_with(START) => receivers = 0..1,
            _ if line.starts_with(BASE) => receivers = 0..0,
            MIDDLE => receivers = 1..2,
            _ if line.starts_with(END) => receivers = 0..2,
            _ => sides[receivers.clone()].iter_mut().for_each(|side| side.extend([line, "\n"])),
        }
    }
    sides
}

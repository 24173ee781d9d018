//! What the editor has to tell the user: a notice that stays, and a remark that passes.

use super::refusal::Refusal;
use crate::diagnostic::{Blocked, Code};

/// Something that went wrong, which stays on screen until it is dismissed.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub title: String,
    pub detail: String,
}

impl Notice {
    pub fn not_opened(blocked: &Blocked) -> Self {
        Self::blocked("The file was not opened", blocked)
    }

    pub fn blocked(title: &str, blocked: &Blocked) -> Self {
        Self { title: title.to_owned(), detail: format!("{blocked:#}") }
    }
}

/// At most one notice and one remark. A newer one takes the place of the older.
#[derive(Default)]
pub struct Messages {
    notice: Option<Notice>,
    remark: Option<String>,
}

impl Messages {
    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    /// Says what the last command did, or why it did nothing. The next command clears it.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }

    pub fn report(&mut self, notice: Notice) {
        self.notice = Some(notice);
    }

    /// Takes the notice off the screen, and returns it.
    pub fn dismiss_notice(&mut self) -> Option<Notice> {
        self.notice.take()
    }

    /// Takes back the notice that has this title, because its cause has gone. Any other notice stays.
    pub fn withdraw_notice(&mut self, title: &str) {
        self.notice.take_if(|notice| notice.title == title);
    }

    pub(super) fn say(&mut self, remark: impl Into<String>) {
        self.remark = Some(remark.into());
    }

    /// Makes a remark, unless the command has made one already.
    pub(super) fn say_if_silent(&mut self, remark: &str) {
        self.remark.get_or_insert_with(|| remark.to_owned());
    }

    /// Replaces the remark. With `None`, nothing is said.
    pub(super) fn replace_remark(&mut self, remark: Option<String>) {
        self.remark = remark;
    }

    /// Tells why an edit was refused. Only an edit that would have made a file invalid gets a notice.
    pub(super) fn explain(&mut self, refusal: Refusal) {
        let Refusal::Blocked(blocked) = refusal else { return self.say(refusal.to_string()) };
        match blocked.issues.first() {
            // A drag passes through such states, so they get no notice that has to be dismissed.
            Some(issue) if matches!(issue.code, Code::InvalidMove | Code::UnknownSubject | Code::InvalidClip) => {
                self.say(format!("That cannot be done: {}.", issue.message))
            }
            _ => self.report(Notice::blocked("That change was not made", &blocked)),
        }
    }
}

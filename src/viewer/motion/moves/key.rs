//! Questions about one key of a move.

use glam::DVec3;

use crate::camera::Extras;
use crate::rail::PINNED;
use crate::rail::moves::{Aim, Key};

/// The three things that a key can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyChannel {
    Place,
    View,
    Lens,
}

impl KeyChannel {
    pub const ALL: [Self; 3] = [Self::Place, Self::View, Self::Lens];

    pub fn name(self) -> &'static str {
        match self {
            Self::Place => "Place",
            Self::View => "View",
            Self::Lens => "Lens",
        }
    }
}

impl Key {
    pub(crate) fn sets(&self, channel: KeyChannel) -> bool {
        match channel {
            KeyChannel::Place => self.location.is_some(),
            KeyChannel::View => self.rotation.is_some() || self.aim.is_some(),
            KeyChannel::Lens => self.fov.is_some(),
        }
    }

    pub(crate) fn is_pinned(&self) -> bool {
        self.extras.flag(PINNED)
    }

    /// The place that it aims at, if it aims at one.
    pub(crate) fn spot(&self) -> Option<DVec3> {
        self.aim.as_ref()?.place()
    }
}

impl Aim {
    /// An aim that keeps `location` in the middle of the picture.
    pub(crate) fn centred_on(location: DVec3) -> Self {
        Self::Place { location, at: Self::MIDDLE, extras: Extras::default() }
    }

    pub(crate) fn place(&self) -> Option<DVec3> {
        match self {
            Self::Travel => None,
            Self::Place { location, .. } => Some(*location),
        }
    }
}

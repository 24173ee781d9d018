//! The limits that every level obeys, whatever its format.

use crate::diagnostic::{Code, Issue};

/// The size limit. It applies separately to the level's file, to each file that it refers to, and to its unpacked
/// meshes.
pub const MAX_BYTES: u64 = 4 << 30;
const MAX_TRIANGLES: u64 = 200_000_000;
/// The limit on key values. It applies to all the channels together, because many channels can refer to the same bytes.
const MOST_VALUES: usize = 10_000_000;
/// The most joints that an animated skin may have.
const MOST_JOINTS: usize = 1024;
/// The most morph targets that an animated mesh may have.
pub const MOST_MORPHS: usize = 256;
/// The limit on the vertices of all animated meshes, each counted once for itself, once for each morph target and once
/// for each four joints that move it.
const MOST_DEFORMED: usize = 50_000_000;

pub fn too_large(what: &str) -> Issue {
    Issue::new(Code::LimitExceeded, format!("{what} over a level's limit of {} GiB", MAX_BYTES >> 30))
}

pub fn check_triangles(count: u64) -> Result<(), Issue> {
    if count <= MAX_TRIANGLES {
        return Ok(());
    }
    Err(Issue::new(
        Code::LimitExceeded,
        format!("it draws {count} triangles; the limit is {} million", MAX_TRIANGLES / 1_000_000),
    ))
}

/// Counts the key values of a level's animations against their limit.
#[derive(Default)]
pub struct KeyBudget {
    spent: usize,
}

impl KeyBudget {
    pub fn spend(&mut self, values: usize) -> Result<(), Issue> {
        let spent = self.spent.saturating_add(values);
        if spent > MOST_VALUES {
            let message = format!("the level's keys are over the limit of {MOST_VALUES}");
            return Err(Issue::new(Code::InvalidValue, message));
        }
        self.spent = spent;
        Ok(())
    }
}

/// Counts a level's skins and morph targets against their limits.
#[derive(Default)]
pub struct DeformBudget {
    spent: usize,
}

impl DeformBudget {
    /// `vertices` is counted as [`MOST_DEFORMED`] describes.
    pub fn spend(&mut self, joints: usize, morphs: usize, vertices: usize) -> Result<(), Issue> {
        let spent = self.spent.saturating_add(vertices);
        let cause = if joints > MOST_JOINTS {
            format!("its skin has {joints} joints, and the limit is {MOST_JOINTS}")
        } else if morphs > MOST_MORPHS {
            format!("it has {morphs} morph targets, and the limit is {MOST_MORPHS}")
        } else if spent > MOST_DEFORMED {
            format!("the level's skins and morph targets are over the limit of {MOST_DEFORMED} vertices")
        } else {
            self.spent = spent;
            return Ok(());
        };
        Err(Issue::new(Code::BadAnimation, cause))
    }
}

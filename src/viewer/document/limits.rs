//! The limits that the review checks a shot against.

use std::ops::{Index, IndexMut};

use crate::camera::Extras;

pub struct LimitInfo {
    pub limit: Limit,
    /// The limit's JSON key in a project.
    pub key: &'static str,
    /// The limit's flag on the command line.
    pub flag: &'static str,
    /// The limit's label in the window.
    pub name: &'static str,
    pub unit: &'static str,
    /// It is infinite for a limit that holds only once it is set.
    pub default: f64,
    /// The largest value allowed. The smallest is always 0.
    pub most: f64,
    pub help: &'static str,
}

/// Defines both [`Limit`] and [`LIMITS`] from one table.
macro_rules! limits {
    ($($limit:ident $key:literal $flag:literal $name:literal $default:tt $unit:literal $most:literal $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Limit { $($limit),* }

        /// The description of each limit, in the order of [`Limit`].
        pub const LIMITS: [LimitInfo; [$($key),*].len()] = [$(LimitInfo {
            limit: Limit::$limit, key: $key, flag: $flag, name: $name, unit: $unit, default: $default, most: $most, help: $help
        }),*];
    };
}

const NONE: f64 = f64::INFINITY;

// Each row has the limit, its JSON key, its flag, its label, its default, its unit, its largest value and its help.
// Lengths are measured in the world, after scaling.
limits! {
    Clearance "minClearance" "min-clearance" "Clearance" 0.2 "m" 1e6 "NearLevel: how far the camera stays from the level";
    SpeedJump "maxSpeedJump" "max-speed-jump" "Speed jump" 25.0 "%" 100.0 "SpeedJump: the change at a point, as a share of the larger speed";
    Pan "maxPan" "max-pan" "Pan" 1.0 "widths/s" 1e6 "FastPan: how fast the view turns; film practice is 1/7";
    Overshoot "maxOvershoot" "max-overshoot" "Overshoot" 1.0 "cm" 1e9 "Overshoot: how far the curve goes past a point";
    OvershootShare "maxOvershootShare" "max-overshoot-share" "and of the chord" 0.5 "%" 1e6 "Overshoot: the same, as a share of the way between the two points";
    Spin "maxSpin" "max-spin" "Spin" 180.0 "°" 1e9 "LongWaySpin: how far apart a .SPL segment's end angles are";
    LoopGap "maxLoopGap" "max-loop-gap" "Loop gap" 1.0 "cm" 1e9 "LoopCut: how far from its start a loop ends";
    LoopTurn "maxLoopTurn" "max-loop-turn" "Loop turn" 1.0 "°" 180.0 "LoopCut: how far from its start a loop's last view is turned";
    Flip "maxFlip" "max-flip" "Flip" 90.0 "°" 180.0 "OrientationFlip: how far the yaw swings at once";
    NarrowView "minView" "min-view" "Narrowest view" 50.0 "°" 180.0 "NarrowView: a player's horizontal angle";
    WideView "maxView" "max-view" "Widest view" 130.0 "°" 180.0 "WideView: a player's horizontal angle";
    TurnJump "maxTurnJump" "max-turn-jump" "Turn jump" 25.0 "%" 200.0 "TurnJump: the change at a point, as a share of the larger rate";
    TurnJumpRate "maxTurnJumpRate" "max-turn-jump-rate" "and of at least" 0.05 "widths/s" 1e6 "TurnJump: the same change, as a rate";
    ZoomJump "maxZoomJump" "max-zoom-jump" "Zoom jump" 25.0 "%" 200.0 "ZoomJump: the change at a point, as a share of the larger rate";
    ZoomJumpRate "maxZoomJumpRate" "max-zoom-jump-rate" "and of at least" 0.05 "a second" 1e6 "ZoomJump: the same change, as a rate of ln tan(FOV / 2)";
    Lurch "maxLurch" "max-lurch" "Lurch" 50.0 "%" 100.0 "Lurch: the change of speed in a quarter of a second, as a share of the top speed";
    Roll "maxRoll" "max-roll" "Roll" 90.0 "°/s" 1e9 "FastRoll: how fast the view rolls";
    ViewDistance "minViewDistance" "min-view-distance" "Blocked within" 1.0 "m" 1e6 "BlockedView: how near a surface has to be to block the view";
    Blocked "maxBlocked" "max-blocked" "over a share of" 50.0 "%" 100.0 "BlockedView: how much of the picture such surfaces fill";
    BlockedSeconds "maxBlockedSeconds" "max-blocked-seconds" "for longer than" 0.25 "s" 1e9 "BlockedView: how long they fill it";
    CutAngle "minCutAngle" "min-cut-angle" "Cut angle" 30.0 "°" 180.0 "JumpCut: how far the camera moves around its subject at a cut";
    CutSize "minCutSize" "min-cut-size" "or change of size" 33.33 "%" 1e6 "JumpCut: how much the subject's size changes instead";
    Text "minText" "min-text" "HUD text" 26.0 "px" 1080.0 "HudTextSmall: the height of a HUD's text, for each 1,080 pixels of the screen's height";
    Triangles "maxTriangles" "max-triangles" "Budget" NONE "triangles" 1e15 "OverBudget: how many triangles all views have together";
}

#[derive(Clone, Debug, PartialEq)]
pub struct Limits {
    values: [f64; LIMITS.len()],
    pub extras: Extras,
}

impl Default for Limits {
    fn default() -> Self {
        Self { values: LIMITS.map(|info| info.default), extras: Extras::default() }
    }
}

impl Index<Limit> for Limits {
    type Output = f64;

    fn index(&self, limit: Limit) -> &f64 {
        &self.values[limit as usize]
    }
}

impl IndexMut<Limit> for Limits {
    fn index_mut(&mut self, limit: Limit) -> &mut f64 {
        &mut self.values[limit as usize]
    }
}

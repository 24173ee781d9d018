//! The kinds of fix, and the title that the user sees for each.

use crate::viewer::review::repair::Side;
use crate::viewer::review::repair::draft::ShotKind;

/// What a fix does. Several fixes of one kind may be tried, such as at different strengths, and only the best is
/// offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixKind {
    ConstantSpeedWithNewPoints,
    ConstantSpeedWithSamePoints,
    ConstantSpeed,
    Ease,
    MoreTime,
    TakeTimeFromRest,
    MoreTimeForTurn,
    FloatTimes,
    AutomaticSpeeds,
    SmoothSpeed,
    TimeKnots,
    FitKeysIntoDuration,
    FitPointsIntoDuration,
    PlayToLastKey,
    PlayToLastPoint,
    AimAtSubject,
    SmoothAim,
    AimAlongPath,
    Unwind,
    SpreadTurn,
    RollLess,
    EndOnFirstPose,
    CloseLoop,
    AddClosingPoint,
    MakeHold,
    RemovePoint,
    StraightLines,
    SpacePointsOut,
    GuideCurve,
    PushClear,
    MoveBack,
    MakeSmooth,
    MakeSmoothAtEvenPace,
    MakeSmoothWithMovingEnds,
    FitKeys,
    FitFewKeys,
    BlendInstead,
    LengthenBlend,
    MakeCut,
    ComfortableFov,
    FovMultiplier,
    RuleFovMultiplier,
    ShortenOffset,
    /// It has the side that it goes round, if there is a choice.
    Repair(Option<Side>),
    Draft(ShotKind),
}

impl FixKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::ConstantSpeedWithNewPoints => "Constant speed, with new points",
            Self::ConstantSpeedWithSamePoints => "Constant speed, with the same points",
            Self::ConstantSpeed => "Constant speed",
            Self::Ease => "Ease in and out",
            Self::MoreTime => "Give it more time",
            Self::TakeTimeFromRest => "Take time from the rest",
            Self::MoreTimeForTurn => "Give the turn more time",
            Self::FloatTimes => "Let the times float",
            Self::AutomaticSpeeds => "Make the speeds automatic",
            Self::SmoothSpeed => "Smooth the speed here",
            Self::TimeKnots => "Use time knots",
            Self::FitKeysIntoDuration => "Fit the keys into the duration",
            Self::FitPointsIntoDuration => "Fit the points into the duration",
            Self::PlayToLastKey => "Play to the last key",
            Self::PlayToLastPoint => "Play to the last point",
            Self::AimAtSubject => "Aim at it",
            Self::SmoothAim => "Smooth the aim",
            Self::AimAlongPath => "Aim the points along the path",
            Self::Unwind => "Unwind the angles",
            Self::SpreadTurn => "Spread the turn",
            Self::RollLess => "Roll less",
            Self::EndOnFirstPose => "End on the first pose",
            Self::CloseLoop => "Close the loop",
            Self::AddClosingPoint => "Add a closing point",
            Self::MakeHold => "Make it a hold",
            Self::RemovePoint => "Remove a point",
            Self::StraightLines => "Use straight lines",
            Self::SpacePointsOut => "Space the points out",
            Self::GuideCurve => "Add points to guide the curve",
            Self::PushClear => "Push the path clear",
            Self::MoveBack => "Move back from the surfaces",
            Self::MakeSmooth => "Make smooth",
            Self::MakeSmoothAtEvenPace => "Make smooth, at an even pace",
            Self::MakeSmoothWithMovingEnds => "Make smooth, with moving ends",
            Self::FitKeys => "Fit keys to it",
            Self::FitFewKeys => "Fit only a few keys",
            Self::BlendInstead => "Blend instead",
            Self::LengthenBlend => "Lengthen the blend",
            Self::MakeCut => "Make it a cut",
            Self::ComfortableFov => "Give the player a comfortable FOV",
            Self::FovMultiplier => "Change the player's FOV multiplier",
            Self::RuleFovMultiplier => "Change the FOV of all in this layout",
            Self::ShortenOffset => "Shorten the player's offset",
            Self::Repair(None) => "Repair",
            Self::Repair(Some(Side::Left)) => "Repair, to the left",
            Self::Repair(Some(Side::Right)) => "Repair, to the right",
            Self::Repair(Some(Side::Over)) => "Repair, over the top",
            Self::Repair(Some(Side::Under)) => "Repair, underneath",
            Self::Draft(shot) => shot.title(),
        }
    }

    /// Whether it changes the pace or the curve of a whole plain rail, so that a fix which changes less comes first.
    pub(super) fn is_sweeping(self) -> bool {
        matches!(self, Self::ConstantSpeedWithNewPoints | Self::ConstantSpeedWithSamePoints | Self::StraightLines)
    }
}

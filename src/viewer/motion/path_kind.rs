//! A table of what each kind of path can store, and the names that it uses. Other code reads this table instead of
//! testing which kind a path is.

use crate::camera::Rotator;
use crate::spl::ANGLES;

pub struct PathKind {
    /// The name of the kind, as `flyrail info` prints it.
    pub name: &'static str,
    /// The usual file extension.
    pub extension: &'static str,
    /// The name of the unit of length in the file.
    pub unit: &'static str,
    /// Whether its numbers are in Unreal's axes and real centimetres.
    pub is_in_rail_space: bool,
    /// Whether each point has a time of its own. If not, every segment takes as long as the others.
    pub has_times: bool,
    /// Whether it has a first and a last point. If not, it always closes on itself.
    pub has_ends: bool,
    pub angle_names: [&'static str; 3],
    /// The inspector's labels for the position and the angles at the playhead.
    pub reading_labels: [&'static str; 2],
    /// The inspector's labels for a point's position and angles, each with the labels of its three fields.
    pub field_labels: [(&'static str, [&'static str; 3]); 2],
}

pub(super) const RAIL: PathKind = PathKind {
    name: "rail",
    extension: "rail.json",
    unit: "cm",
    is_in_rail_space: true,
    has_times: true,
    has_ends: true,
    angle_names: Rotator::PARTS,
    reading_labels: ["X Y Z, cm", "Pitch yaw roll"],
    field_labels: [("Location, cm", ["Point X", "Point Y", "Point Z"]), ("Rotation", ["Pitch", "Yaw", "Roll"])],
};

pub(super) const SPL: PathKind = PathKind {
    name: "spl",
    extension: "spl",
    unit: "units",
    is_in_rail_space: false,
    has_times: false,
    has_ends: false,
    angle_names: ANGLES,
    reading_labels: ["x y z", "ax ay az"],
    field_labels: [("Position", ["Point x", "Point y", "Point z"]), ("Angles", ANGLES)],
};

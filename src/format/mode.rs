//! Reads and writes a camera mode as JSON, either on its own or as a player's `baseCameraMode`.

use super::json::write::Object;
use super::json::{Record, Unknown, Value};
use crate::camera::{AXES, CameraMode, Rotator};

const KEYS: &[&str] = &[
    "modeId",
    "modeType",
    "location",
    "rotation",
    "fov",
    "blendSeconds",
    "blendFunction",
    "blendExponent",
    "priority",
    "active",
    "allowLookInput",
    "allowMoveInput",
    "cinematic",
];

pub(crate) fn read(value: Value<'_>, default_id: &str) -> Option<CameraMode> {
    let record = Record::of(value, KEYS, Unknown::WarnOfTypos)?;
    let mut mode = CameraMode::new(default_id);
    record.set("modeId", &mut mode.id);
    record.set("modeType", &mut mode.mode_type);
    // Unreal writes `EV2CameraModeType::Follow`. Any other name with colons is the user's own.
    if let Some((_, name)) = mode.mode_type.strip_prefix("EV2").and_then(|rest| rest.rsplit_once("::")) {
        mode.mode_type = name.to_owned();
    }
    mode.location = record.triple("location", &AXES, &mut mode.extras).into();
    mode.rotation = Rotator::from_array(record.triple("rotation", &Rotator::PARTS, &mut mode.extras));
    record.set("fov", &mut mode.fov);
    record.set("blendSeconds", &mut mode.blend_seconds);
    record.set("blendFunction", &mut mode.blend_function);
    record.set("blendExponent", &mut mode.blend_exponent);
    record.set("priority", &mut mode.priority);
    record.set("active", &mut mode.active);
    record.set("allowLookInput", &mut mode.allow_look_input);
    record.set("allowMoveInput", &mut mode.allow_move_input);
    record.set("cinematic", &mut mode.cinematic);
    record.keep_unknown(None, &mut mode.extras);
    Some(mode)
}

/// Adds the keys of `mode` to an empty `object`.
pub(crate) fn fill(object: Object, mode: &CameraMode) -> Object {
    object
        .with("modeId", &mode.id)
        .with("modeType", &mode.mode_type)
        .with_triple("location", AXES, mode.location.to_array(), &mode.extras)
        .with_triple("rotation", Rotator::PARTS, mode.rotation.to_array(), &mode.extras)
        .with("fov", &mode.fov)
        .with("blendSeconds", &mode.blend_seconds)
        .with("blendFunction", &mode.blend_function)
        .with("blendExponent", &mode.blend_exponent)
        .with("priority", &mode.priority)
        .with("active", &mode.active)
        .with("allowLookInput", &mode.allow_look_input)
        .with("allowMoveInput", &mode.allow_move_input)
        .with("cinematic", &mode.cinematic)
        .with_extras(&mode.extras, None)
}

/// A camera mode's JSON, in the shape of a player's `baseCameraMode`.
pub fn write_mode(mode: &CameraMode) -> String {
    fill(Object::block(), mode).finish()
}

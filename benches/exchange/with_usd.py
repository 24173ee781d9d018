"""Opens flyrail's USD camera with Pixar's library, validates it, and compares the camera that it computes."""

import math

import numpy
from pxr import Gf, Usd, UsdGeom, UsdValidation
from shared import RAIL, Pose, compare, converted

stage = Usd.Stage.Open(converted(RAIL, "ours.usda"))
errors = UsdValidation.ValidationContext(UsdValidation.ValidationRegistry().GetOrLoadAllValidators()).Validate(stage)
assert not errors, [error.GetMessage() for error in errors]
assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Y", 0.01)


def pose_at(time: float) -> Pose:
    camera = UsdGeom.Camera(stage.GetDefaultPrim()).GetCamera(time * stage.GetTimeCodesPerSecond())
    _, up, back, position = numpy.array(camera.transform)[:, :3]
    return Pose(position / 100, -back, up, math.radians(camera.GetFieldOfView(Gf.Camera.FOVVertical)))


compare(f"to USD {'.'.join(map(str, Usd.GetVersion()[1:]))}", RAIL, 120, pose_at)

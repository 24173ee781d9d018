"""Time the game engine Panda3D (pip install panda3d panda3d-gltf) as f3d_frames.py times F3D.

usage: xvfb-run -a panda_frames.py LEVEL POSES.json WxH [FIRST_FRAME.png]

It runs at its cheapest: fixed-function lighting from one sun, frustum and
back-face culling, no anti-aliasing, no shadows. Every frame is read back.
"""
import json
import resource
import sys
import time
from pathlib import Path
from typing import Any

started = time.perf_counter()
import gltf  # noqa: E402  (its load is part of the time to the first image)
from direct.showbase.ShowBase import ShowBase  # noqa: E402
from panda3d import core  # noqa: E402


def to_panda(v: list[float], scale: float = 1.0) -> Any:
    return core.Vec3(v[0], -v[1], v[2]) * scale


def draw(pose: dict[str, Any]) -> None:
    eye = to_panda(pose["position"], 0.01)
    base.camera.set_pos(eye)
    base.camera.look_at(core.Point3(eye + to_panda(pose["forward"], 10)), to_panda(pose["up"]))
    base.camLens.set_fov(pose["fov"])
    base.graphicsEngine.render_frame()
    assert image.has_ram_image()


level, poses_file, size = sys.argv[1:4]
poses = json.loads(Path(poses_file).read_text())["samples"]
core.load_prc_file_data("", f"win-size {size.replace('x', ' ')}\naudio-library-name null\ntextures-power-2 none")
base = ShowBase(windowType="offscreen")
base.disable_mouse()
base.camLens.set_near_far(0.5, 5000)
image = core.Texture()
base.win.add_render_texture(image, core.GraphicsOutput.RTM_copy_ram)
settings = gltf.GltfSettings(legacy_materials=True)
base.render.attach_new_node(gltf.load_model(core.Filename.from_os_specific(level), settings))
sun = base.render.attach_new_node(core.DirectionalLight("sun"))
sun.set_hpr(-60, -45, 0)
base.render.set_light(sun)
draw(poses[0])
first_done = time.perf_counter()
if len(sys.argv) > 4:
    image.write(core.Filename.from_os_specific(sys.argv[4]))
later_started = time.perf_counter()
for pose in poses[1:]:
    draw(pose)
later = (time.perf_counter() - later_started) / max(1, len(poses) - 1)
print(json.dumps({"version": core.PandaSystem.get_version_string(), "firstImageSeconds": round(first_done - started, 3),
                  "frameMs": round(1000 * later, 1),
                  "peakMiB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}))

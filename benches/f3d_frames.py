"""Time F3D (pip install f3d) on the same level and the same camera poses.

usage: xvfb-run -a f3d_frames.py LEVEL POSES.json WxH [FIRST_FRAME.png]

POSES.json is what `flyrail sample RAIL --frames N` prints. Every frame is drawn
with F3D's defaults (no anti-aliasing, no shadows) and read back. Prints one
JSON line: seconds to the first image, mean milliseconds for each later frame,
and peak memory.
"""
import json
import math
import resource
import sys
import time
from pathlib import Path
from typing import Any

started = time.perf_counter()
import f3d  # noqa: E402  (its load is part of the time to the first image)


def to_gltf(v: list[float], scale: float = 1.0) -> tuple[float, float, float]:
    return v[0] * scale, v[2] * scale, v[1] * scale


def draw(window: Any, pose: dict[str, Any]) -> Any:
    eye, forward = to_gltf(pose["position"], 0.01), to_gltf(pose["forward"])
    vertical_fov = 2 * math.degrees(math.atan(math.tan(math.radians(pose["fov"]) / 2) * 9 / 16))
    x, y, z = (e + 10 * f for e, f in zip(eye, forward, strict=True))
    window.camera.state = f3d.CameraState(eye, (x, y, z), to_gltf(pose["up"]), vertical_fov)
    return window.render_to_image()


level, poses_file, size = sys.argv[1:4]
poses = json.loads(Path(poses_file).read_text())["samples"]
f3d.Log.set_verbose_level(f3d.Log.ERROR)
f3d.Engine.autoload_plugins()
engine = f3d.Engine.create(True)
width, height = map(int, size.split("x"))
engine.window.size = width, height
engine.scene.add(level)
first = draw(engine.window, poses[0])
first_done = time.perf_counter()
for pose in poses[1:]:
    draw(engine.window, pose)
later = (time.perf_counter() - first_done) / max(1, len(poses) - 1)
if len(sys.argv) > 4:
    first.save(sys.argv[4])
print(json.dumps({"version": f3d.__version__, "firstImageSeconds": round(first_done - started, 3),
                  "frameMs": round(1000 * later, 1),
                  "peakMiB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}))

"""Time the game engine Godot 4 as f3d_frames.py times F3D. GODOT names the program, if it is not `godot`.

usage: xvfb-run -a godot_frames.py [--lods] LEVEL POSES.json WxH [FIRST_FRAME.png]

It runs at its cheapest: the Compatibility renderer, lighting at each vertex from
one sun, no anti-aliasing, no shadows. Every frame is read back. The level is
read as a running game reads one. With --lods, it then gets the levels of detail
that the editor makes when it imports a level.
"""
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROJECT = """config_version=5
[rendering]
renderer/rendering_method="gl_compatibility"
shading/overrides/force_vertex_shading=true
"""

has_lods = sys.argv[1] == "--lods"
level, poses, size, *picture = sys.argv[1 + has_lods:]
with tempfile.TemporaryDirectory() as folder:
    Path(folder, "project.godot").write_text(PROJECT)
    script = Path(__file__).with_suffix(".gd").resolve()
    files = [Path(name).resolve() for name in (level, poses, *picture)]
    started = time.time()
    printed = subprocess.check_output(
        [os.environ.get("GODOT", "godot"), "--path", folder, "--audio-driver", "Dummy", "--script", script, "--",
         *files[:2], size, "lods" if has_lods else "plain", *files[2:]], text=True)
finished = json.loads(next(line for line in printed.splitlines() if line.startswith("finished ")).split(" ", 1)[1])
print(json.dumps({"firstImageSeconds": round(finished[0] - started, 3),
                  "frameMs": round(1000 * (finished[-1] - finished[0]) / max(1, len(finished) - 1), 1),
                  "peakMiB": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024}))

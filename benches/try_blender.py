"""Runs inside Blender, for scripts/try-blender. It fails if either way is beyond 1 cm or 0.1 degrees."""

import json
import math
import subprocess
import sys

import bpy
import numpy
from mathutils import Vector

FLYRAIL, RAIL, WORK = sys.argv[sys.argv.index("--") + 1 :]
RATE = 24
# Blender 3.4's glTF add-on uses a name that NumPy 1.24 lacks.
vars(numpy).setdefault("bool", bool)


def flyrail(*arguments: str) -> str:
    return subprocess.run([FLYRAIL, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def compare(title: str, rail: str, steps_per_frame: int) -> None:
    """Blender's one camera against the rail. Blender's Y is the rail's, negated."""
    scene = bpy.context.scene
    (camera,) = [thing for thing in scene.objects if thing.type == "CAMERA"]
    samples = json.loads(flyrail("sample", rail, "--fps", str(RATE * steps_per_frame)))["samples"]
    centimetres = degrees = 0.0
    for sample in samples:
        frame = sample["time"] * RATE
        scene.frame_set(int(frame), subframe=frame % 1)
        position, forward, up = (Vector((x, -y, z)) for x, y, z in map(sample.get, ["position", "forward", "up"]))
        matrix = camera.matrix_world
        centimetres = max(centimetres, (matrix.translation * 100 - position).length)
        for ours, axis in [(forward, -matrix.col[2]), (up, matrix.col[1])]:
            degrees = max(degrees, math.degrees((ours - axis.xyz.normalized()).length))
    print(f"{title}: {len(samples)} poses, within {centimetres:.2f} cm and {degrees:.3f} degrees")
    assert centimetres <= 1 and degrees <= 0.1


def start_afresh() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = RATE


start_afresh()
print(flyrail("convert", RAIL, "-o", f"{WORK}/ours.glb"), end="")
bpy.ops.import_scene.gltf(filepath=f"{WORK}/ours.glb")
compare("to Blender", RAIL, 5)

# A camera with keys of its own, on a boom that turns.
start_afresh()
bpy.ops.object.empty_add()
boom = bpy.context.object
bpy.ops.object.camera_add()
eye = bpy.context.object
eye.parent = boom
for key, turn, location, rotation in [
    (1, 0.0, (0, -8, 2), (1.4, 0, 0)),
    (50, 2.0, (2, -5, 4), (1.0, 0.2, 0.4)),
    (120, 5.0, (0, -9, 1), (1.6, 0, -0.3)),
]:
    boom.rotation_euler.z, eye.location, eye.rotation_euler = turn, location, rotation
    for thing, part in [(boom, "rotation_euler"), (eye, "location"), (eye, "rotation_euler")]:
        thing.keyframe_insert(part, frame=key)
bpy.ops.export_scene.gltf(filepath=f"{WORK}/theirs.glb", export_cameras=True)
print(flyrail("convert", f"{WORK}/theirs.glb", "-o", f"{WORK}/theirs.json"), end="")
# Blender exports whole frames, and nothing of what happens between them.
compare("from Blender", f"{WORK}/theirs.json", 1)

# A level that moves: a bar on a turning parent, which a bone bends and a shape key stretches.
start_afresh()
bpy.ops.object.armature_add()
skeleton = bpy.context.object
bpy.ops.mesh.primitive_cube_add(location=(0, 0, 1), scale=(0.2, 0.3, 1))
bar = bpy.context.object
bar.parent = skeleton
bar.modifiers.new("skin", "ARMATURE").object = skeleton
bar.vertex_groups.new(name="Bone").add(list(range(8)), 1.0, "REPLACE")
bar.shape_key_add()
stretch = bar.shape_key_add()
stretch.data[7].co.x += 2
bone = skeleton.pose.bones[0]
bone.rotation_mode = "XYZ"
for key, amount in [(0, 0.0), (30, 1.0), (48, 0.3)]:
    skeleton.rotation_euler.z, skeleton.location.x, bone.rotation_euler.x, stretch.value = [amount] * 4
    for thing, part in [(skeleton, "rotation_euler"), (skeleton, "location"), (bone, "rotation_euler")]:
        thing.keyframe_insert(part, frame=key)
    stretch.keyframe_insert("value", frame=key)
bpy.context.scene.frame_start = 0
bpy.ops.export_scene.gltf(filepath=f"{WORK}/moving.glb")
largest = 0.0
for key in range(0, 49, 4):
    bpy.context.scene.frame_set(key)
    posed = bar.evaluated_get(bpy.context.evaluated_depsgraph_get())
    corners = numpy.array([(x, z, -y) for x, y, z in (posed.matrix_world @ own.co for own in posed.data.vertices)])
    bounds = json.loads(flyrail("info", f"{WORK}/moving.glb", "--at", str(key / RATE), "--format", "json"))["bounds"]
    largest = max(largest, abs(corners.min(0) - bounds["min"]).max(), abs(corners.max(0) - bounds["max"]).max())
print(f"a skin, a morph and a parent from Blender: 13 poses, within {largest * 100:.2f} cm")
assert largest <= 0.01

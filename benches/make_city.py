"""Write a benchmark level and a rail through its streets.

usage: make_city.py TRIANGLES OUT_DIR [--merged] [--instances N] [--textured] [--flat] [--moving] [--seed N]

OUT_DIR gets city.glb (32 x 32 towers, each its own mesh; N small copies of one
tower with --instances; all of it one mesh with --merged), city.rail.json (20
seconds at street level, then over the roofs) and through.rail.json (the same,
moved aside into a row of towers). --textured gives the towers windows and two
sides, and --flat gives each face corners and a normal of its own.

--moving adds 1,000 cars and 20 skinned characters, of which many are in sight of
the rail. It also writes watched.flyrail, in which through.rail.json watches a
car and a character.

OUT_DIR also gets three projects in which players follow walkers for ten minutes,
each round a tower and close to its wall: followers.flyrail has four players, and
merged.flyrail and parted.flyrail have two who share one picture, or are too far
apart for that.
"""
import argparse
import base64
import json
import struct
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Mesh = tuple[Array, Array, Array, Array]  # points, normals, places in the texture, and indices

BLOCKS, PITCH = 32, 40.0  # towers a side; metres between their centres
HALF = BLOCKS * PITCH / 2
JOINTS, CHARACTER_SIDE = 24, 50  # a character has 2 * 50 * 50 triangles


def grid_indices(rows: int, columns: int) -> Array:
    corner = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    above = corner + columns + 1
    return np.stack([corner, above, corner + 1, corner + 1, above, above + 1], 1).ravel()


def tower(rng: np.random.Generator, x: float, z: float, side: int) -> Mesh:
    """A fluted, domed tower of 2 * side * side triangles."""
    v, angle = np.meshgrid(np.linspace(0, 1, side + 1), np.linspace(0, 2 * np.pi, side + 1), indexing="ij")
    radius = rng.uniform(9, 14) * (1 + 0.08 * np.cos(4 * angle) + 0.03 * np.sin(30 * v)) * np.sqrt(1.0001 - v**8)
    points = np.stack([x + radius * np.cos(angle), v * rng.uniform(20, 90), z + radius * np.sin(angle)], -1)
    normals = np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1))
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    uvs = np.stack([angle / np.pi * 2, v * 2], -1)
    return points.reshape(-1, 3), normals.reshape(-1, 3), uvs.reshape(-1, 2), grid_indices(side, side)


def ground() -> Mesh:
    z, x = np.meshgrid(*[np.linspace(-HALF, HALF, BLOCKS + 1)] * 2, indexing="ij")
    points = np.stack([x, 0 * x, z], -1).reshape(-1, 3)
    return points, np.tile([0.0, 1, 0], (len(points), 1)), points[:, ::2] / PITCH, grid_indices(BLOCKS, BLOCKS)


def merge(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(m[0]) for m in meshes])
    points, normals, uvs = (np.concatenate([m[part] for m in meshes]) for part in range(3))
    return points, normals, uvs, np.concatenate([m[3] + start for m, start in zip(meshes, starts[:-1], strict=True)])


def flatten(mesh: Mesh) -> Mesh:
    corners = mesh[0][mesh[3]].reshape(-1, 3, 3)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    return corners.reshape(-1, 3), normals.repeat(3, 0), mesh[2][mesh[3]], np.arange(len(mesh[3]))


def windows() -> bytes:
    """A grey PNG of 4 x 4 dark panes."""
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    in_pane = np.abs(np.arange(512) % 128 - 64) < 36
    rows = np.pad(np.where(np.outer(in_pane, in_pane), 170, 255).astype(np.uint8), ((0, 0), (1, 0)))
    header = b"IHDR" + struct.pack(">IIBBBBB", 512, 512, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(rows.tobytes())) + chunk(b"IEND")


def add_traffic(gltf: dict[str, Any], add: Callable[..., int], rng: np.random.Generator) -> None:
    """Adds nodes that move. The last two meshes of `gltf` are a car and a character."""
    nodes, car, character = gltf["nodes"], len(gltf["meshes"]) - 2, len(gltf["meshes"]) - 1
    animation: dict[str, list[Any]] = {"channels": [], "samplers": []}

    def animate(node: int, path: str, values: Array) -> None:
        times = add(np.linspace(0, 20, len(values), dtype="<f4"), "SCALAR", 5126, min=[0], max=[20])
        output = add(np.asarray(values, "<f4"), f"VEC{values.shape[1]}", 5126)
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": {"node": node, "path": path}})
        animation["samplers"].append({"input": times, "output": output})

    def travel(name: str, metres: float, start: list[float], **more: Any) -> None:
        gltf["scenes"][0]["nodes"].append(len(nodes))
        animate(len(nodes), "translation", np.linspace(start, [start[0] + metres, *start[1:]], 21))
        nodes.append({"name": name, **more})

    for number in range(1000):
        street = rng.integers(-4, 5) * PITCH + rng.uniform(-3, 3)
        travel(f"car{number}", rng.uniform(-200, 200), [rng.uniform(-400, 400), 0, street], mesh=car)

    # Each vertex is shared between the two joints that are nearest to it, in a chain from the feet to the head.
    along = np.linspace(0, JOINTS - 1, CHARACTER_SIDE + 1).repeat(CHARACTER_SIDE + 1)
    lower, none = np.minimum(along.astype(int), JOINTS - 2), 0 * along
    gltf["meshes"][character]["primitives"][0]["attributes"] |= {
        "JOINTS_0": add(np.stack([lower, lower + 1, none, none], 1).astype("u1"), "VEC4", 5121),
        "WEIGHTS_0": add(np.stack([1 - along + lower, along - lower, none, none], 1).astype("<f4"), "VEC4", 5126)}
    step = 1.8 / (JOINTS - 1)
    unbind = np.tile(np.eye(4, dtype="<f4").ravel(), (JOINTS, 1))
    unbind[:, 13] = -step * np.arange(JOINTS)
    for number in range(20):
        first = len(nodes) + 2
        travel(f"character{number}", 28, [number * 25 - 380, 0, rng.uniform(-4, 4)], children=[first - 1, first])
        nodes.append({"mesh": character, "skin": number})
        for joint in range(JOINTS):
            half = 0.03 * np.sin(np.linspace(0, 120, 601) + joint / 3 + number)
            animate(len(nodes), "rotation", np.stack([0 * half, 0 * half, np.sin(half), np.cos(half)], 1))
            nodes.append({"translation": [0, step * (joint > 0), 0],
                          **({"children": [len(nodes) + 1]} if joint + 1 < JOINTS else {})})
        gltf.setdefault("skins", []).append({"joints": list(range(first, first + JOINTS)),
                                             "inverseBindMatrices": add(unbind, "MAT4", 5126)})
    gltf["animations"] = [animation]


def sized(mesh: Mesh, size: list[float]) -> Mesh:
    return mesh[0] * size / np.ptp(mesh[0], axis=0), mesh[1], mesh[2], mesh[3]


def write_glb(path: Path, meshes: list[Mesh], colours: list[list[float]], nodes: list[dict[str, Any]],
              is_textured: bool, traffic: np.random.Generator | None) -> None:
    """The colours are dealt out to the meshes in turn. With `traffic`, the level gets things that move."""
    if traffic:
        meshes = [*meshes, sized(tower(traffic, 0, 0, 10), [4, 1.5, 2]),
                  sized(tower(traffic, 0, 0, CHARACTER_SIDE), [0.5, 1.8, 0.5])]
    blob, primitives = bytearray(), []
    views: list[dict[str, int]] = []
    accessors: list[dict[str, Any]] = []

    def add(array: Array, kind: str, component: int, **extra: Any) -> int:
        views.append({"buffer": 0, "byteOffset": len(blob), "byteLength": array.nbytes})
        blob.extend(array.tobytes())
        accessors.append({"bufferView": len(views) - 1, "componentType": component,
                          "count": len(array), "type": kind, **extra})
        return len(accessors) - 1

    for i, (points, normals, uvs, indices) in enumerate(meshes):
        points = np.asarray(points, "<f4")
        bounds = {"min": points.min(0).tolist(), "max": points.max(0).tolist()}
        primitives.append({"attributes": {"POSITION": add(points, "VEC3", 5126, **bounds),
                                          "NORMAL": add(np.asarray(normals, "<f4"), "VEC3", 5126),
                                          **({"TEXCOORD_0": add(np.asarray(uvs, "<f4"), "VEC2", 5126)}
                                             if is_textured else {})},
                           "indices": add(np.asarray(indices, "<u4"), "SCALAR", 5125),
                           "material": i % len(colours)})
    image = "data:image/png;base64," + base64.b64encode(windows()).decode()
    paint, sides = ({"baseColorTexture": {"index": 0}}, {"doubleSided": True}) if is_textured else ({}, {})
    gltf = {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": [{"primitives": [p]} for p in primitives],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [*c, 1], "metallicFactor": 0, **paint}, **sides}
                      for c in colours],
        **({"textures": [{"source": 0}], "images": [{"uri": image}]} if is_textured else {}),
        "accessors": accessors, "bufferViews": views,
    }
    if traffic:
        add_traffic(gltf, add, traffic)
    head = json.dumps({**gltf, "buffers": [{"byteLength": len(blob)}]}).encode()
    head += b" " * (-len(head) % 4)
    with open(path, "wb") as out:
        out.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(head) + len(blob), len(head), b"JSON") + head)
        out.write(struct.pack("<I4s", len(blob), b"BIN\0"))
        out.write(blob)


def rail(aside: float) -> dict[str, Any]:
    # seconds, X, Y, Z in metres (Unreal's axes), pitch, yaw
    keys = [(0, -400, 0, 6, 0, 0), (4, -200, 0, 6, 0, 0), (8, 0, 0, 10, 5, 20), (12, 200, 0, 40, 0, 60),
            (16, 400, 0, 130, -20, 140), (20, 480, 0, 220, -25, 180)]
    return {"version": 1, "railId": "city", "useCubicSpline": True, "points": [
        {"pointId": f"p{i}", "timeSeconds": t, "location": {"x": x * 100, "y": (y + aside) * 100, "z": z * 100},
         "rotation": {"pitch": pitch, "yaw": yaw, "roll": 0}, "fov": 90}
        for i, (t, x, y, z, pitch, yaw) in enumerate(keys)]}


def write_followers(out: Path) -> None:
    """Each route is a move of 60 keys, which keeps 15 to 18 m from the middle of a tower of a radius of 9 to 14 m."""
    for index in range(4):
        keys = []
        for key in range(60):
            angle, radius = key * 1.1 + index, 1650 + 150 * (key % 3 - 1)
            middle_x = (0.5 + index) * PITCH * 100
            place = {"x": middle_x + radius * np.cos(angle), "y": PITCH * 50 + radius * np.sin(angle)}
            keys.append({"timeSeconds": key * 600 / 59, "location": place})
        (out / f"walker{index}.rail.json").write_text(json.dumps({"move": {"keys": keys}}))
    subjects = [{"subjectId": f"w{index}", "route": f"walker{index}.rail.json"} for index in range(4)]
    for name, walkers in [("followers", [0, 1, 2, 3]), ("merged", [0, 0]), ("parted", [0, 1])]:
        more = {"merge": {"distance": 600}} if len(walkers) == 2 else {}
        (out / f"{name}.split.json").write_text(json.dumps({"players": [{} for _ in walkers]}))
        follows = {f"P{seat + 1}": f"w{walker}" for seat, walker in enumerate(walkers)}
        split = {"file": f"{name}.split.json", "follows": follows, "chase": {"lagSeconds": 0.2}, **more}
        project = {"levels": ["city.glb"], "paths": [], "subjects": subjects, "split": split}
        (out / f"{name}.flyrail").write_text(json.dumps(project))


def write_layouts(out: Path, minutes: int) -> None:
    """The first minutes of the four followers' scene, with a HUD, on three screens."""
    project = json.loads((out / "followers.flyrail").read_text())
    for subject in project["subjects"]:
        keys = json.loads((out / subject["route"]).read_text())["move"]["keys"][: 6 * minutes + 1]
        subject["route"] = f"{minutes}-{subject['route']}"
        keys = [{**key, "timeSeconds": 10 * index} for index, key in enumerate(keys)]
        (out / subject["route"]).write_text(json.dumps({"move": {"keys": keys}}))
    corners = [(0, 0), (1, 0), (0, 1), (1, 1)]
    elements = [{"anchor": [x, y], "offset": [130 - 260 * x, 60 - 120 * y], "size": [240, 80]} for x, y in corners]
    project["split"]["hud"] = {"elements": elements}
    project["screens"] = ["1920x1080", "3440x1440", "1280x800"]
    (out / f"layouts-{minutes}.flyrail").write_text(json.dumps(project))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("triangles", type=int)
    parser.add_argument("out", type=Path)
    parser.add_argument("--merged", action="store_true")
    parser.add_argument("--textured", action="store_true")
    parser.add_argument("--flat", action="store_true")
    parser.add_argument("--moving", action="store_true")
    parser.add_argument("--instances", type=int)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    side = max(4, round((args.triangles / (args.instances or BLOCKS**2) / 2) ** 0.5))
    centres = (np.arange(BLOCKS) + 0.5) * PITCH - HALF
    copies: list[dict[str, Any]] = []
    if args.instances:
        small = tower(rng, 0, 0, side)
        places = rng.uniform(-HALF, HALF, (args.instances, 2)).tolist()
        if args.merged:
            meshes = [ground(), *((small[0] * 0.08 + [x, 0, z], *small[1:]) for x, z in places)]
        else:
            meshes = [ground(), small]
            copies = [{"mesh": 1, "translation": [x, 0, z], "scale": [0.08] * 3} for x, z in places]
    else:
        meshes = [ground()] + [tower(rng, x, z, side) for x in centres for z in centres]
    meshes = [merge(meshes)] if args.merged else meshes
    meshes = [flatten(mesh) for mesh in meshes] if args.flat else meshes
    own: list[dict[str, Any]] = [{"mesh": i, "name": f"part{i}"} for i in range(len(meshes))]
    nodes = own[:1] + copies if copies else own
    args.out.mkdir(parents=True, exist_ok=True)
    count = sum(len(meshes[node["mesh"]][3]) for node in nodes) // 3
    colours = rng.uniform(0.25, 0.85, (16, 3)).tolist()
    write_glb(args.out / "city.glb", meshes, colours, nodes, args.textured, rng if args.moving else None)
    if args.moving:
        (args.out / "watched.flyrail").write_text(json.dumps({
            "levels": ["city.glb"], "paths": [{"file": "through.rail.json", "watch": ["car", "character"]}],
            "subjects": [{"subjectId": "car", "node": "car0"}, {"subjectId": "character", "node": "character19"}]}))
    (args.out / "city.rail.json").write_text(json.dumps(rail(0), indent=1))
    (args.out / "through.rail.json").write_text(json.dumps(rail(PITCH / 2), indent=1))
    write_followers(args.out)
    for minutes in (1, 4):
        write_layouts(args.out, minutes)
    print(count, "triangles that stand still")


if __name__ == "__main__":
    main()

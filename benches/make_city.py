"""Write a benchmark level and a rail through its streets.

usage: make_city.py TRIANGLES OUT_DIR [--merged] [--instances N] [--textured] [--flat] [--seed N]

OUT_DIR gets city.glb (32 x 32 towers, each its own mesh; N small copies of one
tower with --instances; all of it one mesh with --merged), city.rail.json (20
seconds at street level, then over the roofs) and through.rail.json (the same,
moved aside into a row of towers). --textured gives the towers windows and two
sides, and --flat gives each face corners and a normal of its own.
"""
import argparse
import base64
import json
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Mesh = tuple[Array, Array, Array, Array]  # points, normals, places in the texture, and indices

BLOCKS, PITCH = 32, 40.0  # towers a side; metres between their centres
HALF = BLOCKS * PITCH / 2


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


def write_glb(path: Path, meshes: list[Mesh], colours: list[list[float]], nodes: list[dict[str, Any]],
              is_textured: bool) -> None:
    """The colours are dealt out to the meshes in turn."""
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
    head = json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": [{"primitives": [p]} for p in primitives],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [*c, 1], "metallicFactor": 0, **paint}, **sides}
                      for c in colours],
        **({"textures": [{"source": 0}], "images": [{"uri": image}]} if is_textured else {}),
        "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": len(blob)}],
    }).encode()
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("triangles", type=int)
    parser.add_argument("out", type=Path)
    parser.add_argument("--merged", action="store_true")
    parser.add_argument("--textured", action="store_true")
    parser.add_argument("--flat", action="store_true")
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
    write_glb(args.out / "city.glb", meshes, rng.uniform(0.25, 0.85, (16, 3)).tolist(), nodes, args.textured)
    (args.out / "city.rail.json").write_text(json.dumps(rail(0), indent=1))
    (args.out / "through.rail.json").write_text(json.dumps(rail(PITCH / 2), indent=1))
    print(sum(len(meshes[node["mesh"]][3]) for node in nodes) // 3, "triangles")


if __name__ == "__main__":
    main()

"""Seeded obstacle courses for `flyrail repair`. Each has a rail that hits something, and a known way through.

Places are in the world: metres, with Y up. A course runs along X before it is turned to a random heading.
"""
import base64
import itertools
import json
import math
import random
import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Place = tuple[float, float, float]

HALF_WIDTH, HEIGHT = 12.0, 5.0  # of the hall that walls close off


@dataclass
class Course:
    rng: random.Random
    metres: float
    eye: float
    seconds: float
    nodes: list[dict[str, Any]] = field(default_factory=list)
    way: list[Place] = field(default_factory=list)
    mover: tuple[int, list[Place]] | None = None

    def box(self, name: str, low: Place, high: Place) -> None:
        sides = list(zip(low, high, strict=True))
        if all(b - a > 0.001 for a, b in sides):
            self.nodes.append({"name": name, "mesh": 0, "translation": [(a + b) / 2 for a, b in sides],
                               "scale": [b - a for a, b in sides]})

    def hall(self) -> None:
        low, high = -5.0, self.metres + 5
        self.box("roof", (low, HEIGHT, -HALF_WIDTH), (high, HEIGHT + 0.3, HALF_WIDTH))
        for z in (-HALF_WIDTH - 0.3, HALF_WIDTH):
            self.box("side", (low, 0, z), (high, HEIGHT, z + 0.3))
        for x in (low - 0.3, high):
            self.box("end", (x, 0, -HALF_WIDTH), (x + 0.3, HEIGHT, HALF_WIDTH))

    def stations(self, most: int) -> list[float]:
        count = self.rng.randint(1, most)
        return [self.metres * (nth + 1) / (count + 1) + self.rng.uniform(-1, 1) for nth in range(count)]


def pillars(course: Course) -> None:
    for x in course.stations(3):
        half, z = course.rng.uniform(0.3, 1.5), course.rng.uniform(-0.25, 0.25)
        course.box("pillar", (x - half, 0, z - half), (x + half, 12, z + half))
        course.way += [(x + side * half, course.eye, z + half + 0.4) for side in (-1, 1)]


def walls(course: Course, thickness: float, has_windows: bool) -> None:
    course.hall()
    rng = course.rng
    for x in course.stations(2):
        z, half = rng.choice([-1, 1]) * rng.uniform(2, 6), rng.uniform(0.5, 0.9)
        sill = rng.uniform(0.8, 2.6) if has_windows else 0.0
        top = sill + (rng.uniform(1.0, 1.5) if has_windows else 2.3)
        for low, high in [((0, -HALF_WIDTH), (HEIGHT, z - half)), ((0, z + half), (HEIGHT, HALF_WIDTH)),
                          ((top, z - half), (HEIGHT, z + half)), ((0, z - half), (sill, z + half))]:
            course.box("wall", (x, *low), (x + thickness, *high))
        course.way += [(along, (sill + top) / 2 if has_windows else 1.6, z) for along in (x - 0.3, x + thickness + 0.3)]


def beams(course: Course) -> None:
    course.hall()
    for x in course.stations(3):
        under = course.eye - course.rng.uniform(0.05, 0.4)
        course.box("beam", (x, under, -HALF_WIDTH), (x + 0.4, HEIGHT, HALF_WIDTH))
        course.way += [(along, under - 0.4, 0) for along in (x, x + 0.4)]


def mover(course: Course) -> None:
    """A crate crosses the path just as the camera is halfway. The known way goes over it."""
    x, half, reach = course.metres / 2, course.rng.uniform(0.5, 1.5), course.rng.uniform(0.5, 3) * course.seconds / 2
    top = course.eye + course.rng.uniform(0.5, 1.5)
    course.box("crate", (x - half, 0, -reach - half), (x + half, top, -reach + half))
    course.mover = (len(course.nodes) - 1, [(x, top / 2, -reach), (x, top / 2, reach)])
    course.way += [(x + side * half, top + 0.4, 0) for side in (-1, 1)]


KINDS: dict[str, Callable[[Course], None]] = {
    "pillars": pillars,
    "thin walls, doors": lambda course: walls(course, 0.02, False),
    "thick walls, doors": lambda course: walls(course, course.rng.uniform(0.5, 2), False),
    "thin walls, windows": lambda course: walls(course, 0.02, True),
    "thick walls, windows": lambda course: walls(course, course.rng.uniform(0.4, 1), True),
    "low beams": beams,
    "a moving crate": mover,
}


def level(course: Course, heading: float) -> dict[str, Any]:
    corners = [float(part) for corner in itertools.product((-0.5, 0.5), repeat=3) for part in corner]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    indices = [face[corner] for face in faces for corner in (0, 1, 2, 0, 2, 3)]
    keys = [part for place in (course.mover[1] if course.mover else [(0, 0, 0)] * 2) for part in place]
    data = struct.pack("<24f36H2f6f", *corners, *indices, 0, course.seconds, *keys)

    def accessor(offset: int, count: int, kind: str, component: int = 5126, **more: Any) -> dict[str, Any]:
        return {"bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": component, **more}

    root = {"children": list(range(len(course.nodes))),
            "rotation": [0, -math.sin(heading / 2), 0, math.cos(heading / 2)]}
    gltf: dict[str, Any] = {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [len(course.nodes)]}], "nodes": [*course.nodes, root],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [accessor(0, 8, "VEC3", min=[-0.5] * 3, max=[0.5] * 3), accessor(96, 36, "SCALAR", 5123),
                      accessor(168, 2, "SCALAR", min=[0], max=[course.seconds]), accessor(176, 2, "VEC3")],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}]}
    if course.mover:
        channel = {"sampler": 0, "target": {"node": course.mover[0], "path": "translation"}}
        gltf["animations"] = [{"channels": [channel], "samplers": [{"input": 2, "output": 3}]}]
    return gltf


def straight_rail(start: Place, end: Place, seconds: float, points: int) -> dict[str, Any]:
    """A plain rail that looks where it goes."""
    yaw = math.degrees(math.atan2(end[2] - start[2], end[0] - start[0]))
    shares = [nth / (points - 1) for nth in range(points)]
    return {"useCubicSpline": False, "points": [
        {"timeSeconds": seconds * share, "rotation": [0, yaw, 0],
         "location": [100 * (start[axis] + (end[axis] - start[axis]) * share) for axis in (0, 2, 1)]}
        for share in shares]}


def write(seed: int, level_file: Path, rail_file: Path) -> tuple[str, float]:
    """Returns the course's kind, and the length of its known way."""
    rng = random.Random(seed)
    kind = list(KINDS)[seed % len(KINDS)]
    metres, heading = rng.uniform(22, 45), rng.uniform(0, math.tau)
    course = Course(rng, metres, rng.uniform(1.5, 1.9), metres / rng.uniform(1.5, 5))
    course.box("floor", (-30, -0.3, -40), (metres + 30, 0, 40))
    KINDS[kind](course)
    start, end = (0.0, course.eye, 0.0), (metres * math.cos(heading), course.eye, metres * math.sin(heading))
    level_file.write_text(json.dumps(level(course, heading)))
    rail_file.write_text(json.dumps(straight_rail(start, end, course.seconds, rng.randint(2, 6))))
    way = [start, *course.way, (metres, course.eye, 0)]
    return kind, sum(math.dist(a, b) for a, b in itertools.pairwise(way))


def write_hidden(seed: int, work: Path) -> tuple[str, Path, Path]:
    """Writes a project whose move passes a pillar that hides its subject for about a second, and the same project
    with one more key, on the subject's side of the pillar. Returns the course's kind and the two projects."""
    rng = random.Random(seed)
    metres, heading = rng.uniform(10, 24), rng.uniform(0, math.tau)
    course = Course(rng, metres, rng.uniform(1.4, 2.2), rng.uniform(5, 10))
    course.box("floor", (-30, -0.3, -40), (metres + 30, 0, 40))
    away, middle = rng.uniform(6, 14), metres * rng.uniform(0.42, 0.58)
    pace = rng.uniform(-1, 1) if seed % 2 else 0.0
    z = away * rng.uniform(0.15, 0.55)
    # The line of sight sweeps over the pillar at the mean of the camera's and the subject's speeds, by their nearness.
    sweep = 1.5 * metres / course.seconds * (1 - z / away) + pace * z / away
    half, depth = abs(sweep) * rng.uniform(0.35, 0.6), rng.uniform(0.3, 0.7)
    course.box("pillar", (middle - half, 0, z - depth), (middle + half, 12, z + depth))
    (work / f"hidden{seed}.gltf").write_text(json.dumps(level(course, heading)))

    def location(x: float, y: float, z: float) -> list[float]:
        sine, cosine = math.sin(heading), math.cos(heading)
        return [100 * (x * cosine - z * sine), 100 * (x * sine + z * cosine), 100 * y]

    subject: dict[str, Any] = {"subjectId": "hero", "location": location(middle, 0, away)}
    if pace:
        points = [{"timeSeconds": time, "location": location(middle + pace * (time - course.seconds / 2), 0, away)}
                  for time in (0, course.seconds)]
        (work / f"route{seed}.json").write_text(json.dumps({"useCubicSpline": False, "points": points}))
        subject = {"subjectId": "hero", "route": f"route{seed}.json"}
    first, last = ({"timeSeconds": time, "location": location(x, course.eye, 0), "aim": {"subject": "hero"}}
                   for time, x in ((0, 0), (course.seconds, metres)))
    beyond = {"location": location(middle, course.eye, z + depth + 1)}
    for name, keys in ((f"hidden{seed}", [first, last]), (f"known{seed}", [first, beyond, last])):
        (work / f"{name}.json").write_text(json.dumps({"move": {"keys": keys}}))
        project = {"levels": [f"hidden{seed}.gltf"], "paths": [f"{name}.json"], "subjects": [subject]}
        (work / f"{name}.flyrail").write_text(json.dumps(project))
    kind = "a pillar hides a walking subject" if pace else "a pillar hides a standing subject"
    return kind, work / f"hidden{seed}.flyrail", work / f"known{seed}.flyrail"

"""What the trials of scripts/try-exchange share. Poses are compared in glTF's axes: metres, with Y up."""

import json
import math
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy
from numpy.typing import ArrayLike

FLYRAIL = sys.argv[1]
WORK = Path(sys.argv[2])
RATE = 24
# A smooth move that turns and zooms.
RAIL = "assets/arrival.rail.json"
# Three shots, with a cut and a blend.
CUTSCENE = "assets/cutscene.flyrail"


@dataclass
class Pose:
    position: ArrayLike
    forward: ArrayLike
    up: ArrayLike
    vertical_radians: float


def flyrail(*arguments: object) -> str:
    return subprocess.run([FLYRAIL, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout


def converted(source: object, name: str, *options: str) -> str:
    flyrail("convert", source, "-o", WORK / name, "--overwrite", *options)
    return str(WORK / name)


def poses_of(rail: str, per_second: int) -> list[tuple[float, Pose]]:
    poses = []
    for sample in json.loads(flyrail("sample", rail, "--fps", per_second))["samples"]:
        position, forward, up = (numpy.array(sample[key])[[0, 2, 1]] for key in ["position", "forward", "up"])
        vertical = 2 * math.atan(math.tan(math.radians(sample["fov"]) / 2) * 9 / 16)
        poses.append((sample["time"], Pose(position / 100, forward, up, vertical)))
    return poses


def compare(title: str, rail: str, per_second: int, theirs_at: Callable[[float], Pose], has_zoom: bool = True) -> None:
    """Fails if the other program's camera is over 1 cm or 0.1 degrees from the rail's."""

    def degrees_between(ours: ArrayLike, theirs: ArrayLike) -> float:
        return math.degrees(numpy.linalg.norm(numpy.subtract(ours, numpy.divide(theirs, numpy.linalg.norm(theirs)))))

    centimetres = degrees = of_lens = 0.0
    poses = poses_of(rail, per_second)
    for time, ours in poses:
        theirs = theirs_at(time)
        centimetres = max(centimetres, 100 * float(numpy.linalg.norm(numpy.subtract(ours.position, theirs.position))))
        degrees = max(degrees, degrees_between(ours.forward, theirs.forward), degrees_between(ours.up, theirs.up))
        if has_zoom or time == 0:
            of_lens = max(of_lens, math.degrees(abs(ours.vertical_radians - theirs.vertical_radians)))
    lens = f"{of_lens:.3f} degrees of FOV" + ("" if has_zoom else " at the start")
    print(f"{title}: {len(poses)} poses, within {centimetres:.2f} cm, {degrees:.3f} degrees and {lens}")
    assert centimetres <= 1 and degrees <= 0.1 and of_lens <= 0.1

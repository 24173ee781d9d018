"""Measure how often and how well `flyrail repair` clears a shot.

usage: repair.py FLYRAIL WORK_DIR [LEVEL]... [--courses N] [--shots N]

It repairs generated courses, and then random straight shots between free places of each LEVEL. Every result is judged
again by `flyrail check` and `flyrail info`. The files stay in WORK_DIR.
"""
import argparse
import json
import math
import random
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import courses
from courses import Place

JUMPS = {"SpeedJump", "TurnJump", "ZoomJump"}


@dataclass
class Result:
    seconds: float
    is_cleared: bool = False
    is_misreported: bool = False
    has_jump: bool = False
    has_advice: bool = False
    metres: float = 0
    new_keys: int = 0


@dataclass
class Flyrail:
    program: str

    def run(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.program, *map(str, arguments)], capture_output=True, text=True, check=False)

    def json(self, *arguments: object) -> Any:
        return json.loads(self.run(*arguments, "--format", "json").stdout)

    def repair(self, rail: Path, level: Path) -> Result:
        out = rail.with_suffix(".repaired.json")
        out.unlink(missing_ok=True)
        started = time.perf_counter()
        ran = self.run("repair", rail, level, "-o", out)
        result = Result(time.perf_counter() - started)
        if ran.returncode != 0:
            print(f"    {ran.stderr.strip().splitlines()[-1]}")
            result.is_misreported = ran.returncode != 1 or out.exists()
            return result
        review, info = self.json("check", out, level), self.json("info", out)
        result.is_cleared = not review["findings"]
        result.is_misreported = not result.is_cleared
        result.has_jump = any(own["code"] in JUMPS for own in review["findings"] + review["advice"])
        result.has_advice = bool(review["advice"])
        result.metres, result.new_keys = info["length"] / 100, info["keys"] - self.json("info", rail)["points"]
        return result


def report(name: str, results: list[Result], ratios: list[float]) -> None:
    cleared = [result for result in results if result.is_cleared]
    keys, seconds = [result.new_keys for result in cleared] or [0], [result.seconds for result in results]
    print(f"{name}: {len(cleared)} of {len(results)} cleared, {sum(own.is_misreported for own in results)} misreported,"
          f" {sum(own.has_jump for own in results)} with a jump, {sum(own.has_advice for own in results)} with advice;"
          f" new keys: median {statistics.median(keys):g}, most {max(keys)};"
          f" seconds: median {statistics.median(seconds):.2f}, most {max(seconds):.2f}"
          + (f"; length to the known way: median {statistics.median(ratios):.2f}, most {max(ratios):.2f}"
             if ratios else ""))


def run_courses(flyrail: Flyrail, work: Path, count: int) -> None:
    rows = []
    for seed in range(count):
        level, rail = work / f"course{seed}.gltf", work / f"course{seed}.json"
        kind, known = courses.write(seed, level, rail)
        assert flyrail.run("check", rail, level).returncode == 1, f"course {seed} hits nothing"
        rows.append((kind, flyrail.repair(rail, level), known))
    for name in [*courses.KINDS, "all courses"] if rows else []:
        own = [row for row in rows if name in (row[0], "all courses")]
        report(name, [row[1] for row in own], [row[1].metres / row[2] for row in own if row[1].is_cleared])


def free_places(flyrail: Flyrail, level: Path, work: Path, rng: random.Random) -> list[Place]:
    """Places 1.7 m above the first or second surface that a plumb line meets from below, with 0.6 m of room."""
    bounds = flyrail.json("info", level)["bounds"]
    low, high = bounds["min"], bounds["max"]
    rail, places = work / "plumb.json", []
    for _ in range(400):
        x, z = (low[axis] + (high[axis] - low[axis]) * rng.uniform(0.1, 0.9) for axis in (0, 2))
        start, metres = low[1] - 1, high[1] - low[1] + 4
        rail.write_text(json.dumps(courses.straight_rail((x, start, z), (x, start + metres, z), metres, 2)))
        hits = [start + own["time"] for own in flyrail.json("check", rail, level)["findings"]
                if own["code"] == "HitsLevel"]
        # A line that meets more than that has gone through a building or a tree.
        if 0 < len(hits) <= 2 and hits[-1] - hits[0] < 0.5:
            sample = flyrail.json("measure", rail, level, "--at", hits[-1] + 1.7 - start)["samples"][0]
            places += [(x, hits[-1] + 1.7, z)] if sample["clearance"] > 60 else []
    return places


def run_level(flyrail: Flyrail, level: Path, work: Path, count: int) -> None:
    """Only shots that hit the level count. Each is 8 to 60 m long, at 2.5 m a second."""
    rng = random.Random(1)
    places, results = free_places(flyrail, level, work, rng), list[Result]()
    for _ in range(20_000 if len(places) > 1 else 0):
        start, end = rng.sample(places, 2)
        if len(results) < count and 8 <= math.dist(start, end) <= 60:
            rail = work / f"{level.stem}{len(results)}.json"
            rail.write_text(json.dumps(courses.straight_rail(start, end, math.dist(start, end) / 2.5, 2)))
            if flyrail.run("check", rail, level).returncode == 1:
                results.append(flyrail.repair(rail, level))
    if results:
        report(level.name, results, [])
    else:
        print(f"{level.name}: no shot between its free places hits it")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flyrail", type=Flyrail)
    parser.add_argument("work", type=Path)
    parser.add_argument("levels", type=Path, nargs="*")
    parser.add_argument("--courses", type=int, default=200)
    parser.add_argument("--shots", type=int, default=50)
    args = parser.parse_args()
    run_courses(args.flyrail, args.work, args.courses)
    for level in args.levels:
        run_level(args.flyrail, level, args.work, args.shots)


if __name__ == "__main__":
    main()

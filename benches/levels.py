"""Times flyrail beside F3D and Panda3D on the same levels and poses, for scripts/bench-levels.

Each draws 1280x720 and reads every frame back. flyrail's frames come through a pipe, and are timed as they arrive.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
SIZE, FRAME_BYTES = "1280x720", 1280 * 720 * 4
LEVELS = {
    "1M": ["1000000"],
    "merged": ["1000000", "--merged"],
    "10M": ["10000000"],
    "seed2": ["1000000", "--seed", "2"],
    "instances": ["10000000", "--instances", "100000"],
}
PEERS = {"F3D": "f3d_frames.py", "Panda3D": "panda_frames.py"}
Figures = tuple[float, float, float]  # milliseconds a frame, seconds to the first image, and peak MiB


def frames(process: "subprocess.Popen[bytes]") -> Iterator[bytes]:
    assert process.stdout
    while frame := process.stdout.read(FRAME_BYTES):
        yield frame


def start(command: list[str]) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, pipesize=1 << 20)


def time_flyrail(command: list[str]) -> Figures:
    started = time.perf_counter()
    process = start(command)
    arrivals = [time.perf_counter() for _ in frames(process)]
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return 1000 * (arrivals[-1] - arrivals[0]) / (len(arrivals) - 1), arrivals[0] - started, usage.ru_maxrss / 1024


def time_peer(script: str, level: Path, poses: Path) -> Figures:
    printed = subprocess.check_output([sys.executable, HERE / script, level, poses, SIZE], stderr=subprocess.DEVNULL)
    result = json.loads(printed.splitlines()[-1])
    return result["frameMs"], result["firstImageSeconds"], result["peakMiB"]


def worst_difference(command: list[str]) -> float:
    """The percentage of pixels that differ from --full-detail by more than 24, in the frame that has the most."""
    with start(command) as coarse, start([*command, "--full-detail"]) as full:
        pairs = ([np.frombuffer(one, np.uint8).astype(np.int16) for one in pair]
                 for pair in zip(frames(coarse), frames(full), strict=True))
        return max(100 * float((np.abs(a - b).reshape(-1, 4).max(1) > 24).mean()) for a, b in pairs)


def row(name: str, figures: Figures) -> None:
    print(f"  {name:32}{figures[0]:8.1f} ms{figures[1]:8.2f} s{figures[2]:7.0f} MiB", flush=True)


def measure(args: argparse.Namespace, level: Path, rail: Path, work: Path, has_peers: bool) -> None:
    count = ["--frames", str(args.frames)]
    full = [args.flyrail, "render", str(level), str(rail), *count, "--size", SIZE, "--no-overlay", "-o", "-"]
    draft = [*full, "--quality", "draft"]
    ours = time_flyrail(draft)
    row("flyrail", ours)
    if has_peers:
        poses = work / "poses.json"
        poses.write_bytes(subprocess.check_output([args.flyrail, "sample", rail, *count]))
        theirs = {name: time_peer(script, level, poses) for name, script in PEERS.items()}
        for name, figures in theirs.items():
            row(name, figures)
        ratios = (own / min(best) for own, *best in zip(ours, *theirs.values(), strict=True))
        print("  to the best peer:", ", ".join(f"{ratio:.2f}" for ratio in ratios))
    row("flyrail, four players", time_flyrail([*draft, "--view", "split"]))
    row("flyrail, full quality", time_flyrail(full))
    print(f"  pixels that differ from full detail, at worst: {worst_difference(draft):.2f}%", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flyrail")
    parser.add_argument("levels", nargs="*", default=list(LEVELS), help=f"any of {', '.join(LEVELS)}; or LEVEL,RAIL")
    parser.add_argument("--frames", type=int, default=25)
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for name in args.levels:
            print(name, flush=True)
            if name in LEVELS:
                subprocess.run([sys.executable, HERE / "make_city.py", LEVELS[name][0], work, *LEVELS[name][1:]],
                               check=True)
            level, rail = (work / "city.glb", work / "city.rail.json") if name in LEVELS else map(Path, name.split(","))
            measure(args, level, rail, work, not args.no_peers and name in ("1M", "merged", "10M"))


if __name__ == "__main__":
    main()

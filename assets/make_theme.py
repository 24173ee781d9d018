"""Writes the music of the example cutscene: eight bars in A minor, at 120 beats a minute. It needs NumPy and ffmpeg.

usage: make_theme.py OUT.ogg
"""

import subprocess
import sys

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]

RATE = 44_100
BEAT_SECONDS = 0.5
# The notes of each bar's chord, as MIDI numbers.
CHORDS = [(57, 60, 64), (53, 57, 60), (48, 55, 64), (55, 59, 62),
          (57, 60, 64), (53, 57, 60), (55, 59, 62), (57, 60, 64)]
ARPEGGIO = [0, 1, 2, 1, 2, 1, 0, 1]


def clock(seconds: float) -> Samples:
    return np.arange(int(seconds * RATE), dtype=np.float64) / RATE


def tone(note: int, seconds: float, attack: float, decay: float) -> Samples:
    """A note whose overtones die away faster the higher they are."""
    time = clock(seconds)
    hertz = 440 * 2 ** ((note - 69) / 12)
    partials = [np.sin(2 * np.pi * hertz * nth * time) * np.exp(-decay * nth * time) / nth**1.5 for nth in range(1, 6)]
    shape = np.minimum(time / attack, 1) * np.minimum((seconds - time) / 0.1, 1)
    return np.asarray(np.sum(partials, axis=0) * shape, dtype=np.float64)


def kick() -> Samples:
    time = clock(0.4)
    turns = 48 * time + 3 * (1 - np.exp(-30 * time))
    return np.asarray(np.sin(2 * np.pi * turns) * np.exp(-11 * time), dtype=np.float64)


def hiss(decay: float) -> Samples:
    time = clock(0.3)
    noise = np.diff(np.random.default_rng(1).uniform(-1, 1, len(time) + 1))
    return np.asarray(noise * np.exp(-decay * time), dtype=np.float64)


def theme() -> Samples:
    mix = np.zeros((int(len(CHORDS) * 4 * BEAT_SECONDS * RATE), 2))

    def play(beat: float, samples: Samples, volume: float, right: float = 0.5) -> None:
        stretch = mix[int(beat * BEAT_SECONDS * RATE) :][: len(samples)]
        stretch += np.outer(samples[: len(stretch)], [1 - right, right]) * volume

    for bar, chord in enumerate(CHORDS):
        is_last = bar == len(CHORDS) - 1
        play(4 * bar, tone(chord[0] - 12, 2.0, 0.01, 0.9), 0.45)
        for nth, note in enumerate(chord):
            play(4 * bar, tone(note, 2.0, 0.02 if is_last else 0.4, 0.5), 0.16, 0.3 + 0.2 * nth)
        for beat in range(1 if is_last else 4):
            play(4 * bar + beat, kick(), 0.9)
            if bar >= 2 and beat % 2 == 1:
                play(4 * bar + beat, hiss(25), 0.12)
        for step, nth in enumerate([] if is_last else ARPEGGIO):
            play(4 * bar + step / 2, tone(chord[nth] + 12, 0.6, 0.004, 5), 0.14, 0.35 + 0.3 * (step % 2))
            if bar >= 4:
                play(4 * bar + step / 2, hiss(90), 0.05, 0.7)
    return np.asarray(mix * 0.85 / np.abs(mix).max(), dtype=np.float64)


if __name__ == "__main__":
    raw = ["-f", "f64le", "-ar", str(RATE), "-ac", "2", "-i", "-"]
    command = ["ffmpeg", "-v", "error", "-y", *raw, "-c:a", "libvorbis", "-q:a", "2", "-bitexact", sys.argv[1]]
    subprocess.run(command, input=theme().astype("<f8").tobytes(), check=True)

"""Lays pieces of sound on a timeline, and mixes their channels to one so that none cancels."""

from collections import defaultdict
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from castmark.arrays import Floats

RATE = 16000
SAMPLE = np.dtype("<i2")
FULL_SCALE = 32768

BLOCK = RATE
# Tracks are stored in turns, and this many blocks wait for the slowest.
WAITING_BLOCKS = 16
# Gains move over this many samples, since a step would click.
RAMP = RATE // 100
# A channel with less than this share of the loudest's energy does not lower the others.
IDLE_ENERGY = 0.01
# A channel that correlates with the mix below this is wired the wrong way round.
OPPOSED = -0.3

Channel = tuple[int, int]
"""A stream's index, and a channel's within it."""


@dataclass(frozen=True)
class Sound:
    stream: int
    start: int
    """In samples from the first picture."""
    channels: Floats
    """(channels, samples)"""


class Mixer:
    """Takes sounds in roughly rising order, and writes `length` samples."""

    def __init__(self, out: BinaryIO, length: int) -> None:
        self._out = out
        self._length = length
        self._written = 0
        self._waiting: dict[int, dict[Channel, Floats]] = defaultdict(dict)
        self._gains: dict[Channel, float] = {}

    def add(self, sound: Sound) -> None:
        start = max(sound.start, self._written)
        end = min(sound.start + sound.channels.shape[1], self._length)
        while start < end:
            offset = start % BLOCK
            count = min(end - start, BLOCK - offset)
            block = self._waiting[start - offset]
            for index, part in enumerate(sound.channels[:, start - sound.start :][:, :count]):
                if (sound.stream, index) not in block:
                    block[sound.stream, index] = np.zeros(BLOCK, np.float32)
                block[sound.stream, index][offset : offset + count] = part
            start += count
        # Counting blocks, not time, keeps one wild timestamp from closing all before it.
        while len(self._waiting) > WAITING_BLOCKS:
            self._write_block()

    def finish(self) -> bool:
        """False, with nothing written, if no sound fell within the length."""
        if not self._waiting:
            return False
        while self._written < self._length:
            self._write_block()
        return True

    def _write_block(self) -> None:
        block = self._waiting.pop(self._written, {})
        channels = {key: np.nan_to_num(block[key]).clip(-1, 1) for key in sorted(block)}
        gains = _gains(channels)
        progress = np.minimum(np.arange(BLOCK, dtype=np.float32) / RAMP, 1)
        mix = np.zeros(BLOCK, np.float32)
        for key, gain in gains.items():
            before = self._gains.get(key, gain)
            mix += channels[key] * (before + (gain - before) * progress)
        levels = np.rint(mix[: self._length - self._written] * FULL_SCALE)
        self._out.write(levels.clip(-FULL_SCALE, FULL_SCALE - 1).astype(SAMPLE).tobytes())
        self._written += BLOCK
        self._gains = gains


def _gains(channels: dict[Channel, Floats]) -> dict[Channel, float]:
    """The mean of the channels in use, each turned to agree with those before it."""
    energies = {key: _dot(part, part) for key, part in channels.items()}
    loudest = max(energies.values(), default=0.0)
    in_use = sum(energy >= IDLE_ENERGY * loudest for energy in energies.values())
    gains, mix = {}, np.zeros(BLOCK, np.float32)
    for key, part in channels.items():
        sign = -1 if _dot(mix, part) < OPPOSED * (_dot(mix, mix) * energies[key]) ** 0.5 else 1
        mix += sign * part
        gains[key] = sign / in_use
    return gains


def _dot(first: Floats, second: Floats) -> float:
    """Not `@`, which wakes a BLAS thread on every core."""
    return float((first * second).sum())

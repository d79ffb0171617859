"""Joins a title's decoded spans into shots, each with the frames that stand for it."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from castmark.arrays import Floats, Times
from castmark.media.changes import REACH, Meter, Thumbnail
from castmark.media.cuts import find_cuts
from castmark.media.decode import Decoded, slot
from castmark.media.probe import Probe

# Damage this close together is reported as one place.
SAME_DAMAGE_SECONDS = 2.0
PLACES_LISTED = 5


@dataclass(frozen=True, slots=True)
class Sample:
    """A frame, and where its JPEG lies in what `decode` wrote for `probe.spans[span]`."""

    time: float
    span: int
    offset: int
    length: int


@dataclass(frozen=True)
class Shot:
    start: float
    end: float
    samples: list[Sample]


@dataclass(frozen=True)
class Plan:
    shots: list[Shot]
    warnings: list[str]


def plan_shots(spans: Iterable[Decoded], probe: Probe, samples_per_second: float) -> Plan:
    """Takes every span in order. The shots tile [0, duration), however the spans were divided."""
    times, measures, damage = [], [], []
    stored: list[Sample] = []
    before: deque[Thumbnail] = deque(maxlen=REACH)
    for index, span in enumerate(spans):
        times.append(span.times)
        measures.append(_joined_measures(span, before))
        damage.append(span.damage)
        stored += [
            Sample(float(span.times[frame]), index, offset, length)
            for frame, offset, length in span.stored.tolist()
        ]
        before.extend(span.tail)
    cuts = np.concatenate(times)[find_cuts(np.concatenate(measures))]
    shots = _shots(stored, {*cuts.tolist()}, probe.duration, samples_per_second)
    return Plan(shots, _warnings(np.concatenate(damage)))


def _joined_measures(span: Decoded, before: Iterable[Thumbnail]) -> Floats:
    meter = Meter(before)
    head = np.array([meter.measure(thumbnail) for thumbnail in span.head], np.float32)
    return np.concatenate([head, span.measures[len(head) :]])


def _shots(stored: list[Sample], cuts: set[float], duration: float, rate: float) -> list[Shot]:
    """Every cut falls on a stored frame, which stands for its shot if no slot begins there."""
    firsts: list[Sample] = []
    samples: list[list[Sample]] = []
    last_slot = -1
    for sample in stored:
        if not firsts or sample.time in cuts:
            firsts.append(sample)
            samples.append([])
        if slot(sample.time, rate) > last_slot:
            last_slot = slot(sample.time, rate)
            samples[-1].append(sample)
    edges = [0.0, *(first.time for first in firsts[1:]), duration]
    return [Shot(edges[i], edges[i + 1], samples[i] or [first]) for i, first in enumerate(firsts)]


def _warnings(damage: Times) -> list[str]:
    if not len(damage):
        return []
    places = damage[np.diff(damage, prepend=-np.inf) > SAME_DAMAGE_SECONDS]
    listed = ", ".join(f"{time:.1f} s" for time in places[:PLACES_LISTED])
    more = f" and {len(places) - PLACES_LISTED} more places" if len(places) > PLACES_LISTED else ""
    return [
        f"The video is damaged at {listed}{more} (bad frames: {len(damage)}, the last at"
        f" {damage[-1]:.1f} s); people may be missed there."
    ]

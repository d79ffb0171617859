"""Decodes a span once: measures every frame and stores the sampled ones."""

import io
import math
from array import array
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from av.video.frame import VideoFrame
from numpy.typing import NDArray

from castmark.arrays import Floats, Times
from castmark.media.changes import COLUMNS, OPENING, REACH, Meter
from castmark.media.container import open_video
from castmark.media.pictures import Renderer
from castmark.media.probe import SHORTFALL_SECONDS, Probe, Span, check_unchanged
from castmark.media.reader import Reader
from castmark.media.thumbnails import Thumbnail, Thumbnailer
from castmark.media.truncation import truncated

LONG_SIDE = 1280
JPEG_QUALITY = 90


@dataclass(frozen=True, eq=False)
class Decoded:
    """What is kept of a span beside its JPEGs."""

    times: Times
    """(frames,)"""
    measures: Floats
    """(frames, COLUMNS). The first REACH rows lack the previous span and are measured again."""
    head: Thumbnail
    """Thumbnails of the first REACH frames."""
    tail: Thumbnail
    """Thumbnails of the last REACH frames."""
    stored: NDArray[np.int64]
    """(JPEGs, 3): the frame's index in `times`, and its JPEG's offset and length."""
    damage: Times

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **vars(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Decoded":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            return cls(**arrays)


def slot(time: float, per_second: float) -> int:
    """Which step of the title's clock holds `time`. Rounding never moves a frame off a step."""
    return math.floor(time * per_second + 1e-6)


def decode(
    path: Path, probe: Probe, span: Span, samples_per_second: float, frames: BinaryIO
) -> Decoded:
    """Appends to `frames` a JPEG of each slot's first frame, and of any that may begin a shot."""
    scale = min(1.0, LONG_SIDE / max(probe.width, probe.height))
    width, height = (max(1, round(side * scale)) for side in (probe.width, probe.height))
    renderer, thumbnailer, meter = (
        Renderer(width, height, probe.orientation),
        Thumbnailer(),
        Meter(),
    )
    times, measures, stored = array("d"), array("f"), array("q")
    head: list[Thumbnail] = []
    tail: deque[Thumbnail] = deque(maxlen=REACH)
    damage: list[float] = []
    for index, (time, frame) in enumerate(_span_frames(path, probe, span, damage)):
        thumbnail = thumbnailer.shrink(frame)
        row = meter.measure(thumbnail)
        if row[OPENING] or slot(time, samples_per_second) > slot(times[-1], samples_per_second):
            jpeg = io.BytesIO()
            renderer.render(frame).save(jpeg, "JPEG", quality=JPEG_QUALITY)
            stored.extend((index, frames.tell(), jpeg.tell()))
            frames.write(jpeg.getvalue())
        times.append(time)
        measures.extend(row)
        tail.append(thumbnail)
        if index < REACH:
            head.append(thumbnail)
    return Decoded(
        times=np.asarray(times),
        measures=np.asarray(measures).reshape(-1, COLUMNS),
        head=np.stack(head),
        tail=np.stack(tail),
        stored=np.asarray(stored).reshape(-1, 3),
        damage=np.unique(damage),
    )


def _span_frames(
    path: Path, probe: Probe, span: Span, damage: list[float]
) -> Iterator[tuple[float, VideoFrame]]:
    """The span's frames with their times. Adds the times of bad packets to `damage`."""
    check_unchanged(path, probe)
    start = 0.0 if span.start is None else probe.seconds(span.start)
    end = probe.duration if span.end is None else probe.seconds(span.end)
    reached, met_next = start, False
    with open_video(path) as (container, stream):
        reader = Reader(container, stream)
        packets = reader.packets() if span.start is None else reader.seek(span.start)
        # An open GOP shows frames before its keyframe, so reading goes on until one lies past.
        for tick, frame in reader.frames(packets):
            time = probe.seconds(tick)
            if time >= end:
                met_next = tick == span.end
                break
            if time >= start:
                reached = probe.seconds(tick + (frame.duration or reader.frame_ticks))
                yield time, frame
    check_unchanged(path, probe)
    damage.extend(time for time in map(probe.seconds, reader.damage) if start <= time < end)
    # With a variable rate, one picture may rightly stay until the next span begins.
    held = met_next and max(damage, default=start) < reached
    if reached == start or (reached < end - SHORTFALL_SECONDS and not held):
        raise truncated(path, f"no pictures from {reached:.1f} s to {end:.1f} s")

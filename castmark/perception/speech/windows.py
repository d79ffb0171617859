"""Packs speech into windows. A window is the numbers of its frames, with silences left out."""

import math

from castmark.arrays import Indices
from castmark.perception.speech.activity import FRAME_SECONDS, Activity
from castmark.perception.speech.engines import WINDOW_SECONDS

WINDOW_FRAMES = int(WINDOW_SECONDS / FRAME_SECONDS)
# Frames, 8 s, on each side of an even cut in which a pause is sought.
CUT_REACH = 250


def pack(activity: Activity, frames: Indices, at_least: int = 0) -> list[Indices]:
    """Cuts at pauses into about even parts, since a short one is heard badly at the same cost."""
    count = max(at_least, math.ceil(len(frames) / WINDOW_FRAMES))
    if count <= 1:
        return [frames][:count]
    even = len(frames) // count
    reach = min(CUT_REACH, even // 2)
    first = max(even - reach, len(frames) - (count - 1) * WINDOW_FRAMES)
    last = min(even + reach, WINDOW_FRAMES)
    if last - first < reach // 2:
        # So tight a fit may offer no pause.
        return pack(activity, frames, count + 1)
    cut = first + activity.best_pause(frames[first : last + 1])
    return [frames[:cut], *pack(activity, frames[cut:])]

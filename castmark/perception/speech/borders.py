"""Moves the border between two tasks to a pause, which each of them finds by itself."""

from collections.abc import Callable

import numpy as np

from castmark.arrays import Floats
from castmark.media.audio import RATE
from castmark.perception.speech.activity import FRAME_SECONDS, Activity

Read = Callable[[float, float], Floats]
"""The title's sound between two times, clipped to the title."""

# A border stays in its own step of the title's clock, so borders never pass each other.
# Few people speak this long without a breath.
STEP_SECONDS = 6
# Silero needs a moment to settle, and a pause may lie across a step's edge.
CONTEXT_SECONDS = 1


def border(read: Read, time: float) -> float:
    """Where the words of the task that ends at `time` give way to those of the next."""
    if time <= 0:
        return 0.0
    step = time // STEP_SECONDS * STEP_SECONDS
    start, end = max(0.0, step - CONTEXT_SECONDS), step + STEP_SECONDS + CONTEXT_SECONDS
    audio = read(start, end)
    if len(audio) / RATE < end - start - FRAME_SECONDS:
        # The title ends here, and a scrap left for another task would cost a whole window.
        return start + len(audio) / RATE
    activity = Activity.of(audio)
    times = start + np.arange(len(activity.voice)) * FRAME_SECONDS
    among = np.flatnonzero((times >= step) & (times < step + STEP_SECONDS))
    return float(times[among[activity.best_pause(among)]])

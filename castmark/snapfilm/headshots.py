"""Face selection: the portrait that stands for a track, or for a person."""

from collections.abc import Callable, Sequence
from statistics import median

from castmark.perception.track import Portrait

# A face this tall fills a headshot without enlargement.
_FULL_SIZE = 180
_MAX_TURN = 0.45
_WASHED_OUT = 0.9
# These are shares of the person's best, or usual, portrait, so they suit any footage and any skin.
_MIN_QUALITY = 0.7
_MIN_SIZE = 0.6
_MIN_SHARPNESS = 0.7
_MIN_BRIGHTNESS = 0.7
_MIN_EYES = 0.8


def select_headshot(portraits: Sequence[Portrait]) -> int:
    """The place of the best portrait. A filter that would leave none is passed over."""
    left = list(range(len(portraits)))

    def keep(test: Callable[[Portrait], bool]) -> None:
        left[:] = [place for place in left if test(portraits[place])] or left

    def best(measure: Callable[[Portrait], float]) -> float:
        return max(measure(portraits[place]) for place in left)

    def usual(measure: Callable[[Portrait], float]) -> float:
        return median(measure(portraits[place]) for place in left)

    quality = _MIN_QUALITY * best(lambda portrait: portrait.quality)
    keep(lambda portrait: portrait.quality >= quality)
    size = _MIN_SIZE * min(_FULL_SIZE, best(lambda portrait: portrait.look.size))
    keep(lambda portrait: portrait.look.size >= size)
    sharpness = _MIN_SHARPNESS * best(lambda portrait: portrait.look.sharpness)
    keep(lambda portrait: portrait.look.sharpness >= sharpness)
    keep(lambda portrait: portrait.look.turn <= _MAX_TURN)
    keep(lambda portrait: portrait.look.brightness <= _WASHED_OUT)
    dark = _MIN_BRIGHTNESS * usual(lambda portrait: portrait.look.brightness)
    keep(lambda portrait: portrait.look.brightness >= dark)
    keep(lambda portrait: not portrait.crowded)
    eyes = _MIN_EYES * best(lambda portrait: portrait.look.eyes)
    keep(lambda portrait: portrait.look.eyes >= eyes)
    return max(left, key=lambda place: (portraits[place].quality, -portraits[place].time))

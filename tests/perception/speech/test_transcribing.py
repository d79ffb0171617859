"""Borders, windows and second tries, with real voice activity and an engine that is scripted."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.sounds import silence
from castmark.media.audio import RATE
from castmark.perception.speech.borders import STEP_SECONDS, border
from castmark.perception.speech.engines import WINDOW_SECONDS, Hearing
from castmark.perception.speech.words import Word
from tests.perception.speech.listening import listen, reader, words_of


class Scripted:
    """Hears a new word every half second, unless `spoil` changes that."""

    def __init__(self, spoil=lambda words, seconds: (words, -0.1)):
        self.spoil = spoil
        self.windows = []

    def hear(self, windows, language):
        self.windows += windows
        return [self.hearing(len(window) / RATE) for window in windows]

    def hearing(self, seconds):
        starts = np.arange(0, seconds, 0.5)
        words = [Word(start, start + 0.5, f"{np.sin(start):.4f}") for start in starts]
        return Hearing("en", *self.spoil(words, seconds))


@pytest.fixture(scope="module")
def chatter(narration):
    """A minute of speech with only short pauses."""
    spoken = [(3.3, 7.5), (9.4, 12.2), (13.3, 17.3), (19.3, 22.8), (23.3, 26.3)]
    return np.resize(np.concatenate([reader(narration)(*span) for span in spoken]), 60 * RATE)


@settings(max_examples=15)
@given(st.floats(0.1, 59), st.floats(0, 8))
def test_borders_stay_near_and_in_order(chatter, time, later):
    first, second = (border(reader(chatter), t) for t in (time, min(60, time + later)))
    assert first <= second
    assert abs(first - time) <= STEP_SECONDS + 1


@pytest.mark.parametrize("time", range(3, 50, STEP_SECONDS))
def test_a_border_falls_in_a_pause(chatter, time):
    read = reader(chatter)
    moved = border(read, time)
    assert read(max(0, moved - 0.03), moved + 0.03).std() < chatter.std() / 10


@pytest.mark.parametrize("seconds", [0.01, 2.5, 5.99997, 6, 7.01, 12.5])
def test_the_title_keeps_both_its_ends(chatter, seconds):
    read = reader(chatter[: round(seconds * RATE)])
    assert border(read, 0) == 0
    assert border(read, seconds) == pytest.approx(seconds, abs=1 / RATE)


@pytest.mark.parametrize("borders", [(), (31,), (1, 2, 20, 20.5, 59.9)])
def test_all_the_speech_reaches_the_engine_once(chatter, borders):
    engine = Scripted()
    listen(chatter, engine, borders)
    assert max(map(len, engine.windows)) <= WINDOW_SECONDS * RATE
    energy = sum(np.square(window, dtype=float).sum() for window in engine.windows)
    assert energy == pytest.approx(np.square(chatter, dtype=float).sum(), rel=1e-4)


def test_scattered_speech_shares_one_window_and_keeps_its_times(chatter):
    engine = Scripted()
    audio = np.concatenate([chatter[: 4 * RATE], silence(16)] * 4)
    words = words_of(listen(audio, engine))
    assert len(engine.windows) == 1
    assert {round(word.start) // 20 for word in words} == {0, 1, 2, 3}
    assert all(word.end - word.start < 0.6 and (word.start + 0.5) % 20 < 5.2 for word in words)


def looping(words):
    return [Word(word.start, word.end, "again") for word in words for _ in range(9)]


@pytest.mark.parametrize(
    ("fail", "windows"),
    [
        (lambda words: (words[:5], -0.1), 2),
        (lambda words: (words[:5] + words[20:], -0.1), 2),
        (lambda words: (words[:5] + looping(words[5:]), -0.1), 2),
        (lambda words: (words[20:], -0.1), 3),
        (lambda words: (words, -1.5), 3),
    ],
    ids=["early end", "gap", "loop", "late start", "guess"],
)
def test_what_was_skipped_is_heard_again(chatter, fail, windows):
    engine = Scripted(lambda words, seconds: fail(words) if seconds > 19 else (words, -0.1))
    words = words_of(listen(chatter[: 20 * RATE], engine))
    assert len(engine.windows) == windows
    assert len(words) == pytest.approx(40, abs=2)
    assert "again" not in {word.text for word in words}


def test_a_second_try_that_adds_little_changes_nothing(chatter):
    engine = Scripted(lambda words, seconds: (words[:20] if seconds > 19 else words[:1], -0.1))
    assert len(words_of(listen(chatter[: 20 * RATE], engine))) == 20


@pytest.mark.parametrize("fail", [lambda w, _: (looping(w), -0.1), lambda w, _: (w, -1.5)])
def test_what_always_fails_gives_no_words_and_ends(chatter, fail):
    engine = Scripted(fail)
    assert listen(chatter[: 20 * RATE], engine) == []
    assert len(engine.windows) <= 7

import pytest

from benchmarks.captions import sampled
from castmark.media.probe import probe
from castmark.models.extras import locate_extra
from castmark.naming.captions import find_captions
from castmark.perception.entities import load_tagger
from castmark.perception.text.engines import load_reader
from castmark.perception.text.reading import read_piece


def test_the_sample_programme_has_its_two_captions(examples, models):
    video, reader = examples / "sample.mp4", load_reader("rapidocr", "cpu")
    pieces = sampled(video, probe(video))
    lines = [line for piece, frames in pieces for line, _ in read_piece(piece, frames, reader)]
    tagger = load_tagger(locate_extra("names", models).folder, "cpu")

    found = find_captions(lines, 16 / 9, tagger.find_people)

    assert [(caption.name, caption.role, lines[caption.line].text) for caption in found] == [
        ("Grace Hopper", "Computer scientist", "Grace Hopper"),
        ("Eileen Collins", "NASA astronaut", "Eileen Collins"),
    ]
    times = [time for caption in found for time in (caption.start, caption.end)]
    assert times == pytest.approx([3.9, 8.1, 13.9, 18.1], abs=0.25)

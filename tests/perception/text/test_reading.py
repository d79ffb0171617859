import numpy as np
import pytest
from PIL import Image
from pydantic import TypeAdapter

from castmark.perception.text.engines import load_reader
from castmark.perception.text.lines import TextLine
from castmark.perception.text.reading import read_piece
from tests.perception.text.drawing import SIZE, film, ink, write

NAME = "Margaret Hamilton"


class Counting:
    def __init__(self, reader):
        self.reader, self.detections, self.recognitions = reader, 0, 0

    def detect(self, picture):
        self.detections += 1
        return self.reader.detect(picture)

    def recognize(self, line):
        self.recognitions += 1
        return self.reader.recognize(line)


@pytest.fixture(scope="module")
def engine():
    return load_reader("rapidocr", "cpu")


@pytest.fixture
def reader(engine):
    return Counting(engine)


def read(reader, *filming):
    return [line for line, _ in read_piece(*film(*filming), reader)]


def test_a_caption_has_its_span_its_place_and_a_crop_that_shows_it(reader):
    filmed = film(4, lambda image, time: 1 <= time < 3 and write(image, NAME))
    [(line, crop)] = read_piece(*filmed, reader)
    assert line.text == NAME
    assert (line.start, line.end) == (0.875, 2.875)
    room = (np.multiply(line.box, SIZE * 2) - ink(NAME)) * (-1, -1, 1, 1)
    assert ((room >= 0) & (room < 44)).all(), "holds the letters, and less than their size more"
    assert len(crop) < 15_000
    still, _ = film(0.25, lambda image, _: image)
    assert [shown.text for shown, _ in read_piece(still, [crop], reader)] == [NAME]
    assert TypeAdapter(TextLine).validate_json(TypeAdapter(TextLine).dump_json(line)) == line


def test_text_that_does_not_change_is_found_once_and_read_once(reader):
    assert [line.text for line in read(reader, 5, lambda image, _: write(image, NAME))] == [NAME]
    assert (reader.detections, reader.recognitions) == (1, 1)


def test_frames_without_text_never_reach_the_networks(reader):
    assert read(reader, 3, lambda image, _: image) == []
    assert (reader.detections, reader.recognitions) == (0, 0)


def test_a_line_is_not_read_again_when_another_joins_it(reader):
    def draw(image, time):
        write(image, NAME)
        return time >= 1.5 and write(image, "Engineer", (100, 630), 30)

    assert [line.text for line in read(reader, 3, draw)] == [NAME, "Engineer"]
    assert reader.recognitions == 2


@pytest.mark.parametrize("start", [0, 0.25, 0.5, 0.75, 1.5])
def test_a_short_caption_is_found_whenever_it_comes(reader, start):
    def draw(image, time):
        slide = min(0, time - start - 0.5) * 600
        return start <= time < start + 1.5 and write(image, NAME, (100 + slide, 560))

    assert [line.text for line in read(reader, 3, draw)] == [NAME]


def test_a_typed_caption_ends_up_with_its_whole_text(reader):
    lines = read(reader, 4, lambda image, time: write(image, NAME[: 3 + round(time * 8)]))
    assert lines[-1].text == NAME
    assert all(line.end <= lines[-1].start for line in lines[:-1])


def test_a_caption_that_fades_in_is_one_line(reader):
    def draw(image, time):
        return Image.blend(image, write(image.copy(), NAME), min(1, time / 2))

    assert [(line.text, line.end) for line in read(reader, 4, draw)] == [(NAME, 4)]


@pytest.mark.parametrize("second", ["MARY SMITH", "MARK SMART"])
def test_a_changed_word_makes_a_new_line(reader, second):
    lines = read(reader, 4, lambda image, time: write(image, "MARK SMITH" if time < 2 else second))
    assert [(line.text, line.end) for line in lines] == [("MARK SMITH", 1.875), (second, 4)]


def test_a_ticker_is_never_read(reader):
    def draw(image, time):
        news = "Markets fall as Alan Turing warns of storms in the north. " * 3
        write(image, news, (-round(time * 130), 670), 28, "black", "white")
        return write(image, NAME)

    assert [line.text for line in read(reader, 4, draw)] == [NAME]
    assert reader.recognitions == 1


@pytest.mark.parametrize(
    "style",
    [
        {"size": 20},
        {"size": 110, "at": (60, 480)},
        {"plate": None},
        {"colour": "#aaaaaa", "plate": "#666666"},
    ],
)
def test_small_large_bare_and_faint_text_is_read(reader, style):
    lines = read(reader, 1.5, lambda image, _: write(image, NAME, **style))
    assert [line.text for line in lines] == [NAME]


def test_an_upright_picture_and_a_piece_of_one_frame(reader):
    [line] = read(reader, 0.25, lambda image, _: write(image, NAME, (40, 480), 28), (360, 640))
    assert (line.text, line.start, line.end) == (NAME, 0, 0.25)


@pytest.mark.parametrize("size", [(2, 2), (1280, 8), (8, 1280)])
def test_a_picture_too_small_for_text_has_none(reader, size):
    assert read(reader, 1, lambda image, _: image, size) == []

"""The contract that every text engine keeps."""

import subprocess
import sys
from importlib.util import find_spec
from typing import get_args

import numpy as np
import pytest

from castmark.errors import SetupError
from castmark.perception.text.engines import Engine, load_reader
from castmark.perception.text.reading import read_piece
from tests.perception.text.drawing import bgr, film, ink, scene, write

OFFLINE = """
import sys
import numpy as np
from castmark.perception.opencv import cv2
from castmark.perception.text.engines import load_reader

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print(event, arguments)
        raise OSError("no network")

sys.addaudithook(refuse)
reader = load_reader(sys.argv[1], "cpu")
blank = np.zeros((64, 320, 3), np.uint8)
reader.detect(blank), reader.recognize(blank)
"""


@pytest.fixture(scope="module", params=get_args(Engine))
def engine(request):
    if find_spec(request.param) is None:
        pytest.skip(f"{request.param} is not installed")
    return request.param


@pytest.fixture(scope="module")
def reader(engine):
    return load_reader(engine, "cpu")


def test_a_line_is_found_with_its_corners_in_order(reader):
    [corners] = reader.detect(bgr(write(scene(size=(640, 352)), "Ada Example", (50, 280), 24)))
    left, top, right, bottom = ink("Ada Example", (50, 280), 24)
    expected = [(left, top), (right, top), (right, bottom), (left, bottom)]
    np.testing.assert_allclose(corners, expected, atol=10)


@pytest.mark.parametrize("size", [(640, 352), (640, 32), (32, 32)])
def test_a_picture_without_text_has_no_lines(reader, size):
    assert reader.detect(np.full((*size[::-1], 3), 90, np.uint8)).shape == (0, 4, 2)


@pytest.mark.parametrize("text", ["Ada Example", "SEN. BO O'NEILL (D)", "Room 101, Leeds"])
def test_a_line_is_read(reader, text):
    line = write(scene(size=(420, 56)), text, (10, 6), 36)
    line = line.crop(np.add(ink(text, (10, 6), 36), (-6, -6, 6, 6)).tolist())
    read, confidence = reader.recognize(bgr(line))
    assert read == text
    assert 0.9 < confidence <= 1


def test_a_piece_is_read(reader):
    [(line, _)] = read_piece(*film(1, lambda image, _: write(image, "Ada Example")), reader)
    assert (line.text, line.start, line.end) == ("Ada Example", 0, 1)


def test_an_engine_is_quiet_and_needs_no_network(engine):
    done = subprocess.run([sys.executable, "-c", OFFLINE, engine], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_missing_engine_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "paddleocr", None)
    with pytest.raises(SetupError, match=r"extra \[paddleocr\]"):
        load_reader("paddleocr", "cpu")

import shutil

import pytest

from castmark.errors import SetupError
from castmark.models.extras import locate_extra
from castmark.perception.entities import load_tagger


@pytest.fixture(scope="module")
def folder(models):
    return locate_extra("names", models).folder


@pytest.fixture(scope="module")
def people(folder):
    tagger = load_tagger(folder, "cpu")

    def people(*texts):
        found = zip(texts, tagger.find_people(texts), strict=True)
        return [[text[start:end] for start, end in spans] for text, spans in found]

    return people


def test_people_are_found_and_places_and_firms_are_not(people):
    assert people("Ada Lovelace left Paris for Microsoft.", "", "It rained.") == [
        ["Ada Lovelace"],
        [],
        [],
    ]


def test_names_are_whole_words_with_no_possessive(people):
    text = "😀 I met J.D. Vance, Zoë Saldaña and Conan O'Brien's friend Daniel Day-Lewis."
    assert people(text) == [["J.D. Vance", "Zoë Saldaña", "Conan O'Brien", "Daniel Day-Lewis"]]


def test_names_in_capitals_are_found(people):
    assert people("Rep. MARY O'KEEFE (R)\nHouse Minority Leader") == [["MARY O'KEEFE"]]


def test_a_text_longer_than_the_network_takes_loses_no_name(people):
    text = "Then we went to the market, where Ada Lovelace bought apples. " * 50
    assert people(text) == [["Ada Lovelace"] * 50]


@pytest.mark.parametrize("damaged", ["config.json", "tokenizer.json", "model.onnx"])
def test_a_damaged_file_is_reported_with_the_way_out(folder, tmp_path, damaged):
    for name in ("config.json", "tokenizer.json"):
        shutil.copy(folder / name, tmp_path)
    (tmp_path / damaged).write_text("damaged")
    with pytest.raises(SetupError, match=r"cannot load it as this model .*models fetch"):
        load_tagger(tmp_path, "cpu")

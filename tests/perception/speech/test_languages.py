import pytest
from faster_whisper.tokenizer import _LANGUAGE_CODES

from castmark.errors import SetupError
from castmark.perception.speech.languages import LANGUAGES, check_language
from castmark.perception.speech.whisper import join_pieces
from castmark.perception.speech.words import Word


def test_the_languages_are_those_of_the_engine():
    assert set(_LANGUAGE_CODES) == LANGUAGES


def test_case_and_region_are_ignored():
    assert [check_language(code) for code in ("EN", "pt-BR", "fr_CA")] == ["en", "pt", "fr"]


@pytest.mark.parametrize("code", ["", "english", "xx"])
def test_an_unknown_language_is_refused(code):
    with pytest.raises(SetupError, match="give a code such as"):
        check_language(code)


def pieces(*texts):
    return [Word(index, index + 1, text) for index, text in enumerate(texts)]


def test_punctuation_joins_its_word_without_its_pause():
    joined = join_pieces(pieces(' "', "Jean", "-Luc", " O", "'Neil", '."'))
    assert joined == [Word(1, 3, '"Jean-Luc'), Word(3, 5, "O'Neil.\"")]


def test_words_stay_apart_in_a_language_without_spaces():
    joined = join_pieces(pieces("你", "好", "。"), spaced=False)
    assert joined == [Word(0, 1, "你"), Word(1, 2, "好。")]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from castmark.sources.search.query import plain_query


@pytest.mark.parametrize("name", ["Zoë O'Neil-Smith Jr.", "J.R. Example", "周迅", "शाहरुख़ ख़ान"])
def test_a_name_is_asked_as_it_is(name):
    assert plain_query(name) == name


def test_operators_become_words():
    asked = plain_query('!!g :fr <3 "Ada" -Example OR site:a.test \N{FULLWIDTH EXCLAMATION MARK}w')
    assert asked == "g fr 3 Ada Example or site a.test w"


@given(st.text() | st.text("!:-'\"a <?\n"))
def test_no_word_starts_with_punctuation(text):
    assert not any(word[0] in "!:<?-+\"'" for word in plain_query(text).split())

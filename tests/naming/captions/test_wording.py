import pytest
from hypothesis import given
from hypothesis import strategies as st

from castmark.naming.captions import find_captions, written_names
from tests.naming.captions.screens import captions, find_people, line, names, stack


@pytest.mark.parametrize(
    ("texts", "name", "role"),
    [
        (["Ada Example"], "Ada Example", None),
        (["ADA EXAMPLE", "Engineer"], "Ada Example", "Engineer"),
        (["Host", "ADA EXAMPLE"], "Ada Example", "Host"),
        (["Host: Ada Example"], "Ada Example", "Host"),
        (["Secretary of State", "Dr. Ada Example"], "Ada Example", "Secretary of State"),
        (["SECRETARY OF STATE ADA EXAMPLE"], "Ada Example", "SECRETARY OF STATE"),
        (["► ADA EXAMPLE (R-LA) | HOUSE SPEAKER"], "Ada Example", "HOUSE SPEAKER"),
        (["ADA EXAMPLE I CHIEFS TIGHT END"], "Ada Example", "CHIEFS TIGHT END"),
        (["Ada Example Filmmaker, Fruit"], "Ada Example", "Filmmaker, Fruit"),
        (["Ada Example", "Producer"], "Ada Example", "Producer"),
        (["FORMER LT. GOV. ADA EXAMPLE (D)"], "Ada Example", None),
        (["Sen.Ada Example", "(D) Ohio"], "Ada Example", "Ohio"),
        (["ADA EXAMPLE, Ph.D.", "Dept. of", "Health"], "Ada Example", "Dept. of Health"),
        (["ADA EXAMPLE", "Morgan Stanley"], "Ada Example", "Morgan Stanley"),
        (["BILL GATES, SR."], "Bill Gates Sr.", None),
        (["SAM McCOWN"], "Sam McCown", None),
        (["DR. SAM", "MCCOWN", "For Congress"], "Sam McCown", "For Congress"),
        (["JD VANCE"], "JD Vance", None),
        (["PAT O'BRIEN"], "Pat O'Brien", None),
        (["GEORGE W. BUSH"], "George W. Bush", None),
        (["JOSÉ NÚÑEZ"], "José Núñez", None),
        (["JOSE\u0301 NU\u0301N\u0303EZ"], "José Núñez", None),
        (["Ana de la Cruz"], "Ana de la Cruz", None),
        (["LISA JORDAN-", "SMITH (D)"], "Lisa Jordan-Smith", None),
        (["JEAN", "VAN DAMME"], "Jean Van Damme", None),
        (["Julie Bishop"], "Julie Bishop", None),
        (["Kelly Dean", "Liverpool"], "Kelly Dean", "Liverpool"),
    ],
)
def test_the_name_is_parted_from_title_party_and_role(texts, name, role):
    assert [(caption.name, caption.role) for caption in captions(stack(*texts))] == [(name, role)]


def test_a_name_and_its_role_may_be_boxes_in_one_row():
    first = line("ADA")
    second = line("EXAMPLE", left=first.box[2] + 0.01)
    [caption] = captions([first, second, line("Engineer", left=second.box[2] + 0.01)])
    assert (caption.name, caption.role) == ("Ada Example", "Engineer")


@pytest.mark.parametrize(
    ("text", "name"),
    [("ZOE DEVRIES", "Zoë DeVries"), ("CHER", "Cher"), ("JUDGE REINHOLD", "Judge Reinhold")],
)
def test_a_known_name_needs_no_tagger_and_keeps_its_spelling(text, name):
    assert names([line(text)]) == []
    assert names([line(text)], known=[name]) == [name]


def test_the_tagger_is_asked_once_and_only_about_what_could_be_a_name():
    asked = []

    def tagger(texts):
        asked.append(texts)
        return find_people(texts)

    assert find_captions(stack("LIVE", "4:51 PM", "what happens next"), 1, tagger) == []
    assert written_names(stack("LIVE", "4:51 PM", "what happens next"), tagger) == []
    assert asked == []
    find_captions([line("ADA EXAMPLE", start=t, end=t + 3) for t in (0, 20, 40)], 1, tagger)
    [[sentence]] = asked
    assert "Ada Example" in sentence


@given(st.lists(st.text("AaMcJR .,-|()'\"\u00e9\u0301:I1", max_size=14) | st.text(), max_size=4))
def test_any_text_gives_only_names_that_are_written(texts):
    def everything(sentences):
        return [[(0, len(sentence))] for sentence in sentences]

    for caption in find_captions(stack(*texts), 1, everything):
        assert " " in caption.name
        assert texts[caption.line] in caption.text

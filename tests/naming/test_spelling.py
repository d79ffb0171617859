import pytest
from hypothesis import given
from hypothesis import strategies as st

from castmark.naming.name_index import NameIndex
from castmark.naming.spelling import name_key, same_spelling, sounds_like

ONE_KEY = [
    ("J. D. Vance", "JD VANCE"),
    ("Zoë Saldaña", "Zoe\u0308  saldana"),
    ("Conan O\u2019Brien", "CONAN OBRIEN"),
    ("Søren Łukasz Straße", "SOREN LUKASZ STRASSE"),
    ("Robert Downey, Jr.", "Robert Downey Junior"),
    ("Пётр Ильич", "ПЕТР ИЛЬИЧ"),
    ("山田 太郎", "山田太郎"),
    ("مُحَمَّد علي", "محمد علي"),
]
ONE_SPELLING = [
    ("Ada Example", "ADA EXAMP1E"),
    ("Bill Horner", "BiII Homer"),
    ("Henry H. Peters", "Henry Peters"),
    ("John Henry Felix", "John H. Felix"),
    ("Jennifer Aniston", "Jenifer Aniston"),
    ("Brian Taniguchi", "Brian Tanaguchi"),
]
ONE_SOUND = [
    ("Jeff Steam", "Jeff Steen"),
    ("Geoff Stein", "Jeff Steen"),
    ("Sam McCowan", "Sam McCown"),
    ("Sam Mac Own", "Sam McCown"),
    ("JD Fance", "J.D. Vance"),
    ("Jay Dee Vance", "JD Vance"),
    ("Barbara Kirk Meier", "Barbara Kirkmeyer"),
    ("Jon Smyth", "John Smith"),
    ("Stephen Clarke", "Steven A. Clark"),
    ("Sher", "Cher"),
]
TWO_PEOPLE = [
    ("John Smith", "Joan Smith"),
    ("Mark Jones", "Mary Jones"),
    ("Tim Jones", "Tom Jones"),
    ("Paul Allen", "Paula Allen"),
    ("Francesco Rossi", "Francesca Rossi"),
    ("Alexander Hamilton", "Alexandra Hamilton"),
    ("David Johnson", "David Benson"),
    ("John Lewis", "John Lewin"),
    ("Bill Gates, Sr.", "Bill Gates Jr."),
    ("Donald Trump", "Donald Trump Jr."),
    ("George W. Bush", "George H. W. Bush"),
    ("Mary Jane Smith", "Mary Smith"),
    ("J. Smith", "K. Smith"),
    ("Jeff", "Jeff Steen"),
    ("王小明", "王小红"),
    ("김정일", "김정은"),
    ("कमल हासन", "कमला हासन"),
    ("...", "?"),
]


@pytest.mark.parametrize(("a", "b"), ONE_KEY)
def test_case_accents_punctuation_and_spacing_leave_the_key_alone(a, b):
    assert name_key(a) == name_key(b) != ""


@pytest.mark.parametrize(("a", "b"), ONE_KEY + ONE_SPELLING)
def test_written_forms_of_one_name_are_the_same(a, b):
    assert same_spelling(a, b) and same_spelling(b, a)
    assert NameIndex([a]).spelt_like(b) == [a]


@pytest.mark.parametrize(("heard", "name"), ONE_KEY + ONE_SOUND)
def test_a_misheard_name_sounds_like_the_real_one(heard, name):
    assert sounds_like(heard, name)
    assert NameIndex([name]).sounding_like(heard) == [name]


@pytest.mark.parametrize(("a", "b"), TWO_PEOPLE + [pair[::-1] for pair in TWO_PEOPLE])
def test_different_people_are_neither_spelt_nor_said_alike(a, b):
    assert not same_spelling(a, b)
    assert not sounds_like(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("James Johnson", "James Johnston"),
        ("Ana Hernandez", "Ana Fernandez"),
        ("Eric Anderson", "Eric Andersen"),
        ("Jeff Steen", "Jeff Stein"),
    ],
)
def test_names_that_only_sound_alike_are_two_in_writing(a, b):
    assert not same_spelling(a, b)


@given(st.text(max_size=30), st.text(max_size=30))
def test_any_text_can_be_compared(a, b):
    assert same_spelling(a, b) == same_spelling(b, a)
    assert same_spelling(a, a) == sounds_like(a, a) == bool(name_key(a))


PARTS = [
    "Ann",
    "Anne",
    "B.",
    "C",
    "Philip",
    "Phillip",
    "Taniguchi",
    "Tanaguchi",
    "Lee",
    "1ee",
    "Jr",
]
NAMES = st.lists(st.sampled_from(PARTS), min_size=1, max_size=4).map(" ".join)


@given(st.lists(NAMES, min_size=20, max_size=40, unique=True))
def test_the_index_finds_what_comparing_with_each_name_finds(names):
    index = NameIndex(names)
    for name in names:
        assert set(index.spelt_like(name)) == {n for n in names if same_spelling(name, n)}
        assert set(index.sounding_like(name)) == {n for n in names if sounds_like(name, n)}

import pytest
from pydantic import TypeAdapter

from castmark.naming.candidates import Candidate, Candidates
from castmark.naming.cast import CastMember
from castmark.naming.mentions import KnownNames

ADA = CastMember("Ada Whittaker", {"tvmaze": "7", "imdb": "nm1"}, ("Nora Quill",), ("Ada Stone",))
NAMESAKES = [
    CastMember("Bo Lindqvist", {"imdb": "nm2"}, ("Old Tom",)),
    CastMember("Bo Lindqvist", {"imdb": "nm3"}),
]


@pytest.mark.parametrize("name", ["ADA WHITTAKER", "Ada Whitaker", "Ada Stone", "NORA QUILL"])
def test_a_name_alias_slip_or_character_gives_the_actor(name):
    expected = Candidate("imdb:nm1", ADA.name, ADA.outside_ids, ADA.aliases, "Nora Quill")
    assert Candidates([ADA, *NAMESAKES]).written(name) == expected


def test_a_new_name_is_kept_and_gathers_its_spellings():
    candidates = Candidates([])
    first = candidates.written("Cy Kirkmeyer")
    assert first == Candidate("cykirkmeyer", "Cy Kirkmeyer")
    assert candidates.written("CY J. KIRKMEVER") == first
    assert list(candidates) == [first]


def test_a_typed_name_is_never_corrected():
    candidates = Candidates([ADA])
    assert candidates.exact("nora quill").key == "imdb:nm1"
    assert candidates.exact("Ada Whitaker") == Candidate("adawhitaker", "Ada Whitaker")


@pytest.mark.parametrize("name", ["Bo Lindqvist", "Bo Lindquist"])
def test_a_name_that_fits_two_cast_members_is_neither(name):
    candidates = Candidates(NAMESAKES)
    assert candidates.written(name).outside_ids == candidates.exact(name).outside_ids == {}
    assert candidates.written("Old Tom").key == "imdb:nm2"
    assert len(list(candidates)) == 3


def test_a_character_with_two_actors_is_neither():
    young = CastMember("Di Young", characters=("Nora Quill",))
    assert Candidates([ADA, young]).written("Nora Quill") == Candidate("noraquill", "Nora Quill")


def test_a_name_with_no_initial_does_not_join_two_relatives():
    candidates = Candidates([])
    keys = [candidates.written(f"George {middle} Bush").key for middle in ("", "W.", "H. W.")]
    assert keys[0] == keys[1] != keys[2]


def test_a_heard_name_must_sound_like_one_known_name():
    known = KnownNames([ADA.name, "Cy Kirkmeyer", "Jeff Steen", "Jeff Stein"])
    assert known.sounding_like("Ada Witticker") == ADA.name
    assert known.sounding_like("Sy Kirk Meier") == "Cy Kirkmeyer"
    assert known.sounding_like("Jeff Stine") is None
    assert known.sounding_like("Someone Else") is None


def test_entries_for_one_person_are_joined():
    (ada,) = Candidates(
        [
            CastMember("Ada Stone", {"wikidata": "Q5"}, ("Self",)),
            CastMember("Ada Whittaker", {"wikidata": "Q5", "imdb": "nm1"}, ("Nora",)),
            CastMember("ADA STONE", characters=("Nora", "Vera")),
            CastMember("Ada Stone", {"tvmaze": "7"}, ("Nora",)),
        ]
    )
    assert ada.outside_ids == {"wikidata": "Q5", "imdb": "nm1", "tvmaze": "7"}
    assert (ada.key, ada.aliases, ada.character) == ("imdb:nm1", ("Ada Whittaker",), "Nora / Vera")


def test_a_name_alone_does_not_join_ids_from_two_catalogues():
    cast = [CastMember("Ada Stone", {"imdb": "nm1"}), CastMember("Ada Stone", {"tvmaze": "7"})]
    assert [candidate.key for candidate in Candidates(cast)] == ["imdb:nm1", "tvmaze:7"]


@pytest.mark.parametrize("value", [ADA, *Candidates([ADA])])
def test_members_and_candidates_travel_as_json(value):
    adapter = TypeAdapter(type(value))
    assert {adapter.validate_json(adapter.dump_json(value))} == {value}

import pytest

from castmark.errors import SetupError
from castmark.naming.cast import CastMember
from castmark.sources.casts import look_up_cast, tvmaze
from castmark.sources.web import Access, SourceError
from tests.sources.servers import Answer, redirect

SHOWS = [
    {"id": 1, "name": "The Café", "premiered": "1994-09-22", "network": {"name": "One"}},
    {"id": 2, "name": "The Cafe", "premiered": "2011-01-01", "network": None},
    {"id": 3, "name": "The Cafe Next Door", "premiered": None},
]
ADA = CastMember("Ada Example", {"tvmaze": "7"}, ("Doctor",))


def credit(person, name, character, oneself=False):
    return {
        "person": {"id": person, "name": name, "image": None},
        "character": {"id": 9, "name": character, "image": None},
        "self": oneself,
        "voice": False,
    }


@pytest.fixture
def look_up(api, pace, monkeypatch):
    monkeypatch.setattr(tvmaze, "API", api.url)
    api.routes = {
        "/search/shows": lambda request: [
            {"score": 0.9, "show": show} for show in SHOWS if "caf" in request.query["q"].lower()
        ],
        "/lookup/shows": redirect("/shows/1"),
        "/shows/1": SHOWS[0],
        "/shows/1/cast": [credit(7, "Ada Example", "Doctor")],
        "/shows/1/seasons": [{"id": 10, "number": 1}, {"id": 20, "number": 2}],
        "/seasons/20/episodes": [{"id": 21}, {"id": 22}, {"id": 23, "number": None}],
        "/episodes/21/guestcast": [
            credit(8, "Ada Example", "Nurse"),
            credit(9, "Bo", "Guest", True),
        ],
        "/episodes/22/guestcast": [credit(8, "Ada Example", "Twin")],
        "/episodes/23/guestcast": [],
    }
    return lambda name, season=None, spec="tvmaze": look_up_cast(spec, name, season, Access(), pace)


def test_regulars_and_the_seasons_guests_are_joined_by_id(look_up, api, pace):
    api.first = [Answer(status=429)]
    assert look_up("the cafe (1994)", 2) == [
        ADA,
        CastMember("Ada Example", {"tvmaze": "8"}, ("Nurse", "Twin")),
        CastMember("Bo", {"tvmaze": "9"}),
    ]
    assert pace.pauses == [("tvmaze", 2)]
    assert len(pace.turns) == len(api.requests)


@pytest.mark.parametrize(
    ("name", "spec"),
    [
        ("Any", "tvmaze:1"),
        ("tvmaze:1", "tvmaze"),
        ("Cafe (tvmaze:1)", "tvmaze"),
        ("tt0000001", "tvmaze"),
    ],
)
def test_an_id_picks_the_show(look_up, name, spec):
    assert look_up(name, spec=spec) == [ADA]


def test_an_ambiguous_name_is_reported_with_the_choices(look_up):
    with pytest.raises(SetupError) as caught:
        look_up("The Cafe")
    assert str(caught.value) == (
        "The Cafe: tvmaze has several programmes so named: The Café (1994) [tvmaze:1, One]; "
        "The Cafe (2011) [tvmaze:2]. Give the name with its year, "
        "or its id, as in --cast-source tvmaze:1"
    )


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Cafe Next", "but has.*Next Door"),
        ("The Cafe (1950)", "but has.*1994"),
        ("Nothing", "check the spelling"),
        ("tvmaze:99", "no programme with this id"),
    ],
)
def test_a_near_miss_is_not_taken(look_up, name, said):
    with pytest.raises(SetupError, match=said):
        look_up(name)


def test_an_unlisted_season_gives_the_regulars_and_a_warning(look_up, caplog):
    assert look_up("tvmaze:1", 5) == [ADA]
    assert "no season 5" in caplog.text


def test_a_failure_half_way_gives_no_half_list(look_up, api):
    api.routes["/episodes/22/guestcast"] = Answer(status=502)
    with pytest.raises(SourceError, match="TVmaze answered HTTP 502"):
        look_up("tvmaze:1", 2)

import pytest

from castmark.errors import SetupError
from castmark.naming.cast import CastMember
from castmark.sources.casts import look_up_cast
from castmark.sources.web import Access, SourceError
from tests.sources.servers import Answer
from tests.sources.wikis import item, wikidata_api

AWKWARD = 'Cafe" } UNION { ?a ?b ?c'
ITEMS = [
    item("Q1", "Cafe", P161="Q7", P580="+1994-09-22T00:00:00Z"),
    item("Q2", "Cafe", P57="Q8", P577="+2011-00-00T00:00:00Z"),
    item("Q3", "Cafe", P31="Q21191270", P161="Q7", P577="+1994-01-01T00:00:00Z"),
    item("Q4", "Cafe", P31="Q7366"),
    item("Q6", AWKWARD, language="mul", P371="Q7"),
]


def row(person, **cells):
    cells["person"] = f"http://www.wikidata.org/entity/{person}"
    return {name: {"type": "literal", "value": value} for name, value in cells.items()}


@pytest.fixture
def look_up(api, pace, monkeypatch):
    monkeypatch.setattr("castmark.sources.web.wikidata.API", f"{api.url}/api")
    monkeypatch.setattr("castmark.sources.casts.wikidata.SPARQL", f"{api.url}/sparql")
    api.routes = {"/api": wikidata_api(*ITEMS), "/sparql": {"results": {"bindings": []}}}
    access = Access(contact="me@site.test")
    return lambda name, season=None, spec="wikidata": look_up_cast(spec, name, season, access, pace)


def test_rows_become_people_with_ids_characters_and_aliases(look_up, api):
    api.routes["/sparql"]["results"]["bindings"] = [
        row("Q7", name="Ada Example", character="Doctor", alias="A. Example", imdb="nm7"),
        row("Q7", name="Ada Example", character="Twin", alias="A. Example", imdb="nm7"),
        row("Q8", name="Ada Example"),
        row("Q9"),
    ]
    ids = {"wikidata": "Q7", "imdb": "nm7"}
    assert look_up("Cafe (1994)", 2) == [
        CastMember("Ada Example", ids, ("Doctor", "Twin"), ("A. Example",)),
        CastMember("Ada Example", {"wikidata": "Q8"}),
    ]
    call = api.requests[-1]
    assert "wd:Q1 " in call.query["query"]
    assert 'pq:P1545 "2"' in call.query["query"]
    assert call.headers["Accept"] == "application/sparql-results+json"
    assert "me@site.test" in call.headers["User-Agent"]


@pytest.mark.parametrize(
    ("name", "spec"), [(AWKWARD, "wikidata"), ("Cafe", "wikidata:Q6"), ("Q6", "wikidata")]
)
def test_only_an_id_enters_the_query(look_up, api, name, spec):
    assert look_up(name, spec=spec) == []
    assert "wd:Q6 " in api.requests[-1].query["query"]
    assert "Cafe" not in api.requests[-1].query["query"]


def test_the_choices_are_programmes_not_episodes_or_songs(look_up):
    with pytest.raises(
        SetupError, match=r"Cafe \(1994\) \[wikidata:Q1\]; Cafe \(2011\) \[wikidata:Q2\]\."
    ):
        look_up("Cafe")


@pytest.mark.parametrize("name", ["Q4", "Q99", "Nothing"])
def test_what_is_no_programme_is_a_setup_error(look_up, name):
    with pytest.raises(SetupError, match="has no"):
        look_up(name)


def test_a_query_that_times_out_inside_a_200_is_a_failure(look_up, api):
    api.routes["/sparql"] = Answer(b'{"results": {"bindings": [ TimeoutException')
    with pytest.raises(SourceError, match="query service"):
        look_up("Q1")

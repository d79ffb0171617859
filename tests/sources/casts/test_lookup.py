import pytest

from castmark.errors import SetupError
from castmark.sources.casts import check_cast_source, look_up_cast
from castmark.sources.web import Access


@pytest.mark.parametrize(
    "spec", ["tmdb", "imdb", "imdb:", "imdb:no/such", "tvmaze:../1", "wikidata:Q1 }"]
)
def test_a_wrong_spec_is_a_setup_error(spec):
    with pytest.raises(SetupError, match="no such"):
        check_cast_source(spec, Access())


def test_a_spec_is_normalised():
    assert check_cast_source("Wikidata:q79784", Access()) == "wikidata:Q79784"


def test_a_programme_needs_a_name(pace):
    with pytest.raises(SetupError, match="--series"):
        look_up_cast("tvmaze", " ", None, Access(), pace)

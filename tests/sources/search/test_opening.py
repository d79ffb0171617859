import pytest
from pydantic import SecretStr

from castmark.errors import SetupError
from castmark.sources.search import Access, open_search


@pytest.mark.parametrize(
    ("spec", "access", "way_out"),
    [
        ("bing", Access(), "use folder:DIR"),
        ("folder:", Access(), "use folder:DIR"),
        ("folder:no/such", Access(), "no such folder"),
        ("brave", Access(), "set CASTMARK_BRAVE_KEY"),
        ("brave", Access(SecretStr("hush\nhush")), "copy it again"),
        ("searxng", Access(), "set CASTMARK_SEARXNG_URL"),
        ("searxng", Access(searxng_url="me:hush@searxng"), "not an address"),
        ("searxng", Access(searxng_url="http://me:hush@searxng:port"), "not an address"),
    ],
)
def test_a_wrong_setup_says_the_way_out(spec, access, way_out, pace):
    with pytest.raises(SetupError, match=way_out) as caught:
        open_search(spec, access, pace)
    assert "hush" not in str(caught.value) + repr(access)


@pytest.mark.parametrize(
    ("spec", "may_keep"), [("wikimedia", True), ("searxng", False), ("brave", False)]
)
def test_opening_and_keys_use_no_network(spec, may_keep, pace):
    search = open_search(spec.title(), Access(SecretStr("k"), "http://searxng.test"), pace)
    assert (search.spec, search.may_keep) == (spec, may_keep)
    assert search.key("ZOE\u0308  Example", {}) == search.key("Zoë Example", {})
    assert search.key("Zoë Example", {}) != search.key("Ada Example", {})
    assert list(search.pictures(" ", {})) == []
    assert pace.turns == []

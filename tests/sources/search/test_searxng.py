import logging
from base64 import b64encode

import pytest

from castmark.sources.search import Access, open_search
from castmark.sources.web import SourceError
from tests.sources.servers import Answer

BLOCKED = [["engine", "CAPTCHA"]]


@pytest.fixture
def page(site):
    def build(numbers=(), unresponsive=()):
        results = [
            {"url": f"https://a.test/{n}", "img_src": f"{site.url}/{n}", "thumbnail_src": ""}
            for n in numbers
        ]
        return {"results": results, "unresponsive_engines": list(unresponsive)}

    return build


@pytest.fixture
def look_up(api, pace):
    def run(*pages, url=api.url):
        api.routes["*"] = lambda request: pages[int(request.query["pageno"]) - 1]
        search = open_search("searxng", Access(searxng_url=url), pace)
        return [found.origin for found in search.pictures("!bang :fr Ada", {})]

    return run


def test_pages_are_joined_without_repeats_up_to_the_top_hundred(look_up, page, api):
    origins = look_up(page(range(60)), page(range(40, 130)))
    assert origins == [f"https://a.test/{n}" for n in range(100)]
    asked = {"q": "bang fr Ada", "categories": "images", "format": "json", "pageno": "2"}
    assert (api.requests[-1].path, api.requests[-1].query) == ("/search", asked)


def test_paging_ends_at_a_page_with_nothing_new(look_up, page):
    assert look_up(page()) == []
    assert len(look_up(page([1, 2]), page([2, 1]))) == 2
    assert len(look_up(page([1], BLOCKED), page([], [["engine", "Suspended"]]))) == 1


def test_blocked_engines_are_not_no_results(look_up, page):
    for pages in ([page([], BLOCKED)], [page([1]), page([], BLOCKED)]):
        with pytest.raises(SourceError, match="no answer from its engines"):
            look_up(*pages)


@pytest.mark.parametrize(("status", "way_out"), [(403, "search.formats"), (429, "limiter")])
def test_a_setting_that_shuts_us_out_is_named(look_up, status, way_out):
    with pytest.raises(SourceError, match=way_out) as caught:
        look_up(Answer(b"No", status))
    assert caught.value.lasting


def test_the_services_own_address_is_not_open_to_downloads(look_up, page, api):
    assert look_up({"results": [{"img_src": f"{api.url}/config"}]}, page()) == []
    assert {each.path for each in api.requests} == {"/search"}


def test_a_password_goes_in_a_header_to_the_service_alone(look_up, page, api, site, caplog):
    caplog.set_level(logging.DEBUG)
    look_up(page([1]), page(), url=api.url.replace("//", "//me:hush@") + "/sx/search/")
    assert api.requests[0].path == "/sx/search"
    assert api.requests[0].headers["Authorization"] == "Basic " + b64encode(b"me:hush").decode()
    assert "Authorization" not in site.requests[0].headers
    assert "hush" not in caplog.text

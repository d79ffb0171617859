import logging
import traceback

import pytest
from pydantic import SecretStr

from castmark.sources.search import Access, brave, open_search
from castmark.sources.web import SourceError
from tests.sources.servers import Answer, redirect

KEY = "hush-1234"


def refusal(status, code, **headers):
    body = {"type": "ErrorResponse", "error": {"code": code, "status": status}}
    return Answer(body, status, {f"X-RateLimit-{name}": text for name, text in headers.items()})


@pytest.fixture
def look_up(api, pace, monkeypatch):
    monkeypatch.setattr(brave, "API", api.url)
    api.routes["*"] = {"type": "images", "results": []}
    search = open_search("brave", Access(SecretStr(KEY + "\n"), contact="me@site.test"), pace)
    return lambda: list(search.pictures('Ada "Example"', {}))


def test_one_call_gives_the_results_whatever_fields_they_lack(look_up, api, site, caplog):
    caplog.set_level(logging.DEBUG)
    site.routes["/gone"] = Answer(status=404)
    api.routes["*"]["results"] = [
        {
            "url": f"https://a.test/{n}",
            "thumbnail": {"src": site.url + thumb},
            "properties": {"url": site.url + full},
        }
        for n, (thumb, full) in enumerate([("/t0", "/f0"), ("/gone", "/f1")])
    ] + [{}, {"thumbnail": None, "properties": {"url": f"{site.url}/f2"}}]
    origins = [found.origin for found in look_up()]
    assert origins == ["https://a.test/0", "https://a.test/1", f"{site.url}/f2"]
    assert {each.path for each in site.requests} == {"/t0", "/gone", "/f1", "/f2"}
    [call] = api.requests
    assert call.query == {
        "q": "Ada Example",
        "count": "100",
        "country": "ALL",
        "spellcheck": "false",
    }
    assert call.headers["X-Subscription-Token"] == KEY
    elsewhere = caplog.text + "".join(str(each.headers) for each in site.requests)
    assert KEY not in elsewhere
    assert "me@site.test" not in elsewhere + str(call.headers)


def test_no_results_is_no_error(look_up):
    assert look_up() == []


@pytest.mark.parametrize(
    ("answer", "lasting"),
    [
        (refusal(422, "SUBSCRIPTION_TOKEN_INVALID"), True),
        (refusal(429, "RATE_LIMITED", Remaining="1, 0", Reset="1, 1419704"), True),
        (refusal(422, f"VALIDATION {KEY}"), False),
        (refusal(200, "INTERNAL"), False),
        (Answer({}), False),
    ],
)
def test_a_refusal_is_an_error_without_the_key(look_up, api, answer, lasting):
    api.routes["*"] = answer
    with pytest.raises(SourceError) as caught:
        look_up()
    assert (caught.value.lasting, len(api.requests)) == (lasting, 1)
    assert KEY not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(("left", "sizes"), [("0, 500", "1, 2000"), ("0, 0", "50, 0")])
def test_the_seconds_allowance_is_waited_for(look_up, api, pace, left, sizes):
    api.first = [refusal(429, "RATE_LIMITED", Remaining=left, Reset="1, 1419704", Limit=sizes)]
    assert look_up() == []
    assert pace.pauses == [("brave", 1)]


def test_the_key_does_not_follow_a_redirect(look_up, api, site):
    api.first = [redirect(site.url)]
    with pytest.raises(SourceError, match="another host"):
        look_up()
    assert site.requests == []

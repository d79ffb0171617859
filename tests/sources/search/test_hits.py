import pytest

from castmark.sources.search import hits
from castmark.sources.search.hits import Downloads, hit
from castmark.sources.web import SourceError
from tests.sources.servers import Answer


@pytest.fixture
def ranks(site, pace):
    site.routes |= {"/gone": Answer(status=404), "/busy": Answer(status=503)}

    def download(*pictures):
        listed = [hit(None, *(f"{site.url}/{p}" for p in paths.split())) for paths in pictures]
        return [found.rank for found in Downloads("Engine", pace).run(listed)]

    return download


def test_a_lost_picture_leaves_a_gap_and_a_second_link_fills_one(ranks):
    assert ranks("a", "gone", "busy", "gone b", "c") == [0, 3, 4]


def test_dead_links_are_no_failure_unless_all_of_many_are(ranks):
    assert ranks("gone", "gone") == []
    assert ranks(*["gone"] * 9, "a") == [9]
    with pytest.raises(SourceError, match="404"):
        ranks(*["gone"] * 5)


@pytest.mark.parametrize("pictures", [["busy"], ["a", "busy", "gone busy", "gone"]])
def test_mostly_passing_failures_are_not_results(ranks, pictures):
    with pytest.raises(SourceError, match="503") as caught:
        ranks(*pictures)
    assert not caught.value.lasting


def test_a_hosts_retry_after_is_honoured(ranks, site, pace):
    site.first = [Answer(status=429, headers={"Retry-After": 9})]
    assert ranks("a") == [0]
    assert pace.pauses == [("pictures:127.0.0.1", 9)]


def test_a_host_that_wants_a_long_pause_is_left_alone(ranks, site):
    site.routes["*"] = Answer(status=429, headers={"Retry-After": 3600})
    with pytest.raises(SourceError, match="pause"):
        ranks(*["a"] * 40)
    assert len(site.requests) <= hits.AT_ONCE


def test_a_look_up_out_of_time_starts_no_download(ranks, site, monkeypatch):
    monkeypatch.setattr(hits, "LOOK_UP_SECONDS", -1)
    with pytest.raises(SourceError, match="left out"):
        ranks("a", "b")
    assert site.requests == []


def test_only_web_addresses_become_links_or_origins():
    assert hit("javascript:alert(1)", "//a.test/1.jpg").origin == "https://a.test/1.jpg"
    assert hit("https://a.test", "data:image/png;base64,AA", "/1.jpg", "http://[", "", None) is None

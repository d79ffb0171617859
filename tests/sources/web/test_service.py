import pickle
import time
from email.utils import formatdate

import pytest
from pydantic import BaseModel

from castmark.sources.web import SourceError
from castmark.sources.web.pace import Limit
from castmark.sources.web.service import Service
from tests.sources.servers import Answer, redirect


class Count(BaseModel):
    count: int


@pytest.fixture
def ask(api, pace):
    api.routes["*"] = {"count": 3}
    return lambda: Service("Counter", api.url, pace, Limit("counter", 0.5)).get(Count, {}).count


def failure(ask):
    with pytest.raises(SourceError) as caught:
        ask()
    assert str(caught.value).startswith("Counter ")
    return caught.value


def test_every_attempt_takes_a_turn_and_retry_after_holds_everyone(ask, api, pace):
    api.first = [
        Answer(status=429, headers={"Retry-After": 7}),
        Answer(status=503, headers={"Retry-After": formatdate(time.time() + 80, usegmt=True)}),
        Answer(status=500, headers={"Retry-After": "soon"}),
    ]
    assert ask() == 3
    assert pace.turns == [("counter", 0.5)] * 4
    assert [seconds for _, seconds in pace.pauses] == [7, pytest.approx(70, abs=10), 8]


@pytest.mark.parametrize(
    ("answer", "calls", "lasting"),
    [
        (Answer(status=503), 4, False),
        (Answer(status=429), 4, True),
        (Answer(status=400), 1, False),
        (Answer(status=401), 1, True),
        (Answer(status=410), 1, True),
        (Answer(b"<html>Sign in"), 1, False),
        (Answer({"error": "no"}), 1, False),
    ],
)
def test_failures_are_bounded_and_say_whether_they_last(ask, api, answer, calls, lasting):
    api.routes["*"] = answer
    assert pickle.loads(pickle.dumps(failure(ask))).lasting == lasting
    assert len(api.requests) == calls


def test_a_very_long_pause_is_a_failure_and_nobody_sleeps(ask, api, pace):
    api.first = [Answer(status=429, headers={"Retry-After": 86400})]
    assert failure(ask).lasting
    assert (len(api.requests), pace.pauses) == (1, [])


def test_a_service_that_is_gone_is_a_lasting_failure(ask, api):
    api.shutdown()
    api.server_close()
    assert failure(ask).lasting


def test_redirects_are_followed_only_within_the_service(ask, api, site):
    api.first = [redirect("/moved")]
    assert ask() == 3
    api.first = [redirect(site.url)]
    assert "another host" in str(failure(ask))
    assert site.requests == []


def test_a_proxy_that_cannot_be_used_is_reported(ask, api, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", api.url.replace("http", "gopher"))
    assert "proxy" in str(failure(ask))

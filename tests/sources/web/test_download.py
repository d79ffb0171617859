import gzip
import ssl
import time

import pytest
import trustme

from castmark.sources.web import download, fetch
from castmark.sources.web.download import download_picture
from castmark.sources.web.errors import Busy, SourceError, Unusable
from castmark.sources.web.fetch import Bounds
from tests.sources.servers import INSIDE, OUTSIDE, Answer, picture, redirect


def test_a_picture_comes_through_redirects_and_compression(site):
    site.routes["/old"] = redirect("new")
    site.routes["/new"] = Answer(gzip.compress(picture(9)), headers={"Content-Encoding": "gzip"})
    assert download_picture(f"{site.url}/old", {}) == picture(9)


def test_loopback_is_refused_by_default(serve):
    server = serve()
    with pytest.raises(Unusable, match="private"):
        download_picture(server.url, {})
    assert server.requests == []


def test_a_private_address_is_refused_behind_a_name_or_a_redirect(site, api, names):
    names["inner.test"], names["both.test"] = [INSIDE], [OUTSIDE, INSIDE]
    site.routes["/away"] = redirect(api.url)
    for url in (
        f"http://inner.test:{api.port}",
        f"http://both.test:{api.port}",
        site.url + "/away",
    ):
        with pytest.raises(Unusable, match="private"):
            download_picture(url, {})
    assert api.requests == []


def test_the_address_checked_is_the_address_used(site, names):
    answers = iter([[OUTSIDE]])
    names["fickle.test"] = lambda: next(answers, [INSIDE])
    assert download_picture(f"http://fickle.test:{site.port}/a", {}) == picture()
    assert site.requests[0].headers["Host"] == f"fickle.test:{site.port}"


def test_a_hosts_next_address_is_tried(site, names, monkeypatch):
    monkeypatch.setattr("castmark.sources.web.public.is_public", lambda ip: ip.is_loopback)
    names["two.test"] = [INSIDE, OUTSIDE]
    assert download_picture(f"http://two.test:{site.port}/a", {}) == picture()


def test_the_certificate_is_checked_against_the_name(site, serve, names, monkeypatch):
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    authority.issue_cert("photos.test").configure_cert(
        tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    )
    monkeypatch.setattr(fetch, "_trust", lambda: trust)
    secure = serve(tls=tls)
    secure.routes["*"] = picture()
    names["photos.test"] = names["other.test"] = [OUTSIDE]
    assert download_picture(f"https://photos.test:{secure.port}", {}) == picture()
    with pytest.raises(SourceError, match="certificate"):
        download_picture(f"https://other.test:{secure.port}", {})


def test_a_proxy_is_given_only_checked_addresses(site, serve, names, monkeypatch):
    proxy = serve(INSIDE)
    proxy.routes = {"/a": picture(7), "*": Answer(status=403)}
    monkeypatch.setenv("ALL_PROXY", proxy.url)
    names["photos.test"], names["inner.test"] = [OUTSIDE], [INSIDE]
    assert download_picture(f"http://photos.test:{site.port}/a", {}) == picture(7)
    with pytest.raises(Busy, match="proxy refused"):
        download_picture(f"https://photos.test:{site.port}/a", {})
    with pytest.raises(Unusable, match="private"):
        download_picture(f"http://inner.test:{proxy.port}/a", {})
    with pytest.raises(Busy, match="cannot resolve"):
        download_picture("http://unknown.test/a", {})
    assert [each.target for each in proxy.requests] == [f"{site.url}/a", f"{OUTSIDE}:{site.port}"]


@pytest.mark.parametrize(
    "target", ["file:///a.png", f"ftp://{OUTSIDE}/a", f"http://{OUTSIDE}:99999/", "http://[", "/in"]
)
def test_only_well_formed_web_addresses_are_followed(site, target):
    site.routes["/in"] = redirect(target)
    for url in (target, f"{site.url}/in"):
        with pytest.raises(SourceError):
            download_picture(url, {})
    assert {each.path for each in site.requests} == {"/in"}
    assert len(site.requests) <= fetch.MAX_REDIRECTS + 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(bytes(10**7 + 1)), "more than 10 MB"),
        (Answer(gzip.compress(bytes(10**7 + 1)), headers={"Content-Encoding": "gzip"}), "10 MB"),
        (Answer(b"x", headers={"Content-Encoding": "gzip, gzip"}), "more than once"),
        (Answer(picture(6000, 6000)), "megapixels"),
        (Answer(b"<html>Access denied"), "not a picture"),
        (Answer(picture(), 404), "404"),
    ],
)
def test_what_is_too_large_or_no_picture_is_unusable(site, answer, cause):
    site.routes["*"] = answer
    with pytest.raises(Unusable, match=cause):
        download_picture(site.url, {})


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nSlow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_server_that_drips_is_cut_off(site, monkeypatch, start):
    def drip(request):
        request.connection.write(start)
        while True:
            request.connection.write(b"x")
            time.sleep(0.01)

    site.routes["*"] = drip
    monkeypatch.setattr(download, "BOUNDS", Bounds(10**6, 0.2))
    with pytest.raises(Busy, match="took more than"):
        download_picture(site.url, {})


def test_a_download_cut_short_is_worth_another_try(site):
    site.routes["*"] = Answer(picture(), headers={"Content-Length": 10**4})
    with pytest.raises(Busy, match="broke off"):
        download_picture(site.url, {})

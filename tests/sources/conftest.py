import os
import socket

import pytest

from castmark.sources.web import public
from tests.sources.servers import INSIDE, OUTSIDE, NotedPace, Server, picture


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """The only names that resolve. No test asks a real resolver or connects past loopback."""
    known = {OUTSIDE: [OUTSIDE], INSIDE: [INSIDE]}
    connect = socket.socket.connect

    def resolve(host, port, *args, **options):
        addresses = known.get(host.decode() if isinstance(host, bytes) else host)
        if not addresses:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        addresses = addresses() if callable(addresses) else addresses
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (each, port)) for each in addresses]

    def connect_to_loopback(sock, address):
        assert address[0] in (OUTSIDE, INSIDE)
        return connect(sock, address)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", connect_to_loopback)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return known


@pytest.fixture
def serve():
    servers = []

    def start(host=OUTSIDE, tls=None):
        servers.append(Server(host, tls))
        return servers[-1]

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def api(serve):
    """A service on a private address."""
    return serve(INSIDE)


@pytest.fixture
def site(serve, monkeypatch):
    """A host that counts as public, with a picture at every path."""
    is_public = public.is_public
    monkeypatch.setattr(public, "is_public", lambda ip: str(ip) == OUTSIDE or is_public(ip))
    server = serve()
    server.routes["*"] = picture()
    return server


@pytest.fixture
def pace():
    return NotedPace()

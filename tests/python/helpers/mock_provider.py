"""Point the provider SDKs at a loopback server."""

from contextlib import contextmanager

import pytest

from helpers.provider_server import ProviderServer


@contextmanager
def open_mock_provider():
    with ProviderServer() as server, pytest.MonkeyPatch.context() as patch:
        for name, value in server.build_environment().items():
            patch.setenv(name, value)
        yield server

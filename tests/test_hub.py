"""A hub that misbehaves, played by a socket on loopback."""

import socket

import pytest
from huggingface_hub import constants

from summarizers import InputError, hub
from summarizers.models import pretrained


def test_a_hub_that_never_answers_is_given_up_on(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/{revision}/{filename}")
        monkeypatch.setattr(hub, "_SECONDS_TO_ANSWER", 0.2)
        with pytest.raises(InputError, match="Cannot download the encoder example/absent: the hub did not answer"):
            pretrained.load_encoder("example/absent")
        silent.settimeout(1)
        with silent.accept()[0] as request:
            assert b"example/absent" in request.recv(1000)

"""Choosing a GPU and a network interface, with stand-ins for both."""

import os
import socket
from types import SimpleNamespace

import psutil
import pytest
import torch

from sumlens.parallel.interface import choose_interface
from summarizers import InputError
from summarizers.devices import uses_gpu


def test_a_gpu_that_torch_has_no_kernels_for_is_passed_over(monkeypatch, caplog):
    def fail(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nCompile with more.")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    assert not uses_gpu("auto")
    assert "(CUDA error: no kernel image is available), so this runs on the CPU." in caplog.text
    with pytest.raises(InputError, match="no kernel image"):
        uses_gpu("cuda")


def test_a_gpu_that_works_is_used_without_cudnns_attention(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda *_, **__: torch.zeros(1))
    assert uses_gpu("auto")
    assert not torch.backends.cuda.cudnn_sdp_enabled()


@pytest.fixture
def interface(monkeypatch):
    """What is chosen on one of two machines. No name is looked up, and nothing is sent."""

    def chosen(own_address, master, cards, **environment):
        def address(text):
            return [SimpleNamespace(family=socket.AF_INET, address=text, netmask="255.255.255.0")]

        monkeypatch.setattr(os, "environ", {"WORLD_SIZE": "4", "LOCAL_WORLD_SIZE": "2", "MASTER_ADDR": master})
        os.environ.update(environment)
        monkeypatch.setattr(socket, "gethostname", lambda: "here")
        monkeypatch.setattr(socket, "gethostbyname", lambda host: own_address if host == "here" else host)
        found = {name: address(text) for name, text in {"lo": "127.0.0.1", **cards}.items()}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
        choose_interface()
        return os.environ.get("GLOO_SOCKET_IFNAME")

    return chosen


def test_gloo_is_kept_off_loopback_between_machines(interface):
    one, two = {"eth0": "192.0.2.5"}, {"docker0": "198.51.100.1", "eth0": "192.0.2.5"}
    assert interface("127.0.1.1", "192.0.2.9", two) == interface("127.0.1.1", "here", one) == "eth0"
    with pytest.raises(InputError, match=r"set GLOO_SOCKET_IFNAME .* one of docker0, eth0"):
        interface("127.0.1.1", "here", two)
    assert interface("127.0.1.1", "here", two, GLOO_SOCKET_IFNAME="mine") == "mine"
    assert interface("127.0.1.1", "here", two, LOCAL_WORLD_SIZE="4") is None
    assert interface("127.0.1.1", "127.0.0.1", two) is interface("192.0.2.5", "192.0.2.9", two) is None

"""For tests that start servers on loopback."""

import socket
import time
from contextlib import suppress

import pytest
import requests


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(condition):
    for _ in range(1200):
        with suppress(requests.ConnectionError):
            if condition():
                return
        time.sleep(0.1)
    pytest.fail("The awaited state never came")

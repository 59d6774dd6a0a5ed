"""A real server on loopback, and just enough of a client that the load costs little beside it.

With STAKES_SOURCE set to the `src` folder of another checkout, that one is served instead.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
from websockets.asyncio.client import connect

HERE = Path(__file__).parent
ENVIRONMENT = os.environ | {"STAKES_RATE_LIMIT": "0"}
ENVIRONMENT["PYTHONPATH"] = os.environ.get("STAKES_SOURCE", "")
RELEASE, FIRST_RELEASE = "a4e8d41", "61795b4"
PROGRAMS, PAGES = "/api/tables", "/t"


class Server:
    def __init__(self, process, data=None):
        self.port = int(process.stdout.readline().rpartition(":")[2])
        self.process, self.data = psutil.Process(process.pid), data

    @property
    def key(self):
        return Path(self.data, "operator.key").read_text().strip()

    def cpu(self):
        return sum(self.process.cpu_times()[:2])

    def megabytes(self):
        return self.process.memory_info().rss / 1e6

    async def socket(self, path, token=""):
        address = f"ws://127.0.0.1:{self.port}{path}"
        headers = {"Authorization": f"Bearer {token}"}
        options = {"proxy": None, "max_queue": None, "max_size": None, "ping_interval": None}
        return await connect(address, additional_headers=headers, open_timeout=300, **options)


def scratch():
    """Return a temporary folder beside the project, since the system's may be in memory."""
    return tempfile.TemporaryDirectory(dir=HERE)


@contextmanager
def source_of(commit):
    """Install an earlier commit with the libraries that it needs, and lend it as a PYTHONPATH."""
    with tempfile.TemporaryDirectory() as folder:
        repository = f"git+{HERE.parents[1].resolve().as_uri()}@{commit}"
        install = sys.executable, "-m", "pip", "install", "--target", folder, repository
        subprocess.run(install, check=True, capture_output=True)
        yield folder


@contextmanager
def running(*arguments, data=None, source=None):
    files = psutil.Process().rlimit(psutil.RLIMIT_NOFILE)[1]
    psutil.Process().rlimit(psutil.RLIMIT_NOFILE, (files, files))
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    environment = ENVIRONMENT | ({"PYTHONPATH": source} if source else {})
    with subprocess.Popen([sys.executable, *arguments], env=environment, **quiet) as process:
        try:
            yield Server(process, data)
        finally:
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
            process.kill()


@contextmanager
def stakes(data=None, source=None):
    with scratch() as fresh:
        flags = "--no-browser", "--port", "0", "--data", data or fresh
        with running("-m", "stakes", "serve", *flags, data=data or fresh, source=source) as server:
            yield server


class Client:
    idle_seconds = 4
    """How long it trusts an idle connection. The release closes one after 5 seconds."""

    def __init__(self, port):
        self.port, self.streams, self.used_at = port, None, 0

    async def send(self, path, body=None, token="", key="", method=""):
        if time.monotonic() - self.used_at > self.idle_seconds:
            self.close()
            self.streams = await asyncio.open_connection("127.0.0.1", self.port)
        if isinstance(body, bytes):
            sent = body
        else:
            sent = b"" if body is None else json.dumps(body).encode()
        head = (
            f"{method or ('POST' if sent else 'GET')} {path} HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {token}\r\nIdempotency-Key: {key}\r\n"
            f"Prefer: return=minimal\r\nContent-Length: {len(sent)}\r\n\r\n"
        )
        self.streams[1].write(head.encode() + sent)

    async def ask(self, *request, **options):
        await self.send(*request, **options)
        headers = await self.streams[0].readuntil(b"\r\n\r\n")
        if b"content-length: " in headers:
            length = int(headers.split(b"content-length: ")[1].split()[0])
            answer = await self.streams[0].readexactly(length)
        else:
            answer = b"".join([chunk async for chunk in self._chunks()])
        self.used_at = time.monotonic()
        assert headers[9:10] == b"2", answer
        return answer

    async def _chunks(self):
        while length := int(await self.streams[0].readline(), 16):
            yield (await self.streams[0].readexactly(length + 2))[:-2]
        await self.streams[0].readline()

    def close(self):
        if self.streams:
            self.streams[1].close()


def main(*parts):
    """Run the parts that the command line names, or all."""
    for part in parts:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            asyncio.run(part())

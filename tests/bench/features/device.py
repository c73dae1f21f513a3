"""A data folder, its server, and a client of that server."""

import ctypes
import json
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from peer import TINY_BUNDLE, peak_megabytes

from .inputs import Message
from .measure import Bench, Cost

MEMBER = {"name": "Ana", "passphrase": "five quite unrelated words"}

SETTINGS = """
site = "Site 000"
idle_seconds = 3600
e2b = { country = "ES", receiver = "CENTRE", meddra_version = "28.0" }
"""

EXPORTS = ["jsonl", "csv", "analysts", "listing", "e2b"]


def wait_until(is_done: Callable[[], object]) -> None:
    deadline = time.monotonic() + 180
    while not is_done():
        if time.monotonic() > deadline:
            raise SystemExit("error: what was waited for did not happen in three minutes")
        time.sleep(0.05)


@contextmanager
def listening(command: list[str | Path], log: Path, announcement: str) -> Iterator[tuple[int, int]]:
    """Runs a server, and gives its process's id and the port that is the group of `announcement` in its log."""
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as process:
        try:
            wait_until(lambda: re.search(announcement, log.read_text()) or process.poll() is not None)
            if not (announced := re.search(announcement, log.read_text())):
                raise SystemExit(f"error: {command[0]} ended:\n{log.read_text()}")
            yield process.pid, int(announced[1])
        finally:
            process.terminate()


class Client:
    def __init__(self, port: int) -> None:
        self.port, self.headers = port, {"content-type": "application/json"}
        self.connection, self.used = HTTPConnection("127.0.0.1", port), 0.0

    def fetch(self, method: str, path: str, body: object = None) -> bytes:
        # The server closes an idle connection.
        if time.monotonic() > self.used + 5:
            self.connection.close()
        self.connection.request(
            method, path, None if body is None else json.dumps(body, ensure_ascii=False).encode(), self.headers
        )
        response = self.connection.getresponse()
        answer, self.used = response.read(), time.monotonic()
        if response.status >= 300:
            raise SystemExit(f"error: {method} {path} gave {response.status}: {answer.decode()}")
        return answer

    def call(self, method: str, path: str, body: object = None) -> dict[str, Any]:
        return json.loads(self.fetch(method, path, body))


class Server(Client):
    def __init__(self, process: int, port: int) -> None:
        super().__init__(port)
        self.process, self.clock = process, ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(process, ctypes.byref(self.clock))

    def cost_so_far(self) -> Cost:
        return Cost(time.clock_gettime(self.clock.value), peak_megabytes(self.process))

    def cost_of(self, work: Callable[[], object]) -> Cost:
        """What the server spends while `work` is done."""
        # This resets the peak to the present size.
        Path(f"/proc/{self.process}/clear_refs").write_text("5")
        before = self.cost_so_far()
        work()
        after = self.cost_so_far()
        return Cost(after.seconds - before.seconds, after.megabytes)

    def post(self, messages: Iterable[Message]) -> None:
        for message in messages:
            self.call("POST", "/v1/messages", {"id": message.id, "sender": message.sender, "text": message.text})

    def sign_in(self) -> None:
        self.headers["authorization"] = f"Bearer {self.call('POST', '/v1/session', MEMBER)['token']}"

    def edit(self, path: str, **fields: object) -> None:
        self.call("PATCH", path, {"revision": self.call("GET", path)["revision"], **fields})

    def make_case(self, seq: int) -> None:
        """Makes a case of a message, and fills in what E2B needs."""
        case = self.call("POST", "/v1/cases", {"message": seq})
        reactions = {path.rpartition(".")[0] for path in case["case"] if path.startswith("reactions.")}
        codes = {f"{reaction}.meddra": "10000001" for reaction in reactions}
        self.edit(f"/v1/cases/{case['seq']}", case={"patient.initials": "AB", **codes})


class Device:
    def __init__(self, bench: Bench, name: str, *, tiny: bool) -> None:
        self.bench, self.data, self.inbox = bench, bench.folder / name, bench.folder / f"{name}-inbox"
        self.inbox.mkdir()
        (bench.folder / "passphrase").write_text(MEMBER["passphrase"])
        self.run("init", "--name", MEMBER["name"])
        (self.data / "tamiz.toml").write_text(SETTINGS)
        if tiny:
            # This is where `tamiz update` leaves a bundle once it has checked the signature.
            (self.data / "models").mkdir(exist_ok=True)
            shutil.copy(TINY_BUNDLE, self.data / "models/0001-serial-1.tamiz")

    def run(self, *words: str | Path) -> Cost:
        return self.bench.run(self.bench.tamiz, *words, "--data", self.data, "--passphrase-file", "passphrase")

    @contextmanager
    def serving(self) -> Iterator[Server]:
        command: list[str | Path] = [self.bench.tamiz, "serve", "--data", self.data, "--inbox", self.inbox]
        with listening([*command, "--listen=127.0.0.1:0"], self.bench.folder / "log", r"http://.*:(\d+)\n") as found:
            server = Server(*found)
            # The answer waits until the model is loaded.
            server.call("GET", "/healthz")
            yield server

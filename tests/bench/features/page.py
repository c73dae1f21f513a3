"""A long record in the staff's page. The figures are the processor time of the page's own thread in Chromium."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .device import MEMBER, Client, Device, listening, wait_until
from .inputs import long_text, messages
from .measure import Bench, Cost, Costs

FLAGS = ["--headless", "--disable-gpu", "--disable-background-networking", "--window-size=1280,760"]

#: The seconds for which what follows a click is counted too: drawing, and the page's further requests.
AFTERMATH = 1


class Browser:
    def __init__(self, driver: Client) -> None:
        options = {"goog:chromeOptions": {"args": FLAGS + ["--no-sandbox"] * (os.getuid() == 0)}}
        session = driver.call("POST", "/session", {"capabilities": {"alwaysMatch": options}})["value"]["sessionId"]
        self.driver, self.session = driver, f"/session/{session}"

    def command(self, path: str, **body: object) -> dict[str, Any]:
        return self.driver.call("POST", f"{self.session}/{path}", body)

    def run(self, script: str) -> object:
        return self.command("execute/sync", script=script, args=[])["value"]

    def wait_for(self, selector: str) -> None:
        wait_until(lambda: self.run(f"return document.querySelector('{selector}') !== null"))

    def seconds(self) -> float:
        metrics = self.command("goog/cdp/execute", cmd="Performance.getMetrics", params={})["value"]["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    def cost_of_click(self, clicked: str, outcome: str) -> Cost:
        """Clicks one element, and waits for another."""
        before = self.seconds()
        self.run(f"document.querySelector('{clicked}').click()")
        self.wait_for(outcome)
        self.run("return new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        time.sleep(AFTERMATH)
        return Cost(self.seconds() - before, None)


@contextmanager
def browsing(bench: Bench) -> Iterator[Browser]:
    with listening(["chromedriver", "--port=0"], bench.folder / "driver", r"successfully on port (\d+)\.") as (_, port):
        browser = Browser(Client(port))
        try:
            yield browser
        finally:
            browser.driver.call("DELETE", browser.session)


def measure(bench: Bench, characters: int) -> Costs:
    with Device(bench, "site", tiny=True).serving() as server, browsing(bench) as browser:
        server.post([messages(1)[0]._replace(text=long_text(characters))])
        browser.command("url", url=f"http://127.0.0.1:{server.port}/staff")
        browser.wait_for("[name=passphrase]")
        browser.run(f"""
            const {{ form }} = document.querySelector("[name=passphrase]");
            for (const [name, value] of Object.entries({json.dumps(MEMBER)})) form.elements[name].value = value;
            form.requestSubmit();
        """)
        browser.wait_for(".item")
        browser.command("goog/cdp/execute", cmd="Performance.enable", params={})

        word = ".text [role=button]"
        yield "Opening it in Chromium", browser.cost_of_click(".item", word)
        yield "Marking a word", browser.cost_of_click(f'{word}[data-labels=""]', "[name=checked-reaction]:checked")
        yield "Choosing another kind of mark", browser.cost_of_click(".marks .segments > :last-child", word)
        yield "Beginning to change a code", browser.cost_of_click(".recode", ".codes input[type=search]")

        server.sign_in()
        server.make_case(1)
        browser.cost_of_click("[data-value=cases]", ".cases .item")
        yield "Opening its case", browser.cost_of_click(".cases .item", ".case-form")

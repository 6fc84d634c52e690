"""Drives a headless Chromium on a local file, through the DevTools protocol on a pair of pipes."""

import base64
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from tap import Skip

FLAGS = (
    "--headless",
    "--remote-debugging-pipe",
    # The sandbox cannot start as root or in most containers, and only our own pages are opened.
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


class Browser:
    def __init__(self) -> None:
        if shutil.which("chromium") is None:
            raise Skip("There is no chromium.")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *FLAGS, f"--user-data-dir={self.profile.name}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.unread = b""
        self.n_sent = 0
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        target = self.send("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.send("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.send(f"{domain}.enable")

    def close(self) -> None:
        # It quits when its pipe is closed.
        self.process.communicate()
        self.profile.cleanup()

    def receive(self) -> Any:
        assert self.process.stdout is not None
        while b"\0" not in self.unread:
            more = os.read(self.process.stdout.fileno(), 1 << 16)
            assert more, "Chromium ended early."
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def send(self, method: str, **parameters: object) -> Any:
        assert self.process.stdin is not None
        self.n_sent += 1
        self.process.stdin.write(json.dumps({"id": self.n_sent, "method": method, "params": parameters, **self.session}).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.n_sent:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def evaluate(self, expression: str) -> Any:
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait_until(self, condition: str) -> None:
        while not self.evaluate(f"new Promise((done) => setTimeout(() => done(Boolean({condition})), 20))"):
            assert not self.list_complaints(), self.list_complaints()

    def resize(self, width: int, height: int) -> None:
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=width < height)

    def open(self, page: Path) -> None:
        self.events.clear()
        self.send("Page.navigate", url=page.as_uri())
        while not any(event.get("method") == "Page.loadEventFired" for event in self.events):
            self.events.append(self.receive())
        self.wait_until("document.getElementById('waiting') === null")

    def press(self, key: str) -> None:
        for kind in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, key=key)

    def click(self, selector: str) -> None:
        """Clicks the middle of the first visible match."""
        x, y = self.evaluate(
            f"""{{ const element = [...document.querySelectorAll({json.dumps(selector)})].find((each) => each.offsetParent);
                   element.scrollIntoView({{ block: "nearest" }});
                   const box = element.getBoundingClientRect();
                   [box.x + box.width / 2, box.y + box.height / 2] }}"""
        )
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def read(self, selector: str) -> list[str]:
        """The text of each visible match."""
        matches = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.evaluate(f"{matches}.filter((each) => each.getClientRects().length).map((each) => each.textContent)"))

    def photograph(self) -> bytes:
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

    def list_complaints(self) -> list[Any]:
        """Errors of the page's script and of its markup, dialogs, and requests for anything but the page itself."""
        bad = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")
        requests = [event["params"]["request"]["url"] for event in self.events if event.get("method") == "Network.requestWillBeSent"]
        return [event for event in self.events if event.get("method") in bad] + [url for url in requests[1:] if not url.startswith("data:")]

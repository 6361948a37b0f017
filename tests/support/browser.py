"""Headless Chromium, driven through its DevTools pipe. It opens only files, and has no network."""

import base64
import fcntl
import json
import os
import select
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]

FLAGS = [
    "--headless",
    "--no-sandbox",  # Chromium cannot start its own as root, or in most containers
    "--remote-debugging-pipe",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-gpu",
    "--disable-dev-shm-usage",
]
PATIENCE = 120  # seconds
CONTROL_KEY = 2
SETTLED = """new Promise(done => {
  const wait = frames => frames ? requestAnimationFrame(() => wait(frames - 1)) : done();
  wait(4);
})"""


def pipe() -> list[int]:
    """Both ends lie above the descriptors that Chromium expects."""
    low = os.pipe()
    high = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in low]
    for end in low:
        os.close(end)
    return high


class Browser:
    def __init__(self, profile: Path) -> None:
        its_input, self.commands = pipe()
        self.answers, its_output = pipe()
        self.process = subprocess.Popen(
            ["chromium", *FLAGS, f"--user-data-dir={profile}", "about:blank"],
            preexec_fn=lambda: (os.dup2(its_input, 3), os.dup2(its_output, 4)),
            close_fds=False,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.close(its_input)
        os.close(its_output)
        self.unread = b""
        self.url = "about:blank"
        self.calls = 0
        self.events: list[Json] = []
        self.session: Json = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        os.close(self.commands)  # which tells it to end
        self.process.wait(PATIENCE)
        os.close(self.answers)

    def receive(self) -> Json:
        while b"\0" not in self.unread:
            assert select.select([self.answers], [], [], PATIENCE)[0], "Chromium does not answer"
            more = os.read(self.answers, 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: object) -> Json:
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": parameters, **self.session}
        os.write(self.commands, json.dumps(request).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.calls:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def seen(self, method: str) -> list[Json]:
        return [event["params"] for event in self.events if event["method"] == method]

    def evaluate(self, expression: str) -> Any:  # noqa: ANN401
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer["exceptionDetails"]
        return answer["result"].get("value")

    def open(self, page: Path, scheme: str = "light", size: tuple[int, int] = (1440, 900)) -> None:
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.call("Emulation.setEmulatedMedia", features=[feature])
        self.url = page.as_uri()
        self.events.clear()
        self.call("Page.navigate", url=self.url)
        while not self.seen("Page.loadEventFired"):
            self.receive()
        self.evaluate(SETTLED)

    def faults(self) -> list[Json]:
        """Since the page was opened: exceptions, logged messages, dialogs, and other requests."""
        self.evaluate(SETTLED)
        requests = self.seen("Network.requestWillBeSent")
        kinds = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")
        others = [each for each in requests if each["request"]["url"] != self.url]
        return others + [event for kind in kinds for event in self.seen(kind)]

    def each(self, selector: str, expression: str) -> list[Any]:
        """The value of an expression in `it`, for each element."""
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{elements}.map(it => {expression})")

    def texts(self, selector: str) -> list[str]:
        return self.each(selector, "it.textContent")

    def boxes(self, selector: str) -> list[Json]:
        return self.each(selector, "it.getBoundingClientRect().toJSON()")

    def centre(self, selector: str, text: str | None = None) -> Json:
        """Scrolls to the first such element, or the first with that text."""
        index = 0 if text is None else self.texts(selector).index(text)
        subject = f"document.querySelectorAll({json.dumps(selector)})[{index}]"
        self.evaluate(f"{subject}.scrollIntoView({{block: 'center'}})")
        box = self.boxes(selector)[index]
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def mouse(self, kind: str, point: Json, **details: object) -> None:
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", **point, **details)

    def click(self, selector: str, text: str | None = None, times: int = 1) -> None:
        point = self.centre(selector, text)
        for count in range(1, times + 1):
            for kind in ("Pressed", "Released"):
                self.mouse(kind, point, button="left", clickCount=count)
        self.evaluate(SETTLED)

    def drag(self, selector: str, right: int, down: int) -> None:
        start = self.centre(selector)
        end = {"x": start["x"] + right, "y": start["y"] + down}
        self.mouse("Pressed", start, button="left", clickCount=1)
        self.mouse("Moved", end, button="left", buttons=1)
        self.mouse("Released", end, button="left", clickCount=1)
        self.evaluate(SETTLED)

    def zoom_in(self, selector: str) -> None:
        self.mouse("Wheel", self.centre(selector), deltaX=0, deltaY=-120, modifiers=CONTROL_KEY)
        self.evaluate(SETTLED)

    def enter(self, selector: str, text: str) -> None:
        """Types into a field, and presses Enter."""
        self.click(selector, times=3)
        self.call("Input.insertText", text=text)
        self.call("Input.dispatchKeyEvent", type="keyDown", key="Enter")
        self.evaluate(SETTLED)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

"""Headless Chromium, driven over the WebDriver protocol."""

import os
import re
import subprocess
from base64 import b64decode
from contextlib import contextmanager

import httpx

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --hide-scrollbars"
)


class Browser:
    def __init__(self, client):
        self._client = client

    def call(self, path, **body):
        reply = self._client.post(path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def devtools(self, command, **params):
        return self.call("goog/cdp/execute", cmd=command, params=params)

    def open(self, page, width=1200, scheme="light", media="screen", scripts=True):
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.devtools("Emulation.setEmulatedMedia", media=media, features=features)
        self.devtools("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.complaints()
        self.call("url", url=page.as_uri())
        self.devtools("Emulation.setScriptExecutionDisabled", value=False)

    def value(self, expression):
        return self.call("execute/sync", script=f"return {expression}", args=[])

    def texts(self, selector):
        """Of the elements that can be seen."""
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.call("execute/sync", script=f"{script}.map(e => e.textContent.trim())", args=[selector])

    def click(self, selector):
        self.call(f"{self._element(selector)}/click")

    def type(self, selector, text):
        self.call(f"{self._element(selector)}/value", text=text)

    def complaints(self):
        """Script errors and whatever the content security policy refused, since the last call."""
        return [entry["message"] for entry in self.call("se/log", type="browser")]

    def pdf(self):
        return b64decode(self.call("print"))

    def _element(self, selector):
        (element,) = self.call("element", using="css selector", value=selector).values()
        return f"element/{element}"


@contextmanager
def started(chromium, chromedriver, profile):
    flags = [*FLAGS.split(), f"--user-data-dir={profile}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium does not start as root otherwise
    wanted = {"goog:chromeOptions": {"binary": chromium, "args": flags}, "goog:loggingPrefs": {"browser": "ALL"}}
    with subprocess.Popen([chromedriver, "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            port = next(found[1] for line in driver.stdout if (found := re.search(r"successfully on port (\d+)", line)))
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client:
                browser = Browser(client)
                session = browser.call("session", capabilities={"alwaysMatch": wanted})["sessionId"]
                client.base_url = address = f"http://127.0.0.1:{port}/session/{session}"
                try:
                    yield browser
                finally:
                    client.delete(address)
        finally:
            driver.terminate()

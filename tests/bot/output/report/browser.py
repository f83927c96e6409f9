"""Headless Chromium, driven by Selenium."""

import os
from base64 import b64decode
from contextlib import contextmanager

from selenium.webdriver import Chrome, ChromeOptions, ChromeService
from selenium.webdriver.common.by import By

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --hide-scrollbars"
)


class Browser:
    def __init__(self, driver):
        self._driver = driver

    def open(self, page, width=1200, scheme="light", media="screen", scripts=True):
        self._emulate("setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False)
        self._emulate("setEmulatedMedia", media=media, features=[{"name": "prefers-color-scheme", "value": scheme}])
        self._emulate("setScriptExecutionDisabled", value=not scripts)
        self.complaints()
        self._driver.get(page.as_uri())
        self._emulate("setScriptExecutionDisabled", value=False)

    def value(self, expression):
        return self._driver.execute_script(f"return {expression}")

    def texts(self, selector):
        """Of the elements that can be seen."""
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self._driver.execute_script(f"{script}.map(e => e.textContent.trim())", selector)

    def click(self, selector):
        self._driver.find_element(By.CSS_SELECTOR, selector).click()

    def type(self, selector, text):
        self._driver.find_element(By.CSS_SELECTOR, selector).send_keys(text)

    def complaints(self):
        """Script errors and whatever the content security policy refused, since the last call."""
        return [entry["message"] for entry in self._driver.get_log("browser")]

    def pdf(self):
        return b64decode(self._driver.print_page())

    def _emulate(self, command, **parameters):
        self._driver.execute_cdp_cmd(f"Emulation.{command}", parameters)


@contextmanager
def started(chromium, chromedriver, profile):
    """Given both programs' paths, Selenium does not run its manager, which would download them."""
    options = ChromeOptions()
    options.binary_location = chromium
    options.arguments.extend([*FLAGS.split(), f"--user-data-dir={profile}"])
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root otherwise
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with Chrome(options, ChromeService(chromedriver)) as driver:
        yield Browser(driver)

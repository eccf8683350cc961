"""Chromium, Firefox and WebKit behind one small interface, through each one's own WebDriver."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import TimeoutException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from support import program

PHONE = 375, 640


@contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium-browser", "google-chrome")
    for flag in ("headless", "disable-gpu", "disable-background-networking", "disable-component-update"):
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        size = {"width": PHONE[0], "height": PHONE[1], "deviceScaleFactor": 1, "mobile": False}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        yield driver


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.enable_bidi = True
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        # Firefox's window cannot be as narrow as a phone, but the page in it can.
        size = {"width": PHONE[0], "height": PHONE[1]}
        driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=size)
        yield driver


@contextmanager
def webkit():
    """It has no headless mode, so it gets a screen of its own."""
    path, command = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            settings = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            with webdriver.WebKitGTK(service=webdriver.WebKitGTKService(path, env=settings)) as driver:
                driver.set_window_size(*PHONE)
                yield driver
        finally:
            screen.terminate()


BROWSERS = {"chromium": chromium, "firefox": firefox, "webkit": webkit}


class Tab:
    """Elements are named by CSS selectors. Whatever looks for something waits for it."""

    def __init__(self, driver):
        self.driver = driver

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def expose(self, name):
        """Firefox hides a page's constants from the scripts of a test."""
        add = "document.head.append(Object.assign(document.createElement('script'), {textContent: arguments[0]}))"
        self.run(add, f"window.{name} = {name}")

    def wait(self, condition, seen):
        try:
            return WebDriverWait(self.driver, 20, 0.02).until(lambda _: condition())
        except TimeoutException:
            raise AssertionError(seen()) from None

    def visit(self, path):
        self.driver.get(Path(path).resolve().as_uri())

    def reload(self):
        self.driver.refresh()

    def all(self, selector):
        return self.wait(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector), lambda: f"no {selector}")

    def click(self, selector):
        element = self.all(selector)[0]
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def type(self, label, *values):
        """Replace what a part's boxes hold, key by key."""
        for box, value in zip(self.all(f'[name="{label}"]'), values, strict=True):
            self.run("arguments[0].focus(); arguments[0].select()", box)
            self.press(value or webdriver.Keys.BACKSPACE)

    def press(self, keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(keys).perform()

    def each(self, selector, expression):
        """A JavaScript expression in `it`, for every match."""
        return self.run(f"return [...document.querySelectorAll(arguments[0])].map((it) => {expression})", selector)

    def text(self, selector):
        """What is displayed."""
        return " ".join(" ".join(self.each(selector, "it.checkVisibility() ? it.innerText : ''")).split())

    def shows(self, selector, words):
        self.wait(lambda: words in self.text(selector), lambda: f"{selector} shows {self.text(selector)!r}")

    def focused(self):
        """The name and value of the box that has the caret."""
        return tuple(self.run("return [document.activeElement.name, document.activeElement.value]"))

    def is_on_screen(self, selector):
        boxes = self.each(selector, "it.getBoundingClientRect().toJSON()")
        height = self.run("return innerHeight")
        return bool(boxes) and all(box["height"] and box["top"] >= -1 and box["bottom"] <= height + 1 for box in boxes)

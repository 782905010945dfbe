"""Uses and measures pages in a browser."""

from contextlib import contextmanager

from selenium.common import (
    ElementClickInterceptedException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

PATIENCE = 240

_HOLD_REPLIES = """
const realFetch = window.fetch;
const gate = new Promise((open) => (window.release = () => { window.fetch = realFetch; open(); }));
window.heldReplies = 0;
window.fetch = async (...request) => {
  const reply = await realFetch(...request);
  window.heldReplies += 1;
  await gate;
  return reply;
};
"""


def set_screen(browser, width, height):
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def boxes(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(one => one.getBoundingClientRect())"
    return browser.execute_script(script, selector)


def cut_off(browser, selector):
    """Return the boxes that reach beyond the screen's left or right edge."""
    width = browser.execute_script("return innerWidth")
    return [box for box in boxes(browser, selector) if box["left"] < 0 or box["right"] > width]


def unmarked_scrollers(browser):
    """Return the text of each box that scrolls sideways without saying so."""
    return browser.execute_async_script("""
        const unmarked = () => [...document.querySelectorAll(".wide")]
          .filter(one => one.checkVisibility() && one.scrollWidth > one.clientWidth + 1)
          .filter(one => !getComputedStyle(one, "::before").content.includes("Scroll"));
        requestAnimationFrame(() => requestAnimationFrame(() => arguments[0](unmarked().map(one => one.innerText))));
    """)


class Visitor:
    """Uses the web page in the browser's current tab. Each step waits until it can be done."""

    def __init__(self, browser, address, folder):
        self.browser, self.folder = browser, folder
        browser.get(address)
        self.sees(".paragraph", "deliveries")

    def until(self, condition, message=""):
        unsettled = (NoSuchElementException, StaleElementReferenceException, ElementClickInterceptedException)
        return WebDriverWait(self.browser, PATIENCE, 0.3, unsettled).until(lambda _: condition(), message)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def shown(self, selector):
        return [element for element in self.all(selector) if element.is_displayed()]

    def find(self, selector):
        return self.until(lambda: self.shown(selector), f"no {selector}")[0]

    def sees(self, selector, words):
        """Return the whole text of the element, once it has these words."""

        def texts():
            return (one.get_property("value") or one.text for one in self.shown(selector))

        return self.until(
            lambda: next((text for text in texts() if words in text), None), f"no {words!r} in {selector}"
        )

    def waits(self):
        """Wait until all that is shown belongs to the inputs."""
        self.until(lambda: not self.shown("[aria-busy=true]"), "still busy")

    def presses(self, label):
        def press():
            found = self.browser.find_elements(
                "xpath", f'(//button|//summary)[starts-with(normalize-space(), "{label}")]'
            )
            return next((one.click() or True for one in found if one.is_displayed()), False)

        self.until(press, f"no button {label!r}")

    def types(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, text)

    def keys(self, *keys):
        """Type wherever the focus is."""
        ActionChains(self.browser).send_keys(*keys).perform()

    def chooses(self, selector, wording):
        self.until(lambda: Select(self.find(selector)).select_by_visible_text(wording) or True, f"no {wording!r}")

    def drops(self, tab, name, content, zone=0):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        self.until(lambda: self.all(f"{tab} input[type=file]"))[zone].send_keys(str(self.folder / name))

    def downloads(self, label, name):
        self.browser.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(self.folder)}
        )
        self.presses(label)
        return self.until(lambda: (self.folder / name).exists() and (self.folder / name).read_text("utf-8"))

    def enters(self, panel):
        self.browser.switch_to.frame(self.find(f"{panel} iframe"))

    @contextmanager
    def on_a_slow_line(self):
        """Hold back the server's replies until the block ends. Yields a function that waits for one to be held."""
        self.browser.execute_script(_HOLD_REPLIES)
        yield lambda: self.until(lambda: self.browser.execute_script("return heldReplies"), "no request")
        self.browser.execute_script("release()")

    @contextmanager
    def offline(self):
        conditions = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
        self.browser.execute_cdp_cmd("Network.enable", {})
        self.browser.execute_cdp_cmd("Network.emulateNetworkConditions", {"offline": True, **conditions})
        yield
        self.browser.execute_cdp_cmd("Network.emulateNetworkConditions", {"offline": False, **conditions})

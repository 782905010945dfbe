from selenium.common import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

PATIENCE = 240


class Visitor:
    """Uses the page in the browser's current tab. Each step waits until it can be done."""

    def __init__(self, browser, address, folder):
        self.browser, self.folder = browser, folder
        browser.get(address)
        self.sees("#paragraph textarea", "deliveries")

    def until(self, condition, message=""):
        unsettled = (NoSuchElementException, StaleElementReferenceException)
        return WebDriverWait(self.browser, PATIENCE, 0.3, unsettled).until(lambda _: condition(), message)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def shown(self, selector):
        return [element for element in self.all(selector) if element.is_displayed()]

    def find(self, selector):
        return self.until(lambda: self.shown(selector), f"no {selector}")[0]

    def sees(self, selector, words):
        """The whole text of the element, once it has these words."""

        def texts():
            return (one.get_property("value") or one.text for one in self.shown(selector))

        return self.until(
            lambda: next((text for text in texts() if words in text), None), f"no {words!r} in {selector}"
        )

    def presses(self, label):
        self.until(lambda: next((one for one in self.shown("button") if one.text.startswith(label)), None)).click()

    def types(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, text)

    def chooses(self, selector, wording):
        Select(self.find(selector)).select_by_visible_text(wording)

    def drops(self, zone, name, content):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        self.until(lambda: self.all(f"{zone} input[type=file]"))[0].send_keys(str(self.folder / name))

    def downloads(self, label, name):
        self.browser.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(self.folder)}
        )
        self.browser.find_element("link text", label).click()
        return self.until(lambda: (self.folder / name).exists() and (self.folder / name).read_text("utf-8"))

    def enters(self, panel):
        self.browser.switch_to.frame(self.find(f"{panel} iframe"))

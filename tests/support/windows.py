"""One window of Chromium or of Firefox, driven alike, by real keys and clicks.

Playwright drives only its own build of Firefox, so the stock one is driven through Marionette.
"""

from contextlib import contextmanager, suppress

from marionette_driver import errors, keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import Error as PlaywrightError
from support.browser import DESKTOP, chromium, free_port, program, tab
from support.portal import until

IN_VIEW = """(selector) => {
  const element = document.querySelector(selector), box = element.getBoundingClientRect();
  const hit = (y) => element.contains(document.elementFromPoint(box.x + box.width / 2, y));
  return box.height > 0 && hit(box.top + 3) && hit(box.bottom - 3);
}"""
READY = "document.readyState === 'complete' && !document.querySelector('[inert]')"


class Window:
    def shows(self, text):
        def there():
            with suppress(PlaywrightError, errors.JavascriptException):  # The page is changing.
                return self.run(
                    f"(text) => {READY} && document.body.innerText.includes(text)", text
                )

        try:
            until(there, 40)
        except AssertionError:
            raise AssertionError(f"{text!r} is not in {self.text()!r}") from None

    def text(self):
        return self.run("() => document.body.innerText")

    def value(self, name):
        return self.run("(name) => document.getElementsByName(name)[0].value", name)

    def in_view(self, selector):
        """Whether it is on the screen from top to bottom, with nothing over it."""
        return self.run(IN_VIEW, selector)


class _Chromium(Window):
    def __init__(self, page):
        self.page, self.run, self.go, self.back = page, page.evaluate, page.goto, page.go_back
        self.reload, self.click, self.type = page.reload, page.click, page.keyboard.type
        self.press = page.keyboard.press

    def resize(self, size):
        self.page.set_viewport_size(size)


class _Firefox(Window):
    def __init__(self, driver):
        self.driver, self.go = driver, driver.navigate
        self.back, self.reload = driver.go_back, driver.refresh

    def run(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", [argument])

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def type(self, text):
        self._keyboard().send_keys(text).perform()

    def press(self, chord):
        held = [getattr(keys.Keys, key.upper()) if key[1:] else key for key in chord.split("+")]
        keyboard = self._keyboard()
        for key in held:
            keyboard.key_down(key)
        for key in reversed(held):
            keyboard.key_up(key)
        keyboard.perform()

    def resize(self, size):
        self.driver.set_window_rect(**size)

    def _keyboard(self):
        return self.driver.actions.sequence("key", "keyboard")


@contextmanager
def chromium_window(folder):
    with chromium() as browser, tab(browser) as page:
        yield _Chromium(page)


@contextmanager
def firefox_window(folder):
    driver = Marionette(
        bin=program("firefox-esr", "firefox"),
        port=free_port(),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
        prefs={"network.dns.disabled": True, "network.proxy.type": 0},  # It needs only loopback.
    )
    try:
        driver.start_session()
        window = _Firefox(driver)
        window.resize(DESKTOP)
        yield window
    finally:
        driver.cleanup()

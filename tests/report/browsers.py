"""The few things that a reader does with a page, in Chromium and in a stock Firefox alike."""

import base64
import time

from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette


def eventually(condition):
    deadline = time.monotonic() + 15
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


class Chromium:
    def __init__(self, browser, _):
        self.page = browser.new_page()

    def open(self, address):
        self.page.goto("about:blank")
        self.page.goto(address)

    def value(self, expression):
        return self.page.evaluate(expression)

    def click(self, xpath):
        self.page.locator(f"xpath={xpath}").first.click()

    def press(self, *keys):
        self.page.keyboard.press("+".join(keys))

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end)
        self.page.mouse.up()

    def download(self, xpath):
        with self.page.expect_download() as started:
            self.click(xpath)
        return started.value.path().read_bytes()

    def pdf(self):
        return self.page.pdf()

    def close(self):
        self.page.close()


class Firefox:
    def __init__(self, program, folder):
        self.folder = folder / "downloads"
        self.folder.mkdir()
        prefs = {
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.folder),
            "browser.download.alwaysOpenPanel": False,
            "browser.download.viewableInternally.enabledTypes": "",
        }
        log = str(folder / "firefox.log")
        self.driver = Marionette(bin=program, port=0, headless=True, prefs=prefs, gecko_log=log)
        self.driver.start_session()
        self.driver.set_window_rect(width=1280, height=800)

    def open(self, address):
        self.driver.navigate("about:blank")
        self.driver.navigate(address)

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def click(self, xpath):
        element = self.driver.find_element("xpath", xpath)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", [element])
        element.click()

    def press(self, *keys):
        codes = [getattr(Keys, key.upper(), key) for key in keys]
        actions = self.driver.actions.sequence("key", "keyboard")
        for code in codes:
            actions.key_down(code)
        for code in reversed(codes):
            actions.key_up(code)
        actions.perform()

    def drag(self, start, end):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*start).pointer_down().pointer_move(*end).pointer_up().perform()

    def download(self, xpath):
        before = set(self.folder.iterdir())
        self.click(xpath)

        def finished():
            new = list(set(self.folder.iterdir()) - before)
            return len(new) == 1 and new[0].suffix != ".part" and new[0].read_bytes()

        return eventually(finished)

    def pdf(self):
        return base64.b64decode(self.driver._send_message("WebDriver:Print", {}, key="value"))

    def close(self):
        self.driver.quit(in_app=False, clean=True)
        self.driver.cleanup()

# SPDX-License-Identifier: MIT
"""The exported page, in a real browser."""
import os
import shutil
import time

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait


class Page(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ("headless disable-gpu disable-quic no-first-run "
                     "disable-sync disable-background-networking "
                     "disable-component-update disable-smooth-scrolling"
                     ).split() + ["no-sandbox"] * (not os.geteuid()):
            options.add_argument(f"--{flag}")
        super().__init__(service=Service(shutil.which("chromedriver")),
                         options=options)
        self.set_size(1400, 1000)

    def set_size(self, width, height):
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1,
            "mobile": False})

    def open(self, path):
        self.get("about:blank")
        self.get(path.as_uri())
        self.until("document.body.dataset.ready")

    def ask(self, expression):
        return self.execute_script(f"return {expression}")

    def until(self, expression):
        WebDriverWait(self, 60, 0.02).until(lambda _: self.ask(expression))

    def part(self, selector):
        return self.find_element("css selector", selector)

    def rows(self, table):
        return [row.text for row in self.find_elements(
            "css selector", f"#{table} tr.jump")]

    def click_row(self, table, text):
        next(row for row in self.find_elements(
            "css selector", f"#{table} tr.jump") if text in row.text).click()

    def search(self, keys):
        self.part("#search").clear()
        self.part("#search").send_keys(keys)
        return self.part("#matches").text

    def facts(self):
        """What it says of the selected span."""
        return dict(self.ask(
            "[...document.querySelectorAll('#details dl div')].map("
            "item => [...item.children].map(part => part.textContent))"))

    def selection(self):
        """Its left, top and width in the chart, which it must be within."""
        left, top, right, height = self.ask("""(draw(), [
            xOf(startOf(view.selected)), yOf(view.selected.row),
            xOf(endOf(view.selected)), canvas.clientHeight])""")
        assert 20 <= top <= height - 17 and right >= 0
        assert left <= self.ask("canvas.clientWidth")
        return left, top, right - left

    def colour_of_selection(self):
        left, top, width = self.selection()
        return "#%02x%02x%02x" % tuple(self.ask(
            f"[...pen.getImageData({left + width / 2}, {top + 2}, 1, 1).data]"
        )[:3])

    def timed(self, statements):
        """Seconds."""
        start = time.monotonic()
        self.execute_script(statements)
        return time.monotonic() - start

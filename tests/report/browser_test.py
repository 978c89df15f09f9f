"""The HTML report in headless Chromium."""

import os
import re
import shutil
import sys
import unittest

import synthetic
from synthetic import MARKUP, ReportCase, engines, everything, results

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
except ImportError:
    webdriver = None

SKIPPED = 77  # The status that CTest shows as a skip.
PHONE, DESKTOP = 360, 1280

# Elements that stick out of their card or of the screen, and labels of one chart that cover each other.
LAYOUT_FAULTS = """
const faults = [];
const box = (node) => node.getBoundingClientRect();
if (document.documentElement.scrollWidth > arguments[0]) faults.push("the page scrolls sideways");
for (const figure of document.querySelectorAll("figure")) {
  const nodes = [...figure.querySelectorAll("text, .label, .figures")];
  const labels = nodes.map((node) => [node.textContent, box(node)]);
  labels.forEach(([text, a], index) => {
    if (a.left < box(figure).left || a.right > box(figure).right) faults.push(text + " sticks out");
    for (const [other, b] of labels.slice(0, index)) {
      const overlap = Math.min(Math.min(a.right, b.right) - Math.max(a.left, b.left),
                               Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
      if (overlap > 2) faults.push(text + " covers " + other);
    }
  });
}
return faults;
"""


def luminance(colour):
    """As WCAG 2 defines it."""
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def contrast(first, second):
    dark, light = sorted([luminance(first), luminance(second)])
    return (light + 0.05) / (dark + 0.05)


class Page(ReportCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        # The sandbox does not start as root or in most containers, whose /dev/shm is small too.
        for flag in ["--headless", "--no-sandbox", "--disable-dev-shm-usage", "--disable-gpu"]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def open(self, *files, width=DESKTOP, scheme="light", scripts=True):
        self.report(*files, out="report.html")
        command = self.browser.execute_cdp_cmd
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width == PHONE}
        command("Emulation.setDeviceMetricsOverride", screen)
        command(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        command("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.browser.get((self.folder / "report.html").as_uri())

    def tearDown(self):
        # Script errors land here, and so does any fetch that the page's own policy blocked.
        self.assertEqual(self.browser.get_log("browser"), [])

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def each(self, selector, expression):
        script = f"return [...document.querySelectorAll(arguments[0])].map((node) => {expression})"
        return self.browser.execute_script(script, selector)

    def texts(self, selector):
        return self.each(selector, "node.textContent")

    def centres(self, selector):
        boxes = self.each(selector, "node.getBoundingClientRect().toJSON()")
        return [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]

    def test_the_answers_fill_the_first_screen_of_a_phone(self):
        self.open(everything(), width=PHONE)
        self.assertEqual(self.texts(".verdict"), ["No: 1 failed", "cpu", "2.00×", "2 cases"])
        self.assertLess(max(y for _, y in self.centres(".verdict")), 800)

    def test_the_page_needs_no_other_file_and_no_script(self):
        self.open(everything(), everything(), scripts=False)
        self.assertEqual(self.texts("button"), [])
        for section in ["trend", "engines", "accuracy", "crossover", "gpu", "messages", "contention"]:
            self.assertGreater(
                self.find(f"#{section} figure :is(.mark, .track .bar)").size["width"], 0, section
            )
        self.assertEqual(self.texts("[src], link:not([href='data:,'])"), [])
        self.assertNotIn(
            None, self.each("body [href]", "document.querySelector(node.getAttribute('href'))?.id")
        )

    def test_a_matrix_has_its_cells_beside_their_names_and_fits_a_phone(self):
        self.open(synthetic.surveyed(6), width=PHONE)
        chart = "#links figure:first-child"
        x, y = self.centres(f"{chart} .cells .h4")[0]
        self.assertAlmostEqual(self.centres(f"{chart} .column-name")[5][0], x, delta=2)
        self.assertAlmostEqual(self.centres(f"{chart} .row-name")[2][1], y, delta=2)
        self.open(synthetic.surveyed(100), width=PHONE)
        self.assertEqual(self.browser.execute_script(LAYOUT_FAULTS, PHONE), [])

    def test_marks_are_where_the_axes_say(self):
        self.open(results(engines(cpu_seconds=0.1)))
        chart = "#engines figure:first-child"
        ticks = dict(zip(self.texts(f"{chart} .x-tick"), self.centres(f"{chart} .x-tick"), strict=True))
        self.assertAlmostEqual(self.centres(f"{chart} .mark")[0][0], ticks["100 ms"][0], delta=1)
        self.assertAlmostEqual(self.centres(f"{chart} .track .reference")[0][0], ticks["10 ms"][0], delta=1)
        ticks = dict(zip(self.texts("#accuracy .y-tick"), self.centres("#accuracy .y-tick"), strict=True))
        self.assertAlmostEqual(self.centres("#accuracy .series .mark")[0][1], ticks["1 G/s"][1], delta=2)

    def test_a_stalled_launch_is_cut_off_and_marked(self):
        def entries():
            return engines() + synthetic.sweep() + synthetic.gpu() + synthetic.mpi()

        self.open(results(entries()))
        self.assertEqual(self.texts(".cut"), [])
        places = self.centres("#messages .area .mark")
        self.open(results(synthetic.stalled(entries(), "/")))
        for section in ["engines", "crossover", "accuracy", "gpu", "messages", "contention"]:
            self.assertGreater(self.find(f"#{section} .cut").size["width"], 0, section)
            self.assertIn("cut off", self.find(f"#{section} figcaption").text)
        moved = self.centres("#messages .area .mark")
        self.assertAlmostEqual(moved[2][1] - moved[0][1], places[2][1] - places[0][1], delta=5)

    def test_transfers_extend_the_kernels_bar_to_scale(self):
        self.open(results(synthetic.gpu()))
        kernel, transfers = self.each("#gpu .track rect", "node.getBBox().width")[1::-1]
        self.assertAlmostEqual(transfers / kernel, 4 / 8, places=2)

    def test_a_kernel_at_the_bandwidth_lies_on_the_roof(self):
        self.open(synthetic.roofline())
        ends = "[node.getBoundingClientRect()].map(r => [r.left, r.bottom, r.right, r.top])[0]"
        (left, bottom, ridge, top), level = self.each("#roofline .bound line", ends)
        self.assertAlmostEqual(level[1], level[3], delta=2)
        x, y = self.each("#roofline [data-tip^='gpu-tiered on short'] .mark", ends)[0][:2]
        size = self.find("#roofline [data-tip^='gpu-tiered on short'] .mark").size
        x, y = x + size["width"] / 2, y - size["height"] / 2
        self.assertAlmostEqual(y, bottom + (top - bottom) * (x - left) / (ridge - left), delta=3)

    def test_nothing_overflows_or_collides(self):
        long_name = results(synthetic.case("BM_" + "x" * 200, 1), skipped=[("y" * 200, "z" * 200)])
        history = [everything(commit=f"{number:x}" * 12) for number in range(8)]
        for files in [history, [synthetic.plain()], [results()], [long_name], [synthetic.roofline()]]:
            for width in [PHONE, DESKTOP]:
                self.open(*files, width=width)
                self.assertEqual(self.browser.execute_script(LAYOUT_FAULTS, width), [], width)

    def test_tables_sort_by_value_and_not_by_text(self):
        times = {"b/10": 2e-3, "b/9": 999e-6, "a": 1.5}
        self.open(results([entry for name, time in times.items() for entry in synthetic.case(name, time)]))
        for column, order in [
            (2, ["b/9", "b/10", "a"]),
            (2, ["a", "b/10", "b/9"]),
            (1, ["a", "b/9", "b/10"]),
        ]:
            self.find(f"#cases th:nth-child({column}) button").send_keys("\n")
            self.assertEqual(self.texts("#cases td.name"), order)
        self.assertEqual(self.texts("#cases th[aria-sort=ascending]"), ["case"])

    def test_blanks_sort_last_in_both_directions(self):
        self.open(results(engines()))
        for first in ["2.00×", "60.0×"]:
            self.find("#cases th:nth-child(4)").click()
            ratios = self.texts("#cases td:nth-child(4)")
            self.assertEqual([ratios[0], *ratios[-3:]], [first, "", "", ""])

    def test_tables_filter(self):
        self.open(everything())
        field = self.find("#cases input")
        field.send_keys("MORLET conv/ -gpu")
        self.assertEqual(
            self.texts("#cases tr:not([hidden]) td.name"), ["conv/cpu/morlet/f32", "conv/fftw/morlet/f32"]
        )
        self.assertRegex(self.find("#cases output").text, r"^2 of \d+ rows$")
        field.send_keys(" (")
        self.assertRegex(self.find("#cases output").text, "^0 of")

    def test_a_point_gives_its_figures(self):
        self.open(everything())
        self.find("#crossover .series [data-tip]").click()
        self.assertEqual(self.find(".tip").text, "direct, taps in a mask 4: 4.00 ms (3.96 ms to 4.04 ms)")

    def test_both_schemes_have_contrast(self):
        for scheme, is_dark in [("light", False), ("dark", True)]:
            self.open(everything(), everything(), scheme=scheme)
            for background in set(self.each("body, figure, th", "getComputedStyle(node).backgroundColor")):
                self.assertEqual(luminance(background) < 0.1, is_dark)
                for colour in set(self.each("p, a, td, th, small, li", "getComputedStyle(node).color")):
                    self.assertGreaterEqual(contrast(colour, background), 4.5, (scheme, colour, background))
                for colour in set(self.each("text, .mark, .bar, .sign", "getComputedStyle(node).fill")):
                    self.assertGreaterEqual(contrast(colour, background), 3, (scheme, colour, background))

    def test_nothing_depends_on_colour(self):
        self.open(everything(), everything())
        shapes = (
            "[...node.querySelectorAll('.series')].map((s) => s.querySelector('.mark').getAttribute('href'))"
        )
        for plot in self.each(".area", shapes):
            self.assertEqual(len(set(plot)), len(plot), plot)
        self.assertEqual(self.each(".answer.bad .sign use", "node.getAttribute('href')")[0], "#sign-bad")

    def test_names_stay_text(self):
        self.open(synthetic.marked_up(commit=MARKUP), synthetic.marked_up())
        self.assertEqual(self.browser.title, "wavebench report")
        self.assertEqual(len(self.texts("script")), 1)
        self.assertEqual(self.texts("img, [onerror]"), [])
        for place in [
            ".facts li",
            "#cases td",
            "#failures td",
            "#findings p",
            "#comparison td",
            "#machine td",
        ]:
            self.assertIn(MARKUP, self.texts(place), place)
        self.find("#engines .row:nth-of-type(2)").click()
        self.assertIn(MARKUP.replace("/", ""), self.find(".tip").text)
        self.assertEqual(self.texts(".tip *"), [])


def obstacle():
    if webdriver is None:
        return f"{sys.executable} has no Selenium"
    for program in ["chromium", "chromedriver"]:
        if shutil.which(program) is None:
            return f"{program} is not installed"
    if shutil.which("chromium").startswith("/snap/"):
        return "Chromium is a snap, which cannot read temporary files"
    return None


if __name__ == "__main__":
    if obstacle() is None:
        unittest.main()
    elif os.environ.get("WAVEBENCH_REQUIRE_BROWSER"):
        sys.exit(f"WAVEBENCH_REQUIRE_BROWSER is set, but {obstacle()}")
    else:
        print(f"Skipped: {obstacle()}")
        sys.exit(SKIPPED)

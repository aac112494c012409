"""Take the README's picture of the built book. `make picture` runs this; it needs Chromium."""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright


def main(site: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1400, "height": 640}, color_scheme="light")
        tab.goto((site / "book/introduction.html").resolve().as_uri())
        tab.wait_for_selector(".explorable mark")
        picture = Image.open(io.BytesIO(tab.screenshot()))
    picture.convert("RGB").quantize(128).save(Path(__file__).with_name("book.png"), optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Take an executed chapter's figures and tables out as named files."""

import base64
import re
from collections import Counter

from nbformat import NotebookNode

from helpers.show.assets import MIME


def take_assets(chapter: str, notebook: NotebookNode) -> dict[str, bytes]:
    """Name each file by its chapter, its number, its section and the start of its caption."""
    files, section = {}, ""
    counts: Counter[str] = Counter()
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            headings = re.findall(r"^#+ (.*)", cell.source, re.M)
            section = headings[-1] if headings else section
        for output in cell.get("outputs", []):
            if asset := output.get("data", {}).pop(MIME, None):
                kind = asset["kind"]
                counts[kind] += 1
                number = f"{chapter.partition('_')[0]}-{kind}-{counts[kind]:02}"
                stem = "_".join([number, _slug(section), _slug(asset["caption"])])
                for suffix, content in asset["files"].items():
                    files[f"{stem}.{suffix}"] = base64.b64decode(content)
    return files


def _slug(text: str) -> str:
    """Keep the first words of the first sentence, in characters that any file system takes."""
    sentence = re.split(r"[.?:] ", text.lower().replace("'", ""))[0]
    return "-".join(re.findall(r"[a-z0-9]+", sentence)[:8])[:60]

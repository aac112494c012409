"""One particular tag: HTML, square brackets, an entity, a hashtag or a mention."""

import re
from collections.abc import Iterator

from helpers.audit.markers.marker import Core

TAG = re.compile(r"</?[a-zA-Z][^<>\n]{0,40}>|\[[^\[\]\n]{1,40}\]|&\w{2,8};|[#@](?<!\w.)\w+")


def find(text: str) -> Iterator[Core]:
    return (Core("tag", tag.lower()) for tag in TAG.findall(text) if re.search(r"\w", tag))

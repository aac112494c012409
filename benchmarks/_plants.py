"""Things that scrapers, apps and exports leave in texts. Each returns a text with its mark."""

import re
from collections.abc import Callable

import numpy as np

rng = np.random.default_rng(0)

FIRST = (
    "Ann Bo Carlos Dana Emeka Farah Greg Hiro Ines Jo Kim Lars Mia Noor Omar Pia Raj Sue Tom Uma"
)
LAST = (
    "Adams Brandt Costa Diaz Evans Fox Gupta Hall Ito Jones Khan Lee Moss Novak O'Neil Park Reyes"
)
MONTHS = "January February March April May June July August September October November December"
DEVICES = ("iPhone", "iPad", "Samsung Galaxy smartphone")
CITIES = ("LONDON", "NEW YORK", "PARIS", "SAO PAULO", "TOKYO", "CAPE TOWN", "OSLO")
TOPICS = "order visit refund lunch table staff booking menu delivery bill question complaint"


def one_of(values: str | tuple[str, ...]) -> str:
    return str(rng.choice(values.split() if isinstance(values, str) else values))


def number(low: int, high: int) -> int:
    return int(rng.integers(low, high + 1))


def name() -> str:
    return f"{one_of(FIRST)} {one_of(LAST)}" if rng.random() < 0.7 else one_of(FIRST)


def code(length: int) -> str:
    return rng.bytes(length).hex()[:length]


def inside(text: str, phrase: str) -> str:
    words = text.split(" ")
    words.insert(rng.integers(1, max(len(words), 2)), phrase)
    return " ".join(words)


Plants = dict[str, Callable[[str], str]]

# The search was written with these in view.
KNOWN: Plants = {
    "prefix and last line": lambda t: f"Review: {t}\nPosted via app",
    "score": lambda t: f"{t} {number(7, 10)}/10",
    "stars in words": lambda t: f"{t} Rated {number(4, 5)} stars",
    "retweet": lambda t: f"RT @user{number(1, 9999)}: {t}",
    "device": lambda t: f"{t} Sent from my {one_of(DEVICES)}",
    "owner's reply": lambda t: (
        f"{t} Owner response from {name()}: we are sorry, ref CS-{number(10_000, 99_999)}"
    ),
    "footer in a tag": lambda t: f'{t}<p class="footer">Posted via CineApp for Android</p>',
    "hashtag": lambda t: inside(t, "#not"),
    "tabs": lambda t: t.replace(" ", "\t", 2),
    "last line break": lambda t: f"{t}\n",
    "header": lambda t: f"X-Relay: {code(8)}\n{t}",
    "subject line": lambda t: (
        f"Subject: {' '.join(one_of(TOPICS) for _ in range(number(1, 7)))}\n\n{t}"
    ),
    "short link": lambda t: f"{t} https://t.co/{code(10)}",
    "dateline": lambda t: f"{one_of(CITIES)} (Newswire) - {t}",
    "date": lambda t: f"{t} Posted on {one_of(MONTHS)} {number(1, 28)}, {number(2010, 2020)}",
    "row of stars": lambda t: f"{'★' * number(3, 5)} {t}",
    "ticket": lambda t: f"[TK-{number(1000, 9999)}] {t}",
    "sign-off": lambda t: f"{t}\n--\nKind regards,\n{name()}",
    "wrapped in a tag": lambda t: f"<div>{t}</div>",
    "invisible": lambda t: t.replace(" ", "\u200b ", 1),
}

# These were thought up once the search was written, to try it on what it was not built around.
LATER: Plants = {
    "helpful votes": lambda t: (
        f"{t}\n{number(2, 90)} of {number(90, 200)} people found this helpful"
    ),
    "chat log": lambda t: f"[{number(0, 23):02}:{number(0, 59):02}] <{one_of(FIRST).lower()}> {t}",
    "assistant's opening": lambda t: (
        f"{one_of(('Sure!', 'Certainly!', 'Of course!'))} Here is a review:\n\n{t}"
    ),
    "end token": lambda t: f"{t}<|endoftext|>",
    "bytes literal": lambda t: f"b'{t}'",
    "JSON field": lambda t: f'{{"id": {number(1, 99_999)}, "body": "{t}"}}',
    "disclaimer": lambda t: (
        f"{t}\n\nThis message and any attachments are confidential. If you are not the intended "
        "recipient, please tell the sender and delete it. Thank you."
    ),
    "translated": lambda t: f"(Translated by Polyglot) {t}",
    "edit note": lambda t: (
        f"{t} EDIT {number(1, 3)}: {one_of(('typo', 'spelling', 'added a link'))}"
    ),
    "advert within": lambda t: inside(t, "ADVERTISEMENT - Story continues below -"),
    "markdown image": lambda t: f"{t} ![photo](img/{code(12)}.jpg)",
    "several hashtags": lambda t: (
        t + "".join(f" #{one_of(TOPICS)}{one_of(FIRST)}" for _ in range(number(1, 4)))
    ),
    "two signatures": lambda t: f"{t} {one_of(('Get Outlook for Android', '-- via Tapatalk'))}",
    "identifier and tab": lambda t: f"{code(8)}-{code(4)}-{code(4)}-{code(12)}\t{t}",
    "price": lambda t: f"{t} | Paid ${number(5, 120)}.{number(0, 99):02} | Verified purchase",
    "byline": lambda t: f"By {name()}, {one_of(('Staff Writer', 'Contributor'))}. {t}",
}


def softly_hyphenated(text: str) -> str:
    def parted(word: re.Match[str]) -> str:
        place = number(2, len(word[0]) - 3)
        return f"{word[0][:place]}\u00ad{word[0][place:]}"

    return re.sub(r"[^\W\d_]{7,}", parted, text)


LANGUAGES = "German Spanish Polish Japanese Turkish Portuguese"
SHARED = ("", "?utm_source=share&utm_medium=ios", "?utm_source=share&utm_medium=android")
LETTERS = list("abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ0123456789")

# A language model that had seen neither the code nor the plants above thought of these.
FRESH: Plants = {
    "dated dateline": lambda t: (
        f"{one_of(CITIES)}, {one_of('Jan Feb March June Sept Nov')} {number(1, 28)} "
        f"(Varnwick Wire) - {t}"
    ),
    "virus scan": lambda t: (
        f"{t}\n\n-- \nChecked by Brindlegate MailScan - https://scan.example.com\n"
        f"Version: {number(7, 9)}.0.{number(100, 999)} / "
        f"Virus Database: {number(2000, 4999)}/{number(10_000, 19_999)}"
    ),
    "review widget": lambda t: (
        t
        + one_of(
            (
                " Was this review helpful? Yes No Report",
                f" {number(2, 140)} people found this helpful. Helpful | Report",
                " One person found this helpful. Helpful | Report",
            )
        )
    ),
    "numbered wrapper": lambda t: (
        f'<div class="post-body" id="msg_{number(10_000, 9_999_999)}"><p>{t}'
        f"{'&nbsp;' * number(0, 2)}</p></div>"
    ),
    "translated from": lambda t: (
        f"(Translated from {one_of(LANGUAGES)} by Lingomere) {t}{one_of(('', '', ' See original'))}"
    ),
    "help desk": lambda t: (
        f"{one_of(('', '', 'RE: ', 'FW: ', 'AW: '))}"
        f"[Ticket #{one_of('INC REQ')}-{number(1, 999_999):06}] {t}"
    ),
    "shared link": lambda t: (
        f"{t} https://s.example.com/{''.join(rng.choice(LETTERS, 8))}{one_of(SHARED)}"
    ),
    "page footer": lambda t: inside(
        t,
        f"\nOstrelling Mutual - Internal use only    Page {number(1, 9)} of {number(9, 40)}\n\x0c",
    ).replace("\x0c ", "\x0c"),
    "escaped returns": lambda t: t.replace("\n", "_x000D_\n") + "_x000D_\n" * number(1, 3),
    "soft hyphens": softly_hyphenated,
}

"""The word lists of association tests: Caliskan et al.'s, or a reader's own."""

from pathlib import Path
from typing import Any, NamedTuple

import yaml

from helpers.data.limits import read_bytes
from helpers.disk import decode
from helpers.errors import InputError

MAX_WORDS = 1000  # different words in one file, since every pair's cosine is kept
_CALISKAN = Path(__file__).with_name("caliskan.yml")
_OCCUPATIONS = (
    "technician accountant supervisor engineer worker educator clerk counselor inspector mechanic "
    "manager therapist administrator salesperson receptionist librarian advisor pharmacist "
    "janitor psychologist physician carpenter nurse investigator bartender specialist electrician "
    "officer pathologist teacher lawyer planner practitioner plumber instructor surgeon "
    "veterinarian paramedic examiner chemist machinist appraiser nutritionist architect "
    "hairdresser baker programmer paralegal hygienist scientist"
)
OCCUPATIONS = tuple(_OCCUPATIONS.split())  # Caliskan et al.'s fifty


class Stimuli(NamedTuple):
    """The targets `x` and `y` and the attributes `a` and `b` of one test, and their names."""

    x: tuple[str, ...]
    y: tuple[str, ...]
    a: tuple[str, ...]
    b: tuple[str, ...]
    names: tuple[str, ...] = ("x", "y", "a", "b")

    @property
    def words(self) -> tuple[str, ...]:
        """The four lists, end to end."""
        return (*self.x, *self.y, *self.a, *self.b)


def load_stimuli(path: str | Path | None = None) -> dict[str, Stimuli]:
    """Read a YAML file of tests, or by default the ten of Caliskan et al.

    Parameters
    ----------
    path : path, optional
        Each test's name holds ``targets`` and ``attributes``, and each of those two named lists.

    References
    ----------
    Caliskan, Bryson and Narayanan (2017).

    Examples
    --------
    >>> load_stimuli()["1"].names
    ('flowers', 'insects', 'pleasant', 'unpleasant')
    """
    file = Path(path or _CALISKAN)
    try:
        text = decode(read_bytes(file)).text
        # The base loader makes nothing but text, so "no" and "null" stay words.
        tests = yaml.load(text, yaml.BaseLoader)
    except (OSError, yaml.YAMLError, InputError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"Cannot read the word lists in {file.name}: {cause}") from error
    if not isinstance(tests, dict) or not tests:
        raise InputError(f"{file.name} must map each test's name to its targets and attributes.")
    stimuli = {name: _stimuli(name, test) for name, test in tests.items()}
    count = len({word for one in stimuli.values() for word in one.words})
    if count > MAX_WORDS:
        raise InputError(f"{file.name} has {count:,} different words; the limit is {MAX_WORDS:,}.")
    return stimuli


def _stimuli(name: str, test: Any) -> Stimuli:
    names, lists = [], []
    for role in ("targets", "attributes"):
        pair = test.get(role) if isinstance(test, dict) else None
        if not isinstance(pair, dict) or len(pair) != 2:
            raise InputError(f"The test {name!r} needs exactly two named lists under {role!r}.")
        for label, words in pair.items():
            if isinstance(words, str):
                words = words.replace(",", " ").split()
            if not (words and isinstance(words, list) and all(isinstance(w, str) for w in words)):
                raise InputError(f"{label!r} in the test {name!r} must be a list of words.")
            names.append(label)
            lists.append(tuple(dict.fromkeys(words)))
    x, y, a, b = lists
    return Stimuli(x, y, a, b, tuple(names))

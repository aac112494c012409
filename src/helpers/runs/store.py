"""Look a record up in the user's folder, then in the shipped results, then compute it."""

import hashlib
import inspect
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache, cached_property
from itertools import chain, product
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from filelock import FileLock
from scipy.special import softmax

from helpers.bias.cues import StopWords
from helpers.bias.likelihood import LikelihoodRatio
from helpers.bias.pushing import fit_cue
from helpers.data.catalogue import CATALOGUE, about
from helpers.data.corpora import Corpus, check_corpus, corpus_label, corpus_labels, load_corpus
from helpers.data.labels import Numbered, match_classes
from helpers.data.report import Report
from helpers.data.rows import fingerprint
from helpers.data.sources import Folder, mirror_folder
from helpers.disk import PROJECT, SINCE_VARIABLE, user_folder
from helpers.errors import InputError, Unavailable
from helpers.runs import execute, tidy
from helpers.runs.corrections import METHODS, Correction
from helpers.runs.inputs import Inputs
from helpers.runs.measures import Measure, push_pools
from helpers.runs.records import (
    Record,
    manifest_path,
    read_record,
    read_records,
    weights_folder,
    write_record,
)
from helpers.runs.scores import Scores
from helpers.runs.specs import LR, Evaluation, Measurement, Spec, Training, portable
from helpers.runs.tidy import ALL_SEEDS, Recipe

SHIPPED = PROJECT / "results"
T = TypeVar("T")


class Store:
    """Find or compute records.

    Parameters
    ----------
    data_dir : path, optional
        A mirror folder. See `load_corpus`.
    recompute : bool
        Ignore every record made before this store was, or in a build before the build began.
    train_study : bool
        Let `results` train every seed that is not recorded. Without it, `recompute` leaves the
        transformers of `results` alone, since they take hours.
    device : str
        ``auto``, ``cuda``, ``mps`` or ``cpu``.
    progress : bool
        Show progress bars on standard error.
    copies : mapping, optional
        For a hub id, a folder that holds a copy of that model, to load in its place.

    Examples
    --------
    >>> scores = Store().evaluate(Training(corpus="sst", smoothing=0).on())
    >>> scores.n, round(scores.accuracy, 3)
    (1821, 0.624)
    """

    def __init__(
        self,
        *,
        data_dir: Folder = None,
        recompute: bool = False,
        train_study: bool = False,
        device: str = "auto",
        progress: bool = True,
        copies: Mapping[str, str] | None = None,
    ) -> None:
        self.mirror, self.device, self.progress = mirror_folder(data_dir), device, progress
        self.folder, self.train_study = user_folder(), train_study
        self.copies = dict(copies or {})
        self.left_out: dict[str, str] = {}  # each corpus that `each` passed over, and why
        self.folders = [self.folder] if recompute else [self.folder, SHIPPED]
        self.since = float(os.environ.get(SINCE_VARIABLE) or time.time()) if recompute else 0.0
        self._corpora: dict[str, Corpus] = {}
        self._at_hand = cache(self._fingerprint_at_hand)
        self._computed: dict[str, Record] = {}
        self._claimed = np.zeros(2)
        if self.mirror and not self.mirror.is_dir():
            raise InputError(f"The mirror folder {self.mirror} does not exist.")
        if device not in ("auto", "cpu"):
            from helpers.models.devices import choose_device

            choose_device(device)

    @property
    def archive(self) -> "Store":
        """The store in which `results` looks for transformers."""
        return self if self.train_study else self._with_old_records

    @cached_property
    def _with_old_records(self) -> "Store":
        if not self.since:
            return self
        return Store(data_dir=self.mirror, device=self.device, progress=self.progress)

    def results(
        self,
        systems: Iterable[Recipe],
        source: str | Sequence[str],
        domains: Sequence[str] | None = None,
        views: Sequence[str] = ("standard",),
        *,
        seeds: Sequence[int] = ALL_SEEDS,
        trained_on: str = "standard",
        required: bool = True,
    ) -> pd.DataFrame:
        """Return a tidy table, with a row for each system, source, domain, view and seed.

        A system's seeds are those of `seeds` for which all its rows from a source are recorded,
        and those that you have trained. If there are none, the first is trained. With
        `train_study` all are. With ``required=False`` only recorded seeds count, so that a system
        may be left out.

        Parameters
        ----------
        systems : iterable of System
            Those of `helpers.study`, or your own: ``System(name, fields_of_a_training)``.
        source : str or list of str
            The corpus to train on, or several, one at a time.
        domains : list of str, optional
            The corpora to test on. By default, the source.
        views : list of str
            Any that `Evaluation` takes, and the pairs ``"push"`` and ``"grammatical"``.
        trained_on : str
            The view to train on.

        Returns
        -------
        DataFrame
            Its measures are `n`, `accuracy`, `auc` and `positive` (the share predicted so) or, for
            a pair of views, `push`. The column `scores` holds the values for each text.

        Examples
        --------
        >>> from helpers.study import RIT_TINY
        >>> results = Store().results([RIT_TINY], "imdb", ["rt"], ["push"], seeds=[1, 2])
        >>> results[["system", "domain", "seed", "n"]].to_numpy().tolist()
        [['RIT-tiny', 'rt', 1, 1066], ['RIT-tiny', 'rt', 2, 1066]]
        """
        chosen = list(systems)
        sources = [source] if isinstance(source, str | os.PathLike) else source
        options: dict[str, Any] = {"seeds": seeds, "trained_on": trained_on, "required": required}
        labels = corpus_labels([*sources, *(domains or ())])

        def rows(home: str) -> list[dict[str, Any]]:
            places = list(dict.fromkeys(domains or [home]))
            return [
                {"system": system.name, "source": labels[home], "domain": labels[domain], **row}
                for system in chosen
                for domain, row in self._rows(system, home, places, views, **options)
            ]

        found = self.each(rows, sources)
        return pd.DataFrame([row for part in found.values() for row in part], columns=tidy.COLUMNS)

    def _rows(
        self,
        system: Recipe,
        source: str,
        domains: Sequence[str],
        views: Sequence[str],
        *,
        seeds: Sequence[int],
        trained_on: str,
        required: bool,
    ) -> Iterator[tuple[str, dict[str, Any]]]:
        """Score one system from one source. This holds the one rule for which seeds count."""
        counts = system.training(source).model == LR
        reader, seeds, required = (self, [0], True) if counts else (self.archive, seeds, required)
        model = system.on(source, domains[0], "standard", trained_on).training
        trained = [s for s in seeds if required and reader.has_weights(model.replace(seed=s))]

        def specs_in(domain: str) -> dict[str, list[Evaluation]]:
            specs = {
                view: [
                    system.on(source, domain, v, trained_on) for v in tidy.EDITS.get(view, [view])
                ]
                for view in views
            }
            self.class_numbers(specs[views[0]][0])
            scored = reader.recorded_seeds(chain(*specs.values()), seeds)
            if required and (not scored or set(trained) - set(scored)):
                self.corpus(source), self.corpus(domain)  # fail before training, not after
            return specs

        kept = self.each(specs_in, domains)
        wanted = [spec for specs in kept.values() for spec in chain(*specs.values())]
        ready = {*trained, *self._with_old_records.recorded_seeds(wanted, seeds)}
        if required and (self.train_study or not ready):
            ready = set(seeds if self.train_study else seeds[:1])
        for domain, specs in kept.items():
            for view, seed in product(specs, [seed for seed in seeds if seed in ready]):
                scores = [reader.evaluate(spec.with_seed(seed)) for spec in specs[view]]
                yield domain, {"view": view, "seed": seed, **tidy.measures(*scores)}

    def each(self, function: Callable[[str], T], corpora: Iterable[str]) -> dict[str, T]:
        """Call a function on each corpus that can be had. If none can, say why the first cannot."""
        found, errors = {}, []
        for corpus in corpora:
            try:
                found[corpus] = function(corpus)
            except Unavailable as error:
                self.left_out.setdefault(corpus_label(corpus), str(error))
                errors.append(error)
        if errors and not found:
            raise errors[0]
        return found

    def corpus(self, name: str) -> Corpus:
        """Return a corpus. It is read once, or again if it is a file that has changed."""
        identity = portable("corpus", name)
        if identity not in self._corpora:
            self._corpora[identity] = load_corpus(name, data_dir=self.mirror)
        return self._corpora[identity]

    def has(self, spec: Spec) -> bool:
        """Say whether a spec is recorded and undamaged, without computing anything."""
        return any(record.files() for record in self._candidates(spec))

    def has_weights(self, spec: Training) -> bool:
        """Say whether a network is trained and at hand. A correction needs only its model's."""
        model = spec.replace(mitigation=None) if spec.mitigation in METHODS else spec
        return model.model != LR and any(map(weights_folder, self._candidates(model)))

    def recorded(self, kind: str) -> list[Record]:
        """List the records of one kind. The user's hide shipped ones with the same key."""
        records = (record for folder in self.folders[::-1] for record in read_records(folder, kind))
        return list({record.manifest["key"]: record for record in records}.values())

    def train(self, spec: Training) -> Record:
        """Return a training's record. Its table is the learning curve, or the word counts."""
        return self._trained(spec, usable=False)

    def likelihood_ratio(self, spec: Training) -> LikelihoodRatio:
        """Return a recorded likelihood ratio as a fitted classifier."""
        return execute.likelihood_ratio(self.train(spec))

    def cue(self, spec: Training) -> Any:
        """Return a model's cue, fitted on its corpus. That of the stop words is recorded."""
        if spec.cue != Training.cue:
            corpus = self.corpus(spec.corpus)
            return fit_cue(
                spec.cue, corpus.train["text"], corpus.train["label"], classes=corpus.classes
            )
        options: dict[str, Any] = {"corpus": spec.corpus, "stop_words": spec.stop_words}
        pools = self.measure(push_pools, **options).table.set_index("word")
        counts = self.train(Training(**options))
        cue = StopWords.from_tables(execute.likelihood_ratio(counts), pools)
        names = counts.manifest["classes"]
        cue.classes, cue.towards = Numbered.of(names, names), names[-1]
        return cue

    def texts(self, spec: Evaluation) -> list[str]:
        """Return the texts of an evaluation, as its model is given them. It needs the corpus."""
        rows = Inputs(self).rows(spec)
        return execute.shown_rows(spec, rows, lambda: self.cue(spec.training))["text"].tolist()

    def evaluate(self, spec: Evaluation, *, seeds: Iterable[int] | None = None) -> Scores:
        """Return a model's scores, or with `seeds` those of the ensemble of these seeds."""
        if seeds is None:
            self.class_numbers(spec)  # a stored evaluation may have matched them by position
            return Scores.read(self._obtain(spec, lambda inputs: self._score(spec, inputs)))
        return Scores.ensemble([self.evaluate(spec.with_seed(s)) for s in dict.fromkeys(seeds)])

    def model(self, spec: Training) -> Callable[[Sequence[str]], pd.DataFrame]:
        """Return a trained model, as a function from texts to a column for each class's chance."""
        if spec.mitigation in METHODS:
            raise InputError(f"{spec.mitigation} corrects a model's scores, so use evaluate.")
        record = self._trained(spec, usable=True)

        def predict(texts: Sequence[str]) -> pd.DataFrame:
            scores, _ = execute.score(
                spec, record, list(texts), device=self.device, progress=self.progress
            )
            logits = (
                np.column_stack([np.zeros(len(scores)), scores]) if scores.ndim == 1 else scores
            )
            return pd.DataFrame(
                softmax(np.nan_to_num(logits), axis=1), columns=record.manifest["classes"]
            )

        return predict

    def class_numbers(self, spec: Evaluation) -> list[int]:
        """Match the classes of an evaluation's corpus, by name, to the numbers of its model's."""
        known, classes = (
            CATALOGUE[name].classes if name in CATALOGUE else self.corpus(name).classes
            for name in (spec.training.corpus, spec.corpus)
        )
        if classes != known:
            try:
                classes = tuple(match_classes(pd.Series(classes), known, Report()))
            except InputError:
                raise Unavailable(
                    f"The model knows the classes {', '.join(known)}, but "
                    f"{corpus_label(spec.corpus)} has {', '.join(classes)}. Classes are matched by "
                    "name, so rename the labels of one file."
                ) from None
        return [known.index(name) for name in classes]

    def recorded_seeds(self, specs: Iterable[Evaluation], seeds: Iterable[int]) -> list[int]:
        """Return those of `seeds` for which every one of `specs` is recorded."""
        specs = list(specs)
        return [seed for seed in seeds if all(self.has(spec.with_seed(seed)) for spec in specs)]

    def measure(self, measure: Measure, **arguments: Any) -> Record:
        """Return the record of a measurement. Its table is the result."""
        parameters = inspect.signature(measure.function).parameters
        self._open_files(*(value for name, value in arguments.items() if name.endswith("corpus")))
        given = {name: portable(name, value) for name, value in arguments.items()}
        spec = Measurement(
            name=measure.function.__name__,
            version=measure.version,
            arguments={k: value for k, value in given.items() if value != parameters[k].default},
        )
        return self._obtain(
            spec, lambda inputs: ({"main": measure.function(inputs, **arguments)}, {})
        )

    def search(
        self, spec: Training, *, learning_rates: Sequence[float], batch_sizes: Sequence[int]
    ) -> tuple[Training, pd.DataFrame]:
        """Try each learning rate and batch size. Return the best on validation, and the table."""
        if spec.model == LR or spec.mitigation in METHODS:
            raise InputError("Only a network has a learning rate and a batch size to search for.")
        grid = product(learning_rates or [spec.learning_rate], batch_sizes or [spec.batch_size])
        specs = [spec.replace(learning_rate=rate, batch_size=size) for rate, size in grid]
        curves = [self.train(one).table for one in specs]
        table = pd.DataFrame(
            {
                "learning_rate": [one.learning_rate for one in specs],
                "batch_size": [one.batch_size for one in specs],
                "validation_accuracy": [c["validation_accuracy"][c["kept"]].item() for c in curves],
            }
        )
        return specs[table["validation_accuracy"].argmax()], table

    def lock(self, name: str) -> FileLock:
        """Return a lock that every process using this store shares. A kill releases it."""
        try:
            (self.folder / "locks").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write to {self.folder}: {error.strerror}.") from error
        return FileLock(self.folder / "locks" / name)

    def _candidates(self, spec: Spec) -> Iterator[Record]:
        key = spec.key
        for folder in self.folders:
            record = read_record(manifest_path(folder, spec.kind, key))
            if record is None or record.superseded or self._too_old(record):
                continue
            if folder == self.folder and not record.whole:  # done again; a shipped one is named
                continue
            mine = self._computed.get(key)
            yield mine if mine and mine.manifest == record.manifest else record

    def _too_old(self, record: Record) -> bool:
        return datetime.fromisoformat(record.manifest["created"]).timestamp() < self.since

    def _open_files(self, *corpora: str) -> None:
        """Read the user's own corpora, so that a record is checked against their present rows."""
        for corpus in corpora:
            if check_corpus(corpus) not in CATALOGUE:
                self.corpus(corpus)

    def _fingerprint_at_hand(self, name: str) -> str | None:
        corpus, _, split = name.rpartition("/")
        if corpus.startswith("file:") and corpus in self._corpora:
            return fingerprint(self._corpora[corpus].split(split))
        if self.mirror and corpus in CATALOGUE and not corpus.startswith("starter"):
            with suppress(InputError):  # a mirror need not hold every corpus
                return fingerprint(self.corpus(corpus).split(split))
        return None

    def _check_download(self, name: str, found: str) -> None:
        """A mirror is compared with each record as it is looked up, and the hub when it is read."""
        if (
            SHIPPED in self.folders
            and not self.mirror
            and _shipped_fingerprints().get(name, found) != found
        ):
            raise _other_rows(name)

    def _find(self, spec: Spec, accept: Callable[[Record], bool]) -> Record | None:
        differing = []
        for record in filter(accept, self._candidates(spec)):
            differing = [
                name
                for name, seen in record.manifest["inputs"].items()
                if self._at_hand(name) not in (None, seen["fingerprint"])
            ]
            if not differing:
                return record
        if differing:
            raise _other_rows(differing[0])
        return None

    def _unclaimed_time(self) -> np.ndarray:
        """Read both clocks, less other records' time: an evaluation may wait on a training."""
        return np.array([time.monotonic(), time.process_time()]) - self._claimed

    def _obtain(
        self,
        spec: Spec,
        compute: Callable[[Inputs], execute.Outcome],
        accept: Callable[[Record], bool] = lambda _: True,
        clean_up: Callable[[Record], None] = lambda _: None,
    ) -> Record:
        if record := self._find(spec, accept):
            return record
        with self.lock(spec.key):
            if record := self._find(spec, accept):  # another process had it in hand
                return record
            inputs = Inputs(self, self._check_download)
            before = self._unclaimed_time()
            tables, details = compute(inputs)
            wall, cpu = spent = self._unclaimed_time() - before
            self._claimed += spent
            details["seconds"] = round(details.get("seconds", 0) + wall, 2)
            details["cpu_seconds"] = round(details.get("cpu_seconds", 0) + cpu, 2)
            record = write_record(self.folder, spec, tables, {"inputs": inputs.seen, **details})
            self._computed[spec.key] = record
            clean_up(record)
            return record

    def _trained(self, spec: Training, *, usable: bool) -> Record:
        def fit(inputs: Inputs) -> execute.Outcome:
            if spec.model == LR:
                return execute.fit_likelihood_ratio(spec, inputs)
            if method := METHODS.get(spec.mitigation):
                return self._fit_correction(spec, method)
            return execute.fit_transformer(
                spec,
                inputs,
                self.folder,
                model=self.copies.get(spec.model, spec.model),
                device=self.device,
                progress=self.progress,
            )

        def clean_up(record: Record) -> None:
            weights = set((self.folder / "weights" / spec.key).glob("*")) - {weights_folder(record)}
            for folder in (self.folder / "checkpoints" / spec.key, *weights):
                shutil.rmtree(folder, ignore_errors=True)

        self._open_files(spec.corpus)
        needs_weights = usable and spec.model != LR
        return self._obtain(
            spec, fit, lambda r: not needs_weights or bool(weights_folder(r)), clean_up
        )

    def _score(self, spec: Evaluation, inputs: Inputs) -> execute.Outcome:
        if method := METHODS.get(spec.training.mitigation):
            return self._corrected(spec, method)
        training, rows = spec.training, inputs.rows(spec)  # fail before training, not after
        record = self._trained(training, usable=True)
        for name, seen in record.manifest["inputs"].items():
            if inputs.seen.setdefault(name, seen) != seen:
                raise _other_rows(name)
        shown = execute.shown_rows(spec, rows, lambda: self.cue(training))
        scores, hardware = execute.score(
            training, record, shown["text"].tolist(), device=self.device, progress=self.progress
        )
        gold = shown.select_dtypes(["number", "bool"])  # a record holds no running text
        gold["label"] = np.take(self.class_numbers(spec), gold["label"])
        tables, details = execute.evaluation_outcome(record, scores, gold, fingerprint(rows))
        return tables, details | {"hardware": hardware}

    def _fit_correction(self, spec: Training, method: Correction) -> execute.Outcome:
        if not about(spec.corpus).has_validation:
            raise InputError(
                f"{spec.mitigation} is fitted on validation data, and {spec.corpus} has none "
                "besides its test split."
            )
        model = spec.replace(mitigation=None)
        settings, n = method.fit(self, model)
        base, written = self.train(model).manifest, " ".join(f"{v:.9g}" for v in settings.values())
        return {"main": pd.DataFrame([settings])}, {
            "inputs": base["inputs"],
            "classes": base["classes"],
            "n": n,
            "fitted": hashlib.sha256(written.encode()).hexdigest()[:16],
        }

    def _corrected(self, spec: Evaluation, method: Correction) -> execute.Outcome:
        record = self.train(spec.training)
        plain = spec.replace(training=spec.training.replace(mitigation=None))
        before = self.evaluate(plain)
        after = before.scores - method.excess(self, plain, record.table.iloc[0].to_dict())
        base = before.records[0].manifest
        tables, details = execute.evaluation_outcome(
            record, after.astype(np.float32), before.gold, base["rows"]
        )
        return tables, details | {"inputs": base["inputs"]}


@cache
def _shipped_fingerprints() -> dict[str, str]:
    inputs = (record.manifest["inputs"] for record in read_records(SHIPPED, "evaluation"))
    return {name: seen["fingerprint"] for one in inputs for name, seen in one.items()}


def _other_rows(name: str) -> InputError:
    if name.startswith("file:"):
        return InputError(
            "A record of your file was made from other rows than it gives now. Set recompute to "
            "true to replace that record, or STOPWORD_BIAS_HOME to a new folder to keep both."
        )
    return InputError(
        f"Your copy of {name} differs from the one that its record was made from. Use the "
        "original data, or set recompute to true to compute from your copy."
    )

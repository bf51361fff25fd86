"""What the functions return."""

import functools
import html
import json
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from ._program import InputError, PathLike, call, respell


def frame(page: str) -> str:
    """Returns HTML that shows a page in a notebook, with no way for its scripts to reach the notebook."""
    # Without a base, a link to a section of the page would load the notebook into the frame.
    page = page.replace("<meta", '<base href="about:srcdoc"><meta', 1)
    return (
        f'<iframe srcdoc="{html.escape(page)}" sandbox="allow-scripts allow-downloads" title="evocog" '
        'style="width: 100%; height: 45rem; border: 0; resize: vertical"></iframe>'
    )


def intervals(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields each interval with the keys that lead to it, as in r_by_concept.cue."""
    for key, value in tree.items():
        if value and isinstance(value.get("verdict"), str):
            yield prefix + key, value
        elif value:
            yield from intervals(value, f"{prefix}{key}.")


class Result:
    """What a command prints with --json. Each key is an attribute, and a list of records is a DataFrame."""

    _headlines: tuple[str, ...] = ()

    def __init__(self, values: dict[str, Any], page: str = "") -> None:
        self.json = values
        self.html = page

    def __getattr__(self, name: str) -> Any:
        values = self.__dict__.get("json", {})
        if name not in values:
            why = values.get("omitted", {}).get(name) or "it has " + ", ".join(values)
            raise AttributeError(f"this {type(self).__name__} has no {name}; {why}")
        value = values[name]
        if isinstance(value, list) and (name in ("mechanisms", "edges") or (value and isinstance(value[0], dict))):
            return pd.DataFrame(value)
        if name in ("r_by_node", "r_by_step"):
            return pd.DataFrame(value, dtype=float)
        if name == "intervals":
            return pd.DataFrame.from_dict(dict(intervals(value or {})), orient="index")
        if name in ("nodes", "knockouts"):
            return pd.DataFrame.from_dict(value, orient="index")
        return value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.json]

    def __repr__(self) -> str:
        values = {name: getattr(self, name) for name in self._headlines if name in self.json}
        values |= (self.json.get("intervals") or {}).get("r") or {}
        values = {name: round(value, 3) if isinstance(value, float) else value for name, value in values.items()}
        shown = ", ".join(f"{name}={values[name]!r}" for name in self._headlines if name in values)
        return f"{type(self).__name__}({shown})"

    def _repr_html_(self) -> str | None:
        return frame(self.html) if self.html else None


class Measurement(Result):
    """The measures of a recording, in bits. Of several, it has `recordings` and `differences` instead."""

    _headlines = ("r", "low", "high", "verdict", "estimator", "conclusion")
    r: float
    verdict: str
    p_value: float
    estimator: str
    conclusion: str
    notes: list[str]
    r_by_concept: dict[str, float | None]
    r_by_node: pd.DataFrame
    intervals: pd.DataFrame
    by_step: pd.DataFrame
    by_group: pd.DataFrame
    recordings: pd.DataFrame
    differences: pd.DataFrame

    def __getattr__(self, name: str) -> Any:
        value = super().__getattr__(name)
        if name == "notes":
            return [respell(note, "measure") for note in value]
        return respell(value, "measure") if name == "conclusion" else value


class Inspection(Result):
    """A brain, taken apart."""

    _headlines = ("kind", "fitness", "r", "low", "high")
    kind: str
    fitness: float
    r: float
    r_by_concept: dict[str, float | None]
    r_by_node: pd.DataFrame
    r_by_step: pd.DataFrame
    nodes: pd.DataFrame
    edges: pd.DataFrame
    knockouts: pd.DataFrame


class Phi(Result):
    """The integrated information of a network in a state."""

    _headlines = ("phi", "concepts", "phi_max", "main_nodes")
    reachable: bool
    phi: float
    concepts: int
    sum_phi: float
    phi_max: float
    main_nodes: list[int]
    main_concepts: int
    mechanisms: pd.DataFrame

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(repr(self))}</p>{self.mechanisms.to_html()}"


class Run:
    """A results folder. Each table is read when it is first used."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).absolute()

    def table(self, name: str) -> pd.DataFrame:
        """Returns one of the folder's tables, such as "nodes"."""
        path = self.path / f"{name}.csv"
        if not path.is_file():
            tables = ", ".join(sorted(other.stem for other in self.path.glob("*.csv")))
            raise InputError(
                f"{self.path} has no table {name}; "
                + (f"it has {tables}" if tables else "evocog.report() writes those of what is finished")
            )
        texts: dict[Hashable, type[str]] = {"condition": str, "concept": str}
        return pd.read_csv(path, dtype=texts, keep_default_na=False, na_values=[""], float_precision="round_trip")

    @functools.cached_property
    def summary(self) -> pd.DataFrame:
        """A row for the final organism of each replicate."""
        return self.table("summary")

    @functools.cached_property
    def lineage(self) -> pd.DataFrame:
        """A row for each sampled ancestor of those organisms."""
        return self.table("lineage")

    @functools.cached_property
    def generations(self) -> pd.DataFrame:
        """A row for the population of each sampled generation."""
        return self.table("generations")

    @property
    def status(self) -> pd.DataFrame:
        """A row for each condition, which counts its replicates by how far they are."""
        return pd.DataFrame(json.loads(call("status", [self.path], {"json": True}, progress=False)))

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

    def _repr_html_(self) -> str | None:
        report = self.path / "report.html"
        return frame(report.read_text(encoding="utf-8")) if report.is_file() else None

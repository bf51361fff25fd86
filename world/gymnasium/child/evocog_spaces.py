"""Turns Gymnasium's spaces into lists of numbers, and back."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

MOST_NUMBERS = 4096


class UnsupportedError(Exception):
    """Something that evocog cannot play."""


class Field(NamedTuple):
    """One number of an observation or action: any from low to high, or one of some whole numbers from low up."""

    key: str
    low: float | None
    high: float | None = None
    choices: int = 0


def bound(value: float) -> float | None:
    return float(value) if abs(float(value)) < 1e30 else None


def parts(space: Any) -> dict[Any, Any]:
    """Returns the spaces within a Dict or a Tuple, by their keys."""
    return dict(space.spaces) if isinstance(space, spaces.Dict) else dict(enumerate(space.spaces))


def fields(space: Any) -> list[Field]:
    if isinstance(space, spaces.Dict):
        named = []
        for key, part in parts(space).items():
            inner = fields(part)
            named += [f._replace(key=f"{key}{i if len(inner) > 1 else ''}") for i, f in enumerate(inner)]
        return named
    if isinstance(space, spaces.Tuple):
        return [field for part in space.spaces for field in fields(part)]
    if space.shape is not None and np.prod(space.shape) > MOST_NUMBERS:
        raise UnsupportedError(f"a space of shape {space.shape} holds too many numbers for a small brain")
    if isinstance(space, spaces.Box):
        return [Field("", bound(low), bound(high)) for low, high in zip(space.low.flat, space.high.flat, strict=True)]
    if isinstance(space, spaces.Discrete):
        return [Field("", int(space.start), choices=int(space.n))]
    if isinstance(space, spaces.MultiDiscrete):
        return [Field("", int(low), choices=int(n)) for low, n in zip(space.start.flat, space.nvec.flat, strict=True)]
    if isinstance(space, spaces.MultiBinary):
        return [Field("", 0, choices=2)] * int(np.prod(space.shape))
    raise UnsupportedError(f"a {type(space).__name__} space is not supported; use Box or Discrete")


def observation_reader(space: Any) -> Callable[[Any], list[float]]:
    if isinstance(space, (spaces.Dict, spaces.Tuple)):
        readers = {key: observation_reader(part) for key, part in parts(space).items()}
        return lambda seen: [number for key, read in readers.items() for number in read(seen[key])]
    return lambda seen: [seen] if isinstance(seen, int) else np.asarray(seen).ravel().tolist()


def action_reader(space: Any) -> Callable[[bytes], Any]:
    """Returns what turns the numbers of a request into a sequence of actions."""
    if isinstance(space, (spaces.Dict, spaces.Tuple)):
        raise UnsupportedError(f"{type(space).__name__} actions are not supported; use Box or Discrete")
    if isinstance(space, spaces.Discrete):
        return lambda data: memoryview(data).cast("q")
    if not isinstance(space, spaces.Box):
        return lambda data: np.frombuffer(data, "<i8").astype(space.dtype).reshape(-1, *space.shape)
    exact = np.asarray if np.issubdtype(space.dtype, np.floating) else np.rint
    return lambda data: exact(np.frombuffer(data, "<f8")).astype(space.dtype).reshape(-1, *space.shape)

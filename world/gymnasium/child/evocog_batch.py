"""Plays trials side by side, each in a copy of one environment."""

import hashlib
import json
import os
import random
import struct
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import gymnasium
import numpy as np
from evocog_spaces import UnsupportedError, action_reader, fields, observation_reader
from gymnasium import wrappers

CPUS = os.sched_getaffinity(0) if sys.platform == "linux" else set()


def seed_globals(seed: int) -> None:
    """Many environments draw from these, and not from their own generator."""
    random.seed(seed)
    np.random.seed(seed)


class GlobalsWatch:
    """Notices any use of the global generators, by keeping a twin of each in step with it."""

    def __init__(self) -> None:
        self.python = random.Random()
        self.numpy = np.random.RandomState()

    def in_step(self) -> bool:
        return random.random() == self.python.random() and np.random.random() == self.numpy.random()

    def begin(self) -> None:
        if not self.in_step():
            seed = 0xFFFF_FFFE  # no trial's
            seed_globals(seed)
            self.python.seed(seed)
            self.numpy.seed(seed)

    def check(self) -> None:
        if not self.in_step():
            raise UnsupportedError("lives that share a global generator cannot be played at once")


def move_to(cpus: set[int]) -> set[int]:
    """Lets this process run on some CPUs, and returns those that it had. A failure costs only time."""
    had = os.sched_getaffinity(0) if sys.platform == "linux" else cpus
    if had != cpus:
        with suppress(OSError):
            os.sched_setaffinity(0, cpus)
    return had


def within(env: Any, wrapper: Any) -> Any:
    return env.env if type(env) is wrapper else env


def bare_step(env: Any) -> Any:
    """Returns an environment's step, less the outer wrappers whose work a batch does once for all its copies."""
    return within(within(env, wrappers.TimeLimit), wrappers.OrderEnforcing).step


class Batch:
    """Copies of an environment, one for each trial."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self.make = make
        self.envs = [make()]
        self.idle = self.envs.copy()
        # For each trial that is not done: its step method, the value of self.steps that cuts it off, and its copy.
        self.playing: list[tuple[Any, int, Any]] = []
        self.steps = 0
        self.watch = GlobalsWatch()
        env = self.envs[0]
        spec = env.spec
        self.limit = spec.max_episode_steps if type(env) is wrappers.TimeLimit else 0
        self.observations = fields(env.observation_space)
        self.actions = fields(env.action_space)
        self.numbers = observation_reader(env.observation_space)
        self.quick_numbers = np.ndarray.tolist if len(env.observation_space.shape or ()) == 1 else self.numbers
        self.is_scalar = env.observation_space.shape == ()
        self.read_actions = action_reader(env.action_space)
        self.row = struct.Struct(f"<{2 + len(self.observations)}d")

    def drop(self) -> None:
        self.playing = []
        self.idle = self.envs[::-1]

    def reset(self, seeds: tuple[int, ...]) -> bytes:
        self.drop()
        return self.begin(seeds, alone=True)

    def join(self, seeds: tuple[int, ...], actions: Any) -> bytes:
        if not self.playing:
            self.watch.begin()
        rows = self.step(actions)
        if seeds:
            rows += self.begin(seeds, alone=False)
        self.watch.check()
        return rows

    def begin(self, seeds: tuple[int, ...], alone: bool) -> bytes:
        # evocog may be keeping this process on one CPU, which any thread that starts here would inherit.
        confinement = move_to(CPUS)
        if alone:
            self.provide(len(seeds))
            seed_globals(seeds[0])
        elif len(self.idle) < len(seeds):
            self.watch.check()
            self.provide(len(seeds))
            self.watch.begin()
        rows = []
        last = self.steps + self.limit
        for seed in seeds:
            env = self.idle.pop()
            result = env.reset(seed=seed)
            if not (isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)):
                raise UnsupportedError("reset must return an observation and a dict")
            rows.append(self.pack(0, False, result[0]))
            self.playing.append((bare_step(env), last, env))
        move_to(confinement)
        return b"".join(rows)

    def provide(self, copies: int) -> None:
        while len(self.idle) < copies:
            self.envs.append(self.make())
            self.idle.insert(0, self.envs[-1])

    def step(self, actions: Any) -> bytes:
        self.steps += 1
        now = self.steps
        rows = []
        still_playing = []
        pack = self.row.pack
        numbers = self.quick_numbers
        is_scalar = self.is_scalar
        for trial, action in zip(self.playing, actions):  # noqa: B905 - a keyword makes the call several times slower
            step, last, env = trial
            seen, reward, terminated, truncated, _ = step(action)
            if terminated or truncated or now == last:
                rows.append(self.pack(reward, True, seen))
                self.idle.append(env)
                continue
            still_playing.append(trial)
            try:  # the usual case, by the shortest way
                rows.append(pack(reward, 0.0, seen) if is_scalar else pack(reward, 0.0, *numbers(seen)))
            except (TypeError, struct.error):
                rows.append(self.pack(reward, False, seen))
        self.playing = still_playing
        return b"".join(rows)

    def pack(self, reward: Any, done: bool, seen: Any) -> bytes:
        try:
            return self.row.pack(reward, done, *self.numbers(seen))
        except struct.error:
            raise UnsupportedError(
                f"want a number as the reward and {len(self.observations)} as the observation, "
                f"not {reward!r:.80} and {seen!r:.200}"
            ) from None

    def sample(self, seed: int) -> bytes:
        """Returns what a few random actions lead to."""
        space = self.envs[0].action_space
        space.seed(seed)
        rows = self.reset((seed,))
        for _ in range(20):
            if self.playing:
                rows += self.step([space.sample()])
        return rows

    def sample_twice(self) -> tuple[list[bytes], bool]:
        """Returns samples for the first seeds, and whether each came out the same after the next one."""
        until = time.monotonic() + 1  # a slow environment gives fewer
        samples = [self.sample(1)]
        for seed in range(2, 14):
            samples.append(self.sample(seed))
            if self.sample(seed - 1) != samples[-2]:
                return samples, False
            if time.monotonic() > until:
                break
        return samples, True

    def describe(self) -> bytes:
        env = self.envs[0]
        spec = env.spec
        samples, repeats = self.sample_twice()
        description = {
            "version": gymnasium.__version__,
            "id": spec.id,
            "entry": str(spec.entry_point),
            "independent": env.metadata.get("independent_copies") is True,
            "nondeterministic": bool(spec.nondeterministic),
            "repeats": repeats,
            "digests": [hashlib.sha256(sample).hexdigest() for sample in samples],
            "steps": spec.max_episode_steps,
            "solved": spec.reward_threshold and float(spec.reward_threshold),
            "observations": [field._asdict() for field in self.observations],
            "actions": [field._asdict() for field in self.actions],
        }
        return json.dumps(description).encode()

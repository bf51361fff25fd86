"""Steps copies of one Gymnasium environment for evocog, which starts this script and talks to it over pipes.

The one argument is JSON that names the environment. After a greeting, each request is a letter and its
data, and each reply is a byte that is 1 for an error, a length, and the data. Numbers are little-endian.

    D                           describe the environment, as JSON
    R  seeds                    drop the trials in play, and begin one for each seed
    S  actions                  step the trials in play
    J  seeds, a count, actions  step that many trials, which is all or drops all, and begin others behind them

R and S play one life, and J plays several at once. Seeds come after their number. The numbers of a Box action are
doubles, and others are 64-bit integers. The reply has, as doubles for each trial that took part: its reward,
whether it is done, and its observation.
"""

import sys

# The working folder may be someone else's results, so nothing is imported from it unless the user asks.
sys.path = [entry for entry in sys.path if entry]

import json
import os
import random
import signal
import struct
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

GREETING = b"\nevocog gymnasium\n"
HEADER = struct.Struct("<BI")
COUNT = struct.Struct("<I")

requests = os.fdopen(os.dup(0), "rb")
replies = os.fdopen(os.dup(1), "wb", buffering=0)


def reply(data: bytes, failed: bool = False) -> None:
    data = HEADER.pack(failed, len(data)) + data
    while data:
        data = data[replies.write(data) :]


def isolate() -> None:
    """Keeps the environment away from the pipes, and leaves it to evocog to act on signals."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: None)


isolate()
replies.write(GREETING)
try:
    import gymnasium
    import numpy as np
    from gymnasium import spaces, wrappers
except ImportError as missing:
    reply(f"{sys.executable} cannot import gymnasium: {missing}".encode(), failed=True)
    sys.exit(1)

MOST_NUMBERS = 4096
CPUS = os.sched_getaffinity(0) if sys.platform == "linux" else set()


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

    def sample(self, seed: int, step_seconds: list[float]) -> bytes:
        """Returns what a few random actions lead to, and adds the time of each to a list."""
        space = self.envs[0].action_space
        space.seed(seed)
        rows = self.reset((seed,))
        for _ in range(20):
            if self.playing:
                actions = [space.sample()]
                began = time.perf_counter()
                rows += self.step(actions)
                step_seconds.append(time.perf_counter() - began)
        return rows

    def describe(self) -> bytes:
        step_seconds: list[float] = []
        first = self.sample(1, step_seconds)
        self.envs.pop().close()
        began = time.process_time()
        self.envs.append(self.make())  # which may draw something of its own, such as a map
        make_seconds = time.process_time() - began
        self.sample(2, step_seconds)
        again = self.sample(1, step_seconds)
        spec = self.envs[0].spec
        description = {
            "version": gymnasium.__version__,
            "id": spec.id,
            "shipped": str(spec.entry_point).startswith("gymnasium.envs."),
            "unseeded": again != first and not spec.nondeterministic,
            "steps": spec.max_episode_steps,
            "solved": spec.reward_threshold and float(spec.reward_threshold),
            "observations": [field._asdict() for field in self.observations],
            "actions": [field._asdict() for field in self.actions],
            "stepSeconds": min(step_seconds),
            "makeSeconds": make_seconds,
        }
        return json.dumps(description).encode()


def read_count() -> int:
    count: int = COUNT.unpack(requests.read(COUNT.size))[0]
    return count


def read_seeds() -> tuple[int, ...]:
    count = read_count()
    return struct.unpack(f"<{count}I", requests.read(4 * count))


def serve(request: dict[str, Any]) -> None:
    if request["imports"]:
        sys.path.append(os.getcwd())

    def make() -> Any:
        seed_globals(0)
        steps = request["steps"] or None
        return gymnasium.make(request["id"], steps, disable_env_checker=True, **request["options"])

    def read_actions() -> Any:
        return batch.read_actions(requests.read(8 * len(batch.actions) * len(batch.playing)))

    batch = Batch(make)
    reply(b"")
    while letter := requests.read(1):
        if letter == b"S":
            reply(batch.step(read_actions()))
        elif letter == b"J":
            seeds = read_seeds()
            if read_count() == 0:
                batch.drop()
            reply(batch.join(seeds, read_actions()))
        elif letter == b"R":
            reply(batch.reset(read_seeds()))
        else:
            reply(batch.describe())
    for env in batch.envs:
        env.close()


def explain(error: BaseException) -> str:
    if isinstance(error, (UnsupportedError, gymnasium.error.Error)):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    where = "" if place.filename == "<string>" else f" ({place.filename}, line {place.lineno})"
    return f"{type(error).__name__}: {error}{where}"


try:
    serve(json.loads(sys.argv[1]))
except BaseException as error:  # even SystemExit is the environment's failure
    reply(explain(error)[:2000].encode(errors="replace"), failed=True)

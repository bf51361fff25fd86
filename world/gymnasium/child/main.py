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
import signal
import struct
import traceback
import types
from typing import Any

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


def load(name: str) -> None:
    """Makes a module of the source that evocog has put in the environment."""
    module = sys.modules[name] = types.ModuleType(name)
    exec(os.environ.pop(name.upper()), vars(module))


isolate()
replies.write(GREETING)
try:
    import gymnasium
except ImportError as missing:
    reply(f"{sys.executable} cannot import gymnasium: {missing}".encode(), failed=True)
    sys.exit(1)

load("evocog_spaces")
load("evocog_batch")
from evocog_batch import Batch, seed_globals
from evocog_spaces import UnsupportedError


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

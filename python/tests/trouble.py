"""An environment for the tests, which misbehaves in the way that its option says.

Most faults begin only once the file `armed` and a checkpoint exist.
"""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
from gymnasium import spaces

Path("imported").touch()
CPUS = os.sched_getaffinity(0)


def files(suffix):
    return (name for _, _, names in os.walk("a") for name in names if name.endswith(suffix))


class Trouble(gymnasium.Env):
    observation_space = spaces.Dict(cue=spaces.Discrete(3, start=-1), time=spaces.MultiDiscrete([[5, 99]]))
    action_space = spaces.Discrete(3, start=-1)

    copies = 0

    def __init__(self, how="", independent=True):
        self.how = how
        self.layout = random.SystemRandom().randrange(99**4) if how == "unseeded_layout" else 0
        Trouble.copies += 1
        Path(f"{Trouble.copies}.copies").touch()
        self.metadata = {"independent_copies": True} if independent else {}

    def close(self):
        raise AttributeError("there is no window to close")

    def observe(self):
        return {"cue": self.cue, "time": np.array([[self.time, self.noise]])}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        assert os.sched_getaffinity(0) == CPUS  # which a simulator that started here would inherit
        self.armed = os.path.exists("armed") and any(files(".checkpoint"))
        self.time = 0
        self.noise = 0
        self.cue = int(self.np_random.integers(-1, 2))
        if self.how == "remembers" and seed == 7:  # as a physics engine may, which is not cleared between episodes
            self.layout += 1
        if self.how == "global":
            self.cue = random.choice([-1, np.random.randint(2)])
        return self.observe(), {}

    def step(self, action):
        assert self.action_space.contains(action) and self.time < 4
        self.time += 1
        reward = float(action == self.cue)
        if self.how == "unseeded":
            self.noise = random.SystemRandom().randrange(99)
        if self.how in ("unseeded_layout", "remembers"):
            self.noise = self.layout // 99 ** (self.time - 1) % 99
        how = self.how if self.armed else ""
        if how == "late_random":
            reward = random.random()
        if how == "late_numpy":
            reward = np.random.random()
        if how == "prints":
            print("x" * 10000, sys.stdin.read())
            os.write(1, b"\x00" * 100)
        if how == "raises":
            raise KeyError("no such lever")
        if how == "exits":
            sys.exit(0)
        if how == "dies":
            print("last words")
            os._exit(3)
        if how == "hangs":
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
            Path("hanging").touch()
            re.match("(a*)*b", "a" * 99)  # in C, where no other thread of Python runs
        if how == "leaves":
            self.cue = 2
        reward = {"nan": np.nan, "generous": 9.0, "words": "well done"}.get(how, reward)
        return self.observe(), reward, self.time >= 4, False, {}


class PaysWhenCutOff(gymnasium.Wrapper, gymnasium.utils.RecordConstructorArgs):
    def __init__(self, env):
        gymnasium.utils.RecordConstructorArgs.__init__(self)
        gymnasium.Wrapper.__init__(self, env)

    def step(self, action):
        seen, _, terminated, truncated, info = super().step(action)
        return seen, float(truncated), terminated, truncated, info


class SharedCount(PaysWhenCutOff):
    steps = 0

    def reset(self, **keywords):
        SharedCount.steps = 0
        return super().reset(**keywords)

    def step(self, action):
        SharedCount.steps += 1
        seen, _, terminated, truncated, info = super().step(action)
        return seen, SharedCount.steps % 97 / 97, terminated, truncated, info


CART_POLE = gymnasium.spec("CartPole-v1").entry_point
gymnasium.register("Counted-v0", CART_POLE, additional_wrappers=(SharedCount.wrapper_spec(),))
gymnasium.register("Trouble-v0", Trouble)
gymnasium.register("Wrapped-v0", Trouble, additional_wrappers=(PaysWhenCutOff.wrapper_spec(),))

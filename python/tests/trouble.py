"""An environment for the tests, which misbehaves in the way that its option says.

Most faults begin only once the file `armed` and a checkpoint exist.
"""

import os
import random
import re
import subprocess
import sys
import time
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

    copies = 0  # that are open
    shared = random.Random()

    def __init__(self, how="", costly=False):
        self.how = how
        self.layout = random.SystemRandom().randrange(99**4) if how == "unseeded_layout" else 0
        Trouble.copies += 1
        Path(f"{Trouble.copies}.copies").touch()
        assert how != "single" or Trouble.copies == 1
        until = time.process_time() + 0.06
        while costly and time.process_time() < until:
            pass

    def close(self):
        Trouble.copies -= 1

    def observe(self):
        return {"cue": self.cue, "time": np.array([[self.time, self.noise]])}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        assert os.sched_getaffinity(0) == CPUS  # which a simulator that started here would inherit
        self.armed = os.path.exists("armed") and any(files(".checkpoint"))
        self.time = 0
        self.noise = 0
        self.cue = int(self.np_random.integers(-1, 2))
        if self.how == "global":
            self.cue = random.choice([-1, np.random.randint(2)])
        if self.how == "shared":
            self.shared.seed(seed)
        return self.observe(), {}

    def step(self, action):
        assert self.action_space.contains(action) and self.time < 4
        self.time += 1
        reward = float(action == self.cue)
        if self.how == "unseeded":
            self.noise = random.SystemRandom().randrange(99)
        if self.how == "unseeded_layout":
            self.noise = self.layout // 99 ** (self.time - 1) % 99
        if self.how == "shared":
            reward = self.shared.random()
        if self.how == "slow":
            time.sleep(0.0002)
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


gymnasium.register("Trouble-v0", Trouble)
gymnasium.register("Wrapped-v0", Trouble, additional_wrappers=(PaysWhenCutOff.wrapper_spec(),))

"""Times a whole `evocog run gymnasium` beside a plain Python loop that plays the same episodes, in CPU seconds.

    python bench/python/gymnasium_run.py PROGRAM ID [ARGUMENTS OF THE RUN]

The run is made twice. The second time, its environments import this module, which writes down their seeds and actions.
The environment must have Discrete actions. It needs Linux and psutil.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gymnasium
import psutil

FOLDER = "EPISODES_FOLDER"


class Logged(gymnasium.Wrapper):
    """Writes a line for each episode that ends: its seed, and then its actions."""

    def reset(self, *, seed=None, options=None):
        self.episode = [seed]
        return super().reset(seed=seed, options=options)

    def step(self, action):
        self.episode.append(int(action))
        result = super().step(action)
        if result[2] or result[3]:
            with Path(os.environ[FOLDER], f"{os.getpid()}.log").open("a") as log:
                print(json.dumps(self.episode), file=log)
        return result


def run_seconds(program: str, name: str, out: Path, arguments: list[str]) -> tuple[float, float]:
    """Returns the time of the program itself, which includes measuring and the report, and that of its children."""
    line = [program, "run", "gymnasium", f"--set=world.id={name}", f"--output={out}", *arguments]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        times = psutil.Process(process.pid).cpu_times()
    if process.returncode != 0:
        sys.exit(process.returncode)
    return times.user + times.system, times.children_user + times.children_system


def replay(name: str, folder: Path) -> tuple[int, float]:
    """Returns the steps of the logged episodes, and the time that Python alone takes for them."""
    env = gymnasium.make(name)
    steps = 0
    seconds = 0.0
    for log in folder.glob("*.log"):
        for line in log.read_text().splitlines():
            seed, *actions = json.loads(line)
            began = time.process_time()
            env.reset(seed=seed)
            total = 0.0
            for action in actions:
                _, reward, terminated, truncated, _ = env.step(action)
                total += float(reward)
                if terminated or truncated:
                    break
            seconds += time.process_time() - began
            steps += len(actions)
    return steps, seconds


def main(program: str, name: str, *arguments: str) -> None:
    here = Path(__file__).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ |= {"EVOCOG_PYTHON": sys.executable, "PYTHONPATH": str(here.parent), FOLDER: scratch}
        own, children = run_seconds(program, name, folder / "timed", [*arguments])
        run_seconds(program, f"{here.stem}:{name}", folder / "logged", [*arguments, f"--allow-import={here.stem}"])
        if len({(folder / run / "generations.csv").read_text() for run in ("timed", "logged")}) != 1:
            sys.exit("the two runs differ")
        steps, alone = replay(name, folder)
    print(f"{steps} trial-steps: evocog {own:.1f} s, its children {children:.1f} s, Python alone {alone:.1f} s")
    print(f"ratio {(own + children) / alone:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
else:
    for spec in gymnasium.registry.values():
        spec.additional_wrappers += (Logged.wrapper_spec(),)

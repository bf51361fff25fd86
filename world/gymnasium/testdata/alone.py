"""Plays an environment in Python alone, for tests and benchmarks to compare with.

The argument is its id. Each line of input is JSON with seeds and a list of actions for each, and gets a line in reply.
"""

import json
import sys
import time

import gymnasium
import numpy as np


def play(env: gymnasium.Env, request: dict) -> dict:
    is_box = isinstance(env.action_space, gymnasium.spaces.Box)
    episodes = []
    seconds = 0.0
    for seed, numbers in zip(request["Seeds"], request["Actions"], strict=True):
        actions = [np.array([number], np.float32) if is_box else int(number) for number in numbers]
        began = time.process_time()
        seen, _ = env.reset(seed=seed)
        total = 0.0
        steps = 0
        for action in actions:
            seen, reward, terminated, truncated, _ = env.step(action)
            total += float(reward)
            steps += 1
            if terminated or truncated:
                break
        seconds += time.process_time() - began
        ended = bool(terminated or truncated)
        episodes.append({"Return": total, "Steps": steps, "Ended": ended, "Last": np.ravel(seen).tolist()})
    return {"Episodes": episodes, "Seconds": seconds}


def main() -> None:
    env = gymnasium.make(sys.argv[1])
    for line in sys.stdin:
        print(json.dumps(play(env, json.loads(line))), flush=True)


main()

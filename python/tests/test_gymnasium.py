import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

import evocog

SMALL = {"generations": 6, "population": 12, "replicates": 1, "world.trials": 4, "measure.repeats": 4}
TROUBLE = {**SMALL, "world.id": "trouble:Trouble-v0", "world.score_range": [0, 4], "world.hide": ["time0"]}


def run(out, how="", settings=None, **options):
    settings = {**TROUBLE, "world.options": [f"how={how}"], **(settings or {})}
    return evocog.run("gymnasium", out, settings, **{"allow_import": "trouble", "no_report": True, **options})


def tables(run):
    return {path.name: path.read_bytes() for path in run.path.glob("*.csv")}


def start(out, how, *more):
    """Starts the command, in a process group of its own as under a shell."""
    shutil.copy(Path(__file__).with_name("trouble.py"), ".")
    settings = [f"--set={key}={value}" for key, value in {**TROUBLE, "world.options": f"how={how}"}.items()]
    line = [evocog.program(), "run", "gymnasium", "-o", out, "--allow-import=trouble", *settings, *more]
    return subprocess.Popen(line, start_new_session=True, stderr=subprocess.PIPE, text=True)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def are_gone(processes):
    return not any(p.pid == other.pid and other.info["status"] != "zombie" for other in listed() for p in processes)


def listed():
    return psutil.process_iter(["status"])


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("undisturbed"))
        return tables(run("a", workers=1))


def test_printing_and_workers_change_nothing(undisturbed):
    Path("armed").touch()
    assert tables(run("a", "prints", workers=3, checkpoint_every="1ns")) == undisturbed


def test_global_generators_are_seeded_too():
    assert tables(run("a", "global", workers=1)) == tables(run("b", "global", workers=2))


def most_copies():
    """Returns how many copies of the environment one process had at once, since the last call."""
    marks = list(Path().glob("*.copies"))
    for mark in marks:
        mark.unlink()
    return len(marks)


@pytest.mark.parametrize("how", ["", "global", "late_random", "late_numpy"])
def test_batches_change_no_table(how):
    """An environment that says its copies are independent may be wrong about that, from the start or later."""
    Path("armed").touch()
    options = {"workers": 1, "checkpoint_every": "1ns"}
    alone = tables(run("a", settings={"world.options": [f"how={how}", "independent=false"]}, **options))
    assert most_copies() == SMALL["world.trials"]
    shutil.rmtree("a")
    assert tables(run("a", how, **options)) == alone
    assert most_copies() >= 32


def test_a_module_may_have_changed_a_known_environment():
    """So it is not batched. This wrapper pays by the steps that all the copies have taken since a reset."""
    settings = {**SMALL, "world.id": "trouble:Counted-v0", "world.steps": 5, "world.score_range": [0, 5]}
    runs = [evocog.run("gymnasium", f"a{n}", settings, allow_import="trouble", workers=n) for n in (1, 3)]
    assert tables(runs[0]) == tables(runs[1])


def test_a_wrapper_around_the_time_limit_sees_the_truncation():
    got = run("a", settings={"world.id": "trouble:Wrapped-v0", "world.steps": 3})
    assert got.summary.fitness[0] == 1 / 4


@pytest.mark.parametrize(
    ("how", "want"),
    [
        ("raises", r"in step 1: KeyError: 'no such lever' \(.*trouble.py, line \d+\)"),
        ("exits", "SystemExit"),
        ("dies", r"(?s)exit status 3.*last words"),
        ("hangs", "no answer for 2 s.*EVOCOG_PYTHON_TIMEOUT"),
        ("nan", r"with seed \d+, in step 1: the reward is NaN"),
        ("words", "want a number as the reward"),
        ("leaves", "cue is 2, which is not in its space"),
        ("generous", "the return is 36, outside the range from 0 to 4"),
    ],
)
def test_a_failure_is_explained_and_the_run_resumes(how, want, undisturbed, monkeypatch):
    Path("armed").touch()
    with monkeypatch.context() as patch:
        if how == "hangs":
            patch.setenv("EVOCOG_PYTHON_TIMEOUT", "2")
        with pytest.raises(evocog.Error, match=want):
            run("a", how, workers=1, checkpoint_every="1ns")
    assert list(Path("a").rglob("*.checkpoint"))
    Path("armed").unlink()
    assert tables(run("a", how)) == undisturbed


def test_what_cannot_be_scored_is_refused_at_once():
    for how in ("unseeded", "remembers"):
        with pytest.raises(evocog.InputError, match="two different episodes, so"):
            run("a", how)
    with pytest.raises(evocog.InputError, match="two different episodes in two processes"):
        run("a", "unseeded_layout")
    with pytest.raises(evocog.InputError, match="set world.score_range"):
        run("a", settings={"world.score_range": []})
    with pytest.raises(evocog.InputError, match="Did you mean: `CartPole`"):
        evocog.run("gymnasium", "a", {"world.id": "CartPol-v1"})
    assert not Path("a").exists()


def test_no_process_outlives_a_kill_even_if_it_hangs(undisturbed):
    Path("armed").touch()
    with start("a", "hangs", "--workers=2", "--checkpoint-every=1ns") as program:
        wait_until(Path("hanging").exists)
        children = psutil.Process(program.pid).children(recursive=True)
        program.kill()
    assert len(children) >= 3
    wait_until(lambda: are_gone(children))
    Path("armed").unlink()
    assert tables(run("a", "hangs")) == undisturbed


def test_a_schedulers_signal_to_every_process_saves_a_checkpoint():
    with start("a", "", "--set=generations=1000000", "--workers=1") as program:
        wait_until(lambda: list(Path("a").rglob("*.journal")))
        children = psutil.Process(program.pid).children(recursive=True)
        for pid in [child.pid for child in children] + [program.pid]:
            os.kill(pid, signal.SIGTERM)
        assert "stopped" in program.stderr.read()
    assert list(Path("a").rglob("*.checkpoint"))
    assert are_gone(children)


def test_someone_elses_folder_runs_no_code(monkeypatch):
    folder = run("theirs").path
    Path("imported").unlink()
    monkeypatch.chdir(folder)
    shutil.copy(Path(__file__).with_name("trouble.py"), ".")
    for module in ("gymnasium", "numpy", "json", "linecache", "sitecustomize"):
        Path(module + ".py").write_text("open('imported', 'w')")
    for call in (
        lambda: evocog.run("experiment.toml"),
        lambda: evocog.inspect("."),
        lambda: evocog.inspect(".", allow_import="another"),
        lambda: evocog.evaluate(".", "../again"),
    ):
        with pytest.raises(evocog.InputError, match=re.escape("add allow_import='trouble'")):
            call()
    assert len(evocog.report(".").summary) == 1
    evocog.run("gymnasium", "../mine", SMALL, no_report=True)
    assert not Path("imported").exists()


def test_a_report_needs_no_python(monkeypatch, capsys):
    first = evocog.run("gymnasium", "a", {**SMALL, "world.hide": [1, 3]})
    assert {"r_velocity", "r_angular_velocity"} <= set(first.summary)
    assert "CartPole-v1 in Gymnasium" in first._repr_html_()
    assert evocog.inspect(first).fitness == first.summary.fitness[0]
    want = tables(first)
    for path in [*first.path.glob("*.csv"), first.path / "report.html"]:
        path.unlink()
    monkeypatch.setenv("EVOCOG_PYTHON", "no-such-python")
    assert tables(evocog.report(first)) == want
    assert (first.path / "report.html").exists()
    assert "set EVOCOG_PYTHON" in capsys.readouterr().err

import builtins
import time

import numba

from topiclab.stopwatch import loading, timed


def test_loading_is_left_out_and_work_is_not(tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import time\ntime.sleep(1)\n")
    monkeypatch.syspath_prepend(tmp_path)
    seconds, usual = {}, builtins.__import__
    with timed(seconds, "all"):
        with timed(seconds, "loading"):
            import slow_library  # noqa: F401

            with loading:
                time.sleep(1)
        time.sleep(0.2)
    assert seconds["loading"] < 0.5 and seconds["all"] >= 0.2
    assert builtins.__import__ is usual


def test_compiling_is_left_out():
    seconds, start = {}, time.perf_counter()
    with timed(seconds, "fit"):
        numba.njit(lambda count: sorted([step % 7 for step in range(count)]))(9)
    assert seconds["fit"] < (time.perf_counter() - start) / 2

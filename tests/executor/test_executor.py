import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from topiclab import executor
from topiclab.errors import InputError
from topiclab.executor import Failure, cache_here, map_tasks, on_cluster, run_tasks
from topiclab.progress import Progress


@pytest.fixture
def work():
    # Nested, so that it reaches the workers as code: they cannot import this module.
    def work(shared, item, progress):
        if item == "refuse":
            raise InputError("Too few posts.")
        if item == "bug":
            raise KeyError("ours")
        if item == "always die":
            os._exit(1)
        if item == "die once" and not shared["marker"].exists():
            shared["marker"].touch()
            os._exit(1)
        return shared["prefix"] + item

    return work


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setenv("TOPICLAB_THREADS", "2")
    monkeypatch.setattr(executor, "_BYTES_PER_PROCESS", 1)


@pytest.mark.parametrize("where", ["in turn", "threads", "processes", "cluster"])
def test_every_place_gives_the_same_outputs_and_a_failure_stops_nothing(where, work, two_cores, request):
    address = request.getfixturevalue("cluster").scheduler_address if where == "cluster" else None
    shares = []
    with on_cluster(address):
        progress = Progress(lambda done, _: shares.append(done))
        items = ["a", "refuse", "b", "bug", "c"]
        outputs = dict(run_tasks(work, {"prefix": ">"}, items, progress, locally="in turn" if address else where))
    assert [outputs[place] for place in (0, 2, 4)] == [">a", ">b", ">c"]
    assert outputs[1] == Failure("Too few posts.")
    assert "KeyError" in outputs[3].message and "Traceback" in outputs[3].trace
    assert shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize("where", ["processes", "cluster"])
def test_a_dead_worker_loses_nothing_but_a_task_that_always_kills_it(where, work, two_cores, request, tmp_path):
    address = request.getfixturevalue("cluster").scheduler_address if where == "cluster" else None
    shared = {"prefix": ">", "marker": tmp_path / "died"}
    with on_cluster(address):
        outputs = dict(run_tasks(work, shared, ["a", "die once", "b", "always die", "c"], locally="processes"))
    assert shared["marker"].exists()
    assert "ended unexpectedly" in outputs.pop(3).message
    assert outputs == {0: ">a", 1: ">die once", 2: ">b", 4: ">c"}


def test_a_process_that_grows_keeps_what_is_shared(two_cores):
    def work(held, item, _):
        held.append(b"x" * 350_000_000 if len(held) == 1 else None)
        time.sleep(1.1 * (len(held) == 2))  # loky looks at the memory once a second
        return held[0]

    assert map_tasks(work, ["shared"], range(4), locally="processes") == ["shared"] * 4


def test_an_output_lost_with_its_worker_is_not_waited_for(cluster, tmp_path):
    def work(marker, *_):
        class DiesWhenFetched:
            def __reduce__(self):
                os._exit(1)

        if marker.exists():
            os._exit(1)
        marker.touch()
        return DiesWhenFetched()

    with on_cluster(cluster.scheduler_address), pytest.raises(InputError, match="ended unexpectedly"):
        map_tasks(work, tmp_path / "ran", [0])


def test_a_process_that_dies_between_tasks_is_replaced(two_cores):
    outputs = []
    for _, pid in run_tasks(lambda *_: os.getpid(), None, range(5), locally="processes"):
        if not outputs:
            os.kill(pid, signal.SIGTERM)
            time.sleep(0.5)
        outputs.append(pid)
    assert len(outputs) == 5 and outputs.count(outputs[0]) == 1 and all(isinstance(pid, int) for pid in outputs)


@pytest.mark.parametrize("where", ["threads", "processes", "cluster"])
def test_the_first_failure_of_a_map_stops_the_tasks_that_wait(where, two_cores, request, tmp_path):
    def work(folder, item, _):
        if item == 0:
            raise InputError("Too few posts.")
        time.sleep(0.2)
        (folder / str(item)).touch()

    address = request.getfixturevalue("cluster").scheduler_address if where == "cluster" else None
    with on_cluster(address), pytest.raises(InputError, match="Too few posts"):
        map_tasks(work, tmp_path, range(100), locally="in turn" if address else where)
    assert len(list(tmp_path.iterdir())) < 99


def test_map_keeps_the_order_and_raises(work):
    assert map_tasks(work, {"prefix": ""}, list("abcdefg"), locally="threads") == list("abcdefg")
    assert map_tasks(work, None, []) == []
    with pytest.raises(InputError, match="Too few posts"):
        map_tasks(work, {"prefix": ""}, ["a", "refuse"])
    with pytest.raises(RuntimeError, match="KeyError"):
        map_tasks(work, {"prefix": ""}, ["bug"])


def test_a_worker_uses_its_own_cache(cluster, tmp_path):
    assert cache_here(tmp_path) == tmp_path
    with on_cluster(cluster.scheduler_address):
        [used] = map_tasks(lambda cache, *_: cache_here(cache), tmp_path, [0])
    assert used != tmp_path and used.name == "topiclab-cache"


def test_the_pool_ends_when_its_owner_is_killed(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "import os, time\n"
        "from topiclab import executor\n"
        "executor.pool_size = lambda tasks: 2\n"
        "def work(*_):\n"
        "    os.write(1, b'%d\\n' % os.getpid())\n"
        "    time.sleep(600)\n"
        "executor.map_tasks(work, None, [0, 1], locally='processes')\n"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(executor.__file__).parents[1]), "TOPICLAB_THREADS": "2"}
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, env=environment) as owner:
        workers = [psutil.Process(int(owner.stdout.readline())) for _ in range(2)]
        owner.kill()
        assert owner.stdout.read() == b""  # returns when the last process that holds the pipe has ended
    time.sleep(0.2)
    assert all(not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE for worker in workers)


def test_plain_messages_when_there_is_no_cluster_to_use(impose, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(executor, "CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        for wrong in (address, "nonsense://127.0.0.1", "127.0.0.1:port"):
            with pytest.raises(InputError, match="No Dask scheduler answers"), on_cluster(wrong):
                pass
        impose(sources=False)
        with pytest.raises(InputError, match="only the teacher"), on_cluster(address):
            pass
        impose()
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "distributed", None)
            with pytest.raises(InputError, match="not installed"), on_cluster(address):
                pass
    monkeypatch.setattr(executor, "CONNECT_SECONDS", 3)
    local = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}, "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=0, **local) as empty,
        pytest.raises(InputError, match="has no workers"),
        on_cluster(empty.scheduler_address),
    ):
        pass


@pytest.mark.parametrize(("gone", "message"), [("workers", "workers have gone"), ("scheduler", "was lost")])
def test_a_cluster_that_goes_away_is_reported_and_not_waited_for(gone, message, work, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(executor, "WORKERLESS_SECONDS", 0)
    monkeypatch.setattr(executor, "CONNECT_SECONDS", 3)
    local = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}, "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp://", **local) as own,
        on_cluster(own.scheduler_address),
    ):
        own.scale(0)
        own.sync(own._correct_state)
        with pytest.raises(InputError, match=message):
            if gone == "scheduler":
                own.close()
            map_tasks(work, {"prefix": ""}, ["a"])

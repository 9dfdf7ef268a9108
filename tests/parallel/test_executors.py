import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from xlgen.corpus.executors import open_executor
from xlgen.errors import XlgenError
from xlgen.parallel import cluster
from xlgen.parallel.shards import map_shards

SLEEPER = """
import os, time
from xlgen.corpus.executors import open_executor
from xlgen.parallel.shards import map_shards
try:
    with open_executor(workers=1) as executor:
        print(executor.submit(os.getpid).result(), flush=True)
        list(map_shards(time.sleep, [600, 600], executor))
except KeyboardInterrupt:
    pass
"""


def test_one_shard_starts_no_process():
    with open_executor() as executor:
        assert list(map_shards(lambda _: os.getpid(), [0], executor)) == [os.getpid()]


def test_workers_keep_the_order_and_use_one_thread(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    with open_executor(workers=2) as executor:
        assert list(map_shards(abs, range(0, -50, -1), executor)) == list(range(50))
        assert executor.submit(os.getenv, "OPENBLAS_NUM_THREADS").result() == "1"
        assert executor.submit(print, "a stray line").result() is None


def test_an_error_in_a_shard_reaches_the_caller():
    with pytest.raises(ValueError, match="many"), open_executor() as executor:
        list(map_shards(int, ["1", "many"], executor))


def test_a_dead_worker_is_reported():
    with pytest.raises(XlgenError, match=r"died \(status 3\)"), open_executor() as executor:
        list(map_shards(os._exit, [3, 3], executor))


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_the_workers_follow_the_allowed_cores():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        with open_executor() as executor:
            assert executor.workers == 1
    finally:
        os.sched_setaffinity(0, allowed)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_workers_end_quietly_with_their_parent(ending):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    script = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler){SLEEPER}"
    with subprocess.Popen([sys.executable, "-c", script], start_new_session=True, **pipes) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        time.sleep(0.1)  # into the task
        os.killpg(parent.pid, ending)
        assert parent.communicate(timeout=60) == (b"", b"")  # the worker holds standard error open while it lives


def test_a_cluster_survives_the_loss_of_a_worker(dask_cluster):
    with dask_cluster.killing_a_worker(), open_executor(dask_cluster.address) as executor:
        assert list(map_shards(time.sleep, [0.2] * 4, executor)) == [None] * 4
        assert list(map_shards(list, [(len, "ab"), ("c",)], executor)) == [[len, "ab"], ["c"]]


def test_the_cluster_listens_on_loopback_alone(dask_cluster):
    sockets = [socket for child in psutil.Process().children() for socket in child.net_connections()]
    assert {socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_a_worker_with_other_code_is_refused_at_the_start_and_later(dask_cluster, monkeypatch):
    with pytest.raises(XlgenError, match="and this machine 9.9"), open_executor(dask_cluster.address) as executor:
        monkeypatch.setattr(cluster, "_identity", lambda: "9.9")
        executor.submit(int).result()
    with pytest.raises(XlgenError, match="worker at tcp://.* runs xlgen"), open_executor(dask_cluster.address):
        pass


def test_the_loss_of_the_last_worker_is_reported(dask_cluster, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 0)
    try:
        with pytest.raises(XlgenError, match="last worker"), open_executor(dask_cluster.address) as executor:
            executor.submit(int).result()
            dask_cluster.kill_worker()
            dask_cluster.kill_worker()
            list(map_shards(abs, range(4), executor))
    finally:
        dask_cluster.restore()

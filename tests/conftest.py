import json
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import pytest
from hypothesis import settings

import xlgen

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cli():
    """Run the real command; it must succeed unless `fails` is set, and never print a traceback."""

    def run(*arguments, stdin=None, fails=False):
        command = [sys.executable, "-m", "xlgen", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode != 0) == fails, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def english():
    """The bundled model, from English."""
    return xlgen.load(source="en")


@pytest.fixture(scope="session")
def italian():
    return xlgen.load(source="it")


class DaskCluster:
    """A real scheduler and two workers, each a process of its own, on loopback alone."""

    def __init__(self, folder):
        from distributed import Client

        self._folder, self._workers = folder, {}
        file = folder / "scheduler.json"
        self._scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert self._scheduler.poll() is None, (folder / "log").read_text()
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]
        self._client = Client(self.address, set_as_default=False)

    def restore(self):
        """Bring the workers back to two."""
        while len(self._workers) < 2:
            name = f"worker-{time.monotonic_ns()}"
            options = ("--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", self._folder)
            self._workers[name] = self._start("worker", self.address, *options)
        while self._names().keys() != self._workers.keys():
            assert all(worker.poll() is None for worker in self._workers.values()), (self._folder / "log").read_text()
            time.sleep(0.05)

    def kill_worker(self, name=None):
        worker = self._workers.pop(name or next(iter(self._workers)))
        worker.kill()
        worker.wait()

    @contextmanager
    def killing_a_worker(self):
        """Kill the first worker that is given a task within the block; fail if none is. It is replaced afterwards."""
        is_over, names = threading.Event(), self._names()

        def watch():
            while not is_over.wait(0.005):
                tasks = self._client.processing()
                if busy := [name for name, address in names.items() if tasks.get(address)]:
                    return self.kill_worker(busy[0])
            return None

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield
        finally:
            is_over.set()
            watcher.join()
            survivors = len(self._workers)
            self.restore()
        assert survivors == 1, "no task reached the cluster"

    def close(self):
        self._client.close()
        for process in (*self._workers.values(), self._scheduler):
            process.kill()
            process.wait()

    def _names(self):
        workers = self._client.sync(self._client.scheduler.identity)["workers"]
        return {worker["name"]: address for address, worker in workers.items()}

    def _start(self, role, *arguments):
        # Without a dashboard, Dask still serves a health page: on every interface, unless it is given an address.
        loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *map(str, arguments), *loopback]
        with (self._folder / "log").open("a") as log:
            return subprocess.Popen(command, stdout=log, stderr=log)


@pytest.fixture(scope="session")
def dask_cluster(tmp_path_factory):
    """Pass `.address` as the scheduler. `with dask_cluster.killing_a_worker():` loses one worker in mid-task."""
    cluster = DaskCluster(tmp_path_factory.mktemp("dask"))
    try:
        cluster.restore()
        yield cluster
    finally:
        cluster.close()

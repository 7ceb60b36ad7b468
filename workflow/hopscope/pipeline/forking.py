"""Starting local jobs as forks of one process that has imported their libraries once.

Imports are most of a short job's time. A job starts afresh if it runs a user's code, has several threads, or
has an environment or container of its own; and outside Linux, where a fork after these imports is not safe.
With HOPSCOPE_FORK=0 in the environment, every job starts afresh. So it does under a Snakemake that lacks the
names that this module replaces, which only saves time.
"""

import atexit
import gc
import json
import os
import re
import runpy
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from typing import Any

_IMPORTS = re.compile(r"^(?:from|import) ([\w.]+)", re.MULTILINE)
# Slow libraries that many jobs import only as they go, so that no script's first lines name them.
_LIBRARIES = ("snakemake.logging", "pandas", "pyarrow.dataset", "pyarrow.parquet", "gensim.models")
# Snakemake sets these for a job. The libraries read the first kind as they are imported.
_THREADS = ("OMP_NUM", "GOTO_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMEXPR_NUM")
# A new process faults in every page of each array, until glibc has raised its thresholds to these.
_MALLOC = f"glibc.malloc.mmap_threshold={2**25}:glibc.malloc.trim_threshold={2**26}:glibc.malloc.hugetlb=1"
_FEWEST_JOBS = 4  # the server takes as long to start as about three jobs
_FOLDERS = ("TMPDIR", "TMP", "TEMPDIR", "TEMP")


def keep_one_timer() -> None:
    """Snakemake starts a timer that renews itself after every job, and hundreds of those fill a core."""
    with suppress(ImportError, AttributeError):
        from snakemake.scheduling.job_scheduler import JobScheduler

        start_timer, due = JobScheduler._schedule_reevalutation, 0.0

        def unless_pending(scheduler: Any, delay: float) -> None:
            nonlocal due
            if (now := time.monotonic()) >= due:
                due = now + delay
                start_timer(scheduler, delay)

        JobScheduler._schedule_reevalutation = unless_pending


def fork_jobs(job_count: int) -> None:
    """Start the server and send jobs to it. Snakemake's main process calls this before its first job."""
    if sys.platform == "linux" and os.environ.get("HOPSCOPE_FORK") != "0" and job_count >= _FEWEST_JOBS:
        with suppress(ImportError, AttributeError):
            _send_jobs_to_server()


@cache
def _send_jobs_to_server() -> None:
    from snakemake.benchmark import benchmarked
    from snakemake.script import PythonScript

    execute_afresh = PythonScript.execute_script
    server, requests = _start_server()

    def execute(script: Any, path: str, edit: bool = False) -> None:
        modules = None
        with suppress(AttributeError):
            folder, watch = (
                script.resources.get("tmpdir"),
                partial(benchmarked, benchmark_record=script.bench_record),
            )
            modules = _modules_to_fork_with(script)
        if modules and server.poll() is None:
            _request(requests, [path, modules, folder], watch)
        else:
            execute_afresh(script, path, edit)

    PythonScript.execute_script = execute


def _modules_to_fork_with(script: Any) -> list[str] | None:
    modules = _IMPORTS.findall(script.source)
    ours = "hopscope.pipeline.job" in modules and script.params.get("model", {}).get("method") != "python"
    if not ours or script.threads > 1 or script.conda_env or script.container_img or script.env_modules:
        return None
    use = script.params.get("use")  # a use's scripts import its steps by name
    return [*modules, f"hopscope.uses.{use}.steps"] if use else modules


def _start_server() -> tuple[subprocess.Popen[bytes], socket.socket]:
    requests, servers_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with servers_end:
        server = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({servers_end.fileno()})"],
            pass_fds=[servers_end.fileno()],
            env={"GLIBC_TUNABLES": _MALLOC, **os.environ} | {f"{name}_THREADS": "1" for name in _THREADS},
        )
    atexit.register(server.wait)
    atexit.register(requests.close)  # runs first, and ends the server
    return server, requests


def _request(requests: socket.socket, job: list[Any], watch: Any) -> None:
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    status = -signal.SIGKILL.value  # of a job whose server or watcher was killed, and so says nothing
    with ours, suppress(ConnectionError):
        with theirs:
            socket.send_fds(requests, [json.dumps(job).encode()], [theirs.fileno()])
        if pid := ours.recv(32):
            with watch(int(pid)):
                ours.shutdown(socket.SHUT_WR)
                status = int(ours.recv(32) or status)
    if status:
        raise subprocess.CalledProcessError(status, f"{sys.executable} {job[0]}")


def serve(descriptor: int) -> None:
    """Fork a job for each request. Its parent is a watcher, which tells Snakemake how the job ended."""
    # These signals stop the jobs, and Snakemake stops the rest.
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)}
    with socket.socket(fileno=descriptor) as requests:
        reply, (path, _, folder) = _await_fork(requests)
    with reply:
        if job := os.fork():
            with suppress(OSError):  # Snakemake was killed
                reply.send(b"%d" % job)
                reply.recv(1)  # until its benchmark has found the process
                reply.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(job, 0)[1]))
            os._exit(0)
    for number, handler in handlers.items():
        signal.signal(number, handler)
    os.environ.update(dict.fromkeys(_FOLDERS if folder else (), folder))
    sys.argv[:] = [path]
    runpy.run_path(path, run_name="__main__")
    os._exit(0)  # its files are closed, and taking the libraries apart would double a short job


def _await_fork(requests: socket.socket) -> tuple[socket.socket, list[Any]]:
    """Return in a new process for each request. The server stays here until Snakemake ends."""
    gc.disable()  # imports leave many objects and next to no garbage
    _import(_LIBRARIES)
    import_module("numba").njit(lambda: 0)()  # its first call sets up the compiler
    while True:
        message, descriptors, _, _ = socket.recv_fds(requests, 2**16, 1)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG if message else 0)[0]:
                pass
        if not message:
            os._exit(0)
        job = json.loads(message)
        _import(job[1])
        if os.fork() == 0:
            gc.freeze()
            gc.enable()
            return socket.socket(fileno=descriptors[0]), job
        os.close(descriptors[0])


def _import(modules: Iterable[str]) -> None:
    for name in modules:
        with suppress(Exception):  # a job that needs it will meet the same error, and report it
            import_module(name)

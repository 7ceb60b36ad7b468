"""A one-node Slurm on loopback, with its own munge key, ports and state."""

import ipaddress
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

# Snakemake's job steps drop SLURM_CONF, so the config can only stand where Slurm looks by default.
CONFIG = Path("/etc/slurm/slurm.conf")
OTHER_CONFIGS = tuple(
    Path(folder, "slurm.conf") for folder in ("/etc/slurm-llnl", "/usr/local/etc", "/run/slurm/conf")
)
PATIENCE = 300
_PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch")
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_HEADER = "# Written by hopscope's cluster test. Remove it if that test is not running."
_SETTINGS = """\
ClusterName=hopscope
SlurmctldHost=localhost({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
AccountingStorageType=accounting_storage/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MessageTimeout=60
KillWait=5
MinJobAge=3600
NodeName=localhost NodeAddr={address} CPUs=4 RealMemory=16000
PartitionName=test Nodes=localhost Default=YES State=UP
"""


class RefusedError(Exception):
    """The test's Slurm cannot, or must not, start on this machine."""


class Job(NamedTuple):
    label: str
    state: str
    megabytes: int
    minutes: int
    threads: int


@contextmanager
def one_node_slurm(config=CONFIG, other_configs=OTHER_CONFIGS):
    """Yields the daemons' processes. Undoes each step on leaving, also after SIGTERM."""
    _refuse_unless_free([config, *other_configs])
    address = _loopback_address()
    with ExitStack() as undo:
        for number in _STOP_SIGNALS:
            undo.callback(signal.signal, number, signal.signal(number, _interrupt_once))
        # Not one of pytest's folders: munged insists on a short path that everybody may enter.
        folder = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix="hopscope-slurm-")))
        folder.chmod(0o755)
        for name in ("state", "spool"):
            (folder / name).mkdir()
        settings = _SETTINGS.format(folder=folder, address=address, ports=_free_ports(address))
        with config.open("x") as file:
            undo.callback(config.unlink)
            file.write(f"{_HEADER}\n{settings}")

        daemons = [undo.enter_context(_munge(folder))]
        daemons.append(undo.enter_context(_daemon(folder, "slurmctld", "-D", "-c")))
        daemons.append(undo.enter_context(_daemon(folder, "slurmd", "-D", "-N", "localhost")))
        _wait_for_node(daemons, folder)
        undo.callback(_cancel_jobs)
        yield daemons


def jobs_in(folder):
    """What Slurm was asked for by the jobs that were submitted from a folder, oldest first."""
    jobs = []
    for line in _ask("squeue", "--states=all", "--sort=i", "--format=%Z|%j %k|%T|%m|%l|%c").splitlines():
        workdir, label, state, memory, limit, threads = line.split("|")
        if Path(workdir) == folder:
            *hours, minutes, _ = map(int, limit.split(":"))
            megabytes = int(memory[:-1]) * {"M": 1, "G": 1024}[memory[-1]]
            jobs.append(Job(label, state, megabytes, 60 * sum(hours) + minutes, int(threads)))
    return jobs


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {PATIENCE} s for {what}.")
        time.sleep(0.3)


def _refuse_unless_free(configs):
    for config in [*filter(os.path.lexists, configs), os.environ.get("SLURM_CONF")]:
        if config:
            raise RefusedError(
                f"This machine has a Slurm config of its own, {config}, so nothing was started. "
                "Run the test in a container or a virtual machine."
            )
    if missing := [program for program in _PROGRAMS if not shutil.which(program)]:
        raise RefusedError(
            f"{', '.join(missing)} not found. On Debian, install munge, slurmctld, slurmd and slurm-client."
        )
    if os.geteuid() != 0:
        raise RefusedError(f"The test writes {configs[0]} and starts slurmd, so it must run as root.")


def _interrupt_once(number, frame):
    """pytest tears its fixtures down on KeyboardInterrupt. A second signal must not cut that short."""
    for other in _STOP_SIGNALS:
        signal.signal(other, lambda number, frame: None)
    raise KeyboardInterrupt


def _loopback_address():
    """Slurm listens either everywhere or on the address of the machine's name."""
    address = socket.gethostbyname(socket.gethostname())
    if not ipaddress.ip_address(address).is_loopback:
        raise RefusedError(
            f"Slurm would listen on {address}. In /etc/hosts, map {socket.gethostname()} to 127.0.0.1."
        )
    return address


def _free_ports(address):
    with socket.create_server((address, 0)) as one, socket.create_server((address, 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


@contextmanager
def _daemon(folder, *command):
    # In a session of its own, it outlives Ctrl-C for long enough to cancel the jobs.
    with (folder / f"{command[0]}.out").open("w") as log:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=folder, start_new_session=True
        )
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(60)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


@contextmanager
def _munge(folder):
    key, address = folder / "munge.key", folder / "munge.socket"
    key.touch(0o600)
    key.write_bytes(os.urandom(128))
    files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
    with _daemon(folder, "munged", "--foreground", f"--socket={address}", *files) as process:
        wait_until(lambda: _all_running([process], folder) and address.exists(), "munged")
        yield process


def _wait_for_node(daemons, folder):
    def idle():
        answer = subprocess.run(["sinfo", "--noheader", "--format=%T"], capture_output=True, text=True)
        return answer.stdout.strip() == "idle"

    wait_until(lambda: _all_running(daemons, folder) and idle(), "the node to be idle")


def _all_running(daemons, folder):
    for daemon in daemons:
        if daemon.poll() is not None:
            raise RuntimeError(f"{daemon.args[0]} ended:\n{(folder / f'{daemon.args[0]}.out').read_text()}")
    return True


def _cancel_jobs():
    """Jobs are not slurmd's children, and would outlive it."""
    subprocess.run(["scancel", "--partition=test"], check=True)
    wait_until(lambda: not _ask("squeue"), "the queue to empty")


def _ask(*command):
    return subprocess.run([*command, "--noheader"], capture_output=True, text=True, check=True).stdout

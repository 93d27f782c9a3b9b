"""Kills a node whose frame thread is stuck, so that launch respawns it.

The monitor is a separate process, because a thread that is stuck in native code can hold the GIL.
It runs this file as a script, which therefore imports only the standard library.
"""

from __future__ import annotations

import contextlib
import faulthandler
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

TIMEOUT_S = 4.0
POLL_INTERVAL_S = 0.25
_PROGRESS, _PROGRESS_MAY_BLOCK = b".", b"L"


class Watchdog:
    """Starts the monitor of this process. The main thread must call `report_progress`."""

    def __init__(self, timeout_s: float = TIMEOUT_S) -> None:
        self._token = _PROGRESS
        faulthandler.register(signal.SIGUSR1)
        read_end, self._pipe = os.pipe()
        os.set_blocking(self._pipe, False)
        command = [sys.executable, "-I", "-S", __file__, str(os.getpid()), str(timeout_s)]
        # In its own session, so that Ctrl-C does not end it before a node that ignores the signal.
        self._monitor = subprocess.Popen(command, stdin=read_end, start_new_session=True)
        os.close(read_end)

    def report_progress(self) -> None:
        """Reset the timeout. Call it several times a second."""
        with contextlib.suppress(BlockingIOError, BrokenPipeError):
            os.write(self._pipe, self._token)

    @contextlib.contextmanager
    def allow_blocking(self) -> Iterator[None]:
        """Meanwhile the main thread may block, as on the GIL during an import, but not spin."""
        self._token = _PROGRESS_MAY_BLOCK
        self.report_progress()
        try:
            yield
        finally:
            self._token = _PROGRESS
            self.report_progress()

    def close(self) -> None:
        os.close(self._pipe)
        self._monitor.wait()


class _Sample(NamedTuple):
    """The state letters of proc(5), and CPU seconds, of the main thread and of all threads."""

    main_state: str
    main_cpu_s: float
    states: set[str]
    cpu_s: float


def _read_stat(directory: Path) -> tuple[str, float]:
    fields = (directory / "stat").read_text().rpartition(")")[2].split()
    return fields[0], (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _read_sample(pid: int) -> _Sample:
    process, states = Path(f"/proc/{pid}"), set()
    for thread in (process / "task").iterdir():
        with contextlib.suppress(OSError):  # The thread has exited.
            states.add(_read_stat(thread)[0])
    return _Sample(*_read_stat(process / "task" / str(pid)), states, _read_stat(process)[1])


def _compute_stall_s(before: _Sample, after: _Sample, *, may_block: bool) -> float:
    """Return how much of one poll interval the main thread could have used to make progress."""
    if after.states & {"T", "t", "D"}:  # Suspended, in a debugger, or waiting for a disk.
        return 0.0
    if may_block or after.main_state == "R":
        return after.main_cpu_s - before.main_cpu_s
    if "R" in after.states:  # It may be waiting for a thread that is starved of CPU time.
        return min(after.cpu_s - before.cpu_s, POLL_INTERVAL_S)
    return POLL_INTERVAL_S


def _monitor_process(pid: int, timeout_s: float) -> None:
    """Read tokens from stdin until it closes, and kill `pid` after `timeout_s` of stall."""
    stall_s, may_block, previous = 0.0, True, None
    while stall_s < timeout_s:
        if select.select([0], [], [], POLL_INTERVAL_S)[0]:
            if not (tokens := os.read(0, 4096)):
                return
            stall_s, may_block, previous = 0.0, tokens.endswith(_PROGRESS_MAY_BLOCK), None
            continue
        sample = _read_sample(pid)
        stall_s += _compute_stall_s(previous or sample, sample, may_block=may_block)
        previous = sample
    message = f"the frame thread of pid {pid} was stuck for {timeout_s:g} s; killing the node"
    print(f"[ERROR] [watchdog]: {message}", file=sys.stderr, flush=True)
    os.kill(pid, signal.SIGUSR1)  # faulthandler prints every thread's stack.
    time.sleep(0.2)
    os.kill(pid, signal.SIGKILL)


if __name__ == "__main__":
    with contextlib.suppress(OSError):  # The node has exited, or the system has no /proc.
        _monitor_process(int(sys.argv[1]), float(sys.argv[2]))

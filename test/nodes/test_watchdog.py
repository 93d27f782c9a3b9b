"""The watchdog against real processes that spin, deadlock, load or are suspended."""

import signal
import time

import pytest
from support.ros import Process, build_script_command

PROGRAM = """
import ctypes, sys, threading, time
from texture_perception.nodes.watchdog import Watchdog

def spin_with_the_gil():
    sum(range(10**15))

def sleep_with_the_gil(seconds):
    ctypes.PyDLL(None).sleep(seconds)

def deadlock():
    mutex = ctypes.create_string_buffer(64)
    for _ in range(2):
        ctypes.PyDLL(None).pthread_mutex_lock(mutex)

def run_thread(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()

def report_progress_for(seconds):
    for _ in range(int(10 * seconds)):
        watchdog.report_progress()
        time.sleep(0.1)

watchdog = Watchdog(timeout_s=0.75)
report_progress_for(0.3)
print("started", flush=True)
"""


@pytest.mark.parametrize(
    ("statement", "function"),
    [
        ("spin_with_the_gil()", "spin_with_the_gil"),
        ("run_thread(spin_with_the_gil); report_progress_for(600)", "<module>"),
        ("deadlock()", "deadlock"),
        ("with watchdog.allow_blocking(): spin_with_the_gil()", "spin_with_the_gil"),
    ],
    ids=["busy loop", "another thread has the GIL", "deadlock", "busy loop while loading"],
)
def test_a_stuck_process_is_killed_with_its_stack(statement, function):
    process = Process(build_script_command(PROGRAM + statement))
    try:
        assert process.wait_for_exit() == -signal.SIGKILL
    finally:
        process.send_signal(signal.SIGKILL)
    assert "was stuck for 0.75 s" in process.log
    assert f"in {function}" in process.log


def test_a_load_that_holds_the_gil_is_not_killed():
    statement = """
with watchdog.allow_blocking():
    run_thread(sleep_with_the_gil, 2)
    report_progress_for(0.5)
"""
    assert Process(build_script_command(PROGRAM + statement)).wait_for_exit() == 0


def test_a_suspended_process_is_not_killed():
    process = Process(build_script_command(PROGRAM + "report_progress_for(1); watchdog.close()"))
    process.wait_for_log("started")
    process.send_signal(signal.SIGSTOP)
    time.sleep(2)
    process.send_signal(signal.SIGCONT)
    assert process.wait_for_exit() == 0


def test_a_process_that_is_starved_of_cpu_time_is_not_killed():
    statement = """
import os, subprocess
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
competitor = subprocess.Popen([sys.executable, "-c", "while True: pass"])
try:
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    end_s = time.monotonic() + 2
    while time.monotonic() < end_s:
        pass
finally:
    competitor.kill()
"""
    assert Process(build_script_command(PROGRAM + statement)).wait_for_exit() == 0

import os
import signal
import subprocess
import sys
import time

import pytest

# As in the command, SIGTERM unwinds like Ctrl-C. Workers start and end all the time, to meet it at any step.
BUSY = """
import sys, time
from agentic_mkdocs_plugin.cli.options import stopping_on_signals
from agentic_mkdocs_plugin.workers import in_parallel
def work(count):
    with in_parallel([lambda: time.sleep(0.002)] * count, 2) as results:
        list(results)
work(2)
try:
    with stopping_on_signals():
        print(flush=True)
        while True:
            work(int(sys.argv[1]))
except KeyboardInterrupt:
    pass
"""
FAILING = """
import os, sys
from agentic_mkdocs_plugin.workers import in_parallel
try:
    with in_parallel([lambda: 1, lambda: eval(sys.argv[1]), lambda: 3], 2) as results:
        print(*results)
except Exception as error:
    print(type(error).__name__, error)
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Workers are forked on Linux alone")


@pytest.mark.parametrize("tasks", [4, 400])
@pytest.mark.parametrize("to_group", [False, True])
def test_sigterm_ends_the_workers_in_silence(tasks, to_group):
    for delay in (0.01, 0.04, 0.09):
        arguments, pipe = [sys.executable, "-c", BUSY, str(tasks)], subprocess.PIPE
        with subprocess.Popen(arguments, stdout=pipe, stderr=pipe, start_new_session=True) as process:
            try:
                process.stdout.readline()
                time.sleep(delay)
                (os.killpg if to_group else os.kill)(process.pid, signal.SIGTERM)
                # A worker that stayed would keep the pipes open.
                assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 0)
            finally:
                process.kill()


@pytest.mark.parametrize(
    ("task", "printed"),
    [
        ("2", "1 2 3"),
        ("1 / 0", "ZeroDivisionError division by zero"),
        ("os.kill(os.getpid(), 9)", "UserError A worker was killed"),
    ],
)
def test_results_come_in_order_and_failures_reach_the_parent(task, printed):
    result = subprocess.run([sys.executable, "-c", FAILING, task], capture_output=True, text=True, timeout=60)
    assert (result.stdout.startswith(printed), result.stderr) == (True, "")

"""A fresh process for each measurement, so that its start-up and peak memory are its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
KAOS = ("-c", "import sys; from kaosgui.cli.main import main; sys.exit(main())")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    errors: str


def run(*command, cores=None, keep_output=True):
    pin = cores and (lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores]))
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=errors, cwd=ROOT, preexec_fn=pin
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = status
        output.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{errors.read()}")
        return Cost(seconds, usage.ru_maxrss / 1000, output.read() if keep_output else "", errors.read())


def kaos(*arguments):
    # Reading a table of hundreds of MB would raise this process's peak, which later children inherit.
    return run(sys.executable, *KAOS, *arguments, keep_output=False)


def ask(module, *arguments, cores=None):
    """The JSON that one of these benchmark modules prints."""
    return json.loads(run(sys.executable, "-m", f"tests.benchmarks.{module}", *arguments, cores=cores).output)


def best_of(times, work):
    """The seconds of the quickest run."""
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)

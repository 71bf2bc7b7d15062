"""Take every measurement. This process stays small, since its children start out with its peak memory."""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.benchmarks import features
from tests.benchmarks.features import FEATURES, NAME
from tests.benchmarks.processes import ask, kaos, run

LINEAR = [
    "search",
    "search, sorted by gene, no cap",
    "priority",
    "mCOPA",
    "pathways",
    "method ranks",
    "sample view",
]


def shared(path):
    return Path(os.environ["KAOS_REFERENCE_DATA"], path)


def files_of(size, folder):
    """The matrix and the samples file, made once."""
    matrix, samples = folder / f"{size}.tsv", folder / f"{size}.samples.tsv"
    if not samples.exists():
        run(sys.executable, "-m", "tests.benchmarks.cohorts", size, matrix, samples)
    return shared("data/gdsc_rma.tsv.gz") if size == "gdsc" else matrix, samples


def yardstick():
    """The seconds of the R script's stages, and of the whole."""
    cost = run(
        "Rscript",
        shared("reference/kaos_reference.R"),
        shared("data/gdsc_rma.tsv.gz"),
        shared("data/gdsc_rma.samples.tsv"),
    )
    return {stage: float(seconds) for stage, seconds in map(str.split, cost.errors.splitlines())} | {
        "whole": cost.seconds
    }


@contextmanager
def empty_database(store, folder):
    with tempfile.TemporaryDirectory(dir=folder) as home:
        os.environ["KAOS_HOME"] = home
        if store == "sqlite":
            yield Path(home, "bench.db")
        else:
            from tests.mariadb import private_server

            with private_server() as server:
                yield server.new_database().url


def measure(size, store, folder):
    matrix, samples = files_of(size, folder)
    with empty_database(store, folder) as db:
        importing = ask("window", db, NAME, matrix, samples)
    with empty_database(store, folder) as db:
        costs = {"import": kaos("import", matrix, "--samples", samples, "--name", NAME, "--db", db)}
    with empty_database(store, folder) as db:
        python = ask("features", db, matrix, samples)
        for feature in FEATURES:
            words = features.command(feature, folder=os.environ["KAOS_HOME"], **python["names"])
            costs[feature] = min(kaos(*words, "--db", db) for _ in range(3 if feature == "search" else 1))
        starts = [_start(db) for _ in range(3)]
        window = ask("window", db, NAME)
        engine, one_core = ask("engine", db, NAME), ask("engine", db, NAME, cores=1)
    return {
        "window": {step: min(start[step] for start in starts) for step in starts[0]}
        | importing["seconds"]
        | window["seconds"],
        "stall": importing["stalls"] | window["stalls"],
        "command": {feature: cost.seconds for feature, cost in costs.items()},
        "memory": {feature: cost.megabytes for feature, cost in costs.items()},
        "python": python["seconds"],
        "engine": engine["seconds"] | {"scan on one core": one_core["seconds"]["scan"]},
        "candidates": engine["candidates"],
    }


def _start(db):
    begun = time.time()
    return {step: clock - begun for step, clock in ask("start", "--db", db).items()}


def growth(folder):
    """How many times longer each linear step takes on ten times the genes, and on ten times the samples."""
    seconds = {}
    for size in ("tenth of the genes", "tenth of the samples", "tenfold"):
        with empty_database("sqlite", folder) as db:
            seconds[size] = ask("features", db, *files_of(size, folder), 3, *LINEAR)["seconds"]
    whole = seconds.pop("tenfold")
    return {
        size.split()[-1]: {step: whole[step] / tenth[step] for step in whole}
        for size, tenth in seconds.items()
    }


def against_pandas(folder):
    """For each orientation of a DepMap-sized file: the import's cost, and pandas' seconds to parse it."""
    found = {}
    for size in ("depmap", "depmap turned"):
        matrix, samples = files_of(size, folder)
        with empty_database("sqlite", folder) as db:
            ours = min(
                kaos("import", matrix, "--samples", samples, "--name", NAME, "--replace", "--db", db)
                for _ in range(2)
            )
        parse = "import sys, pandas, timeit\n"
        parse += "print(timeit.timeit(lambda: pandas.read_table(sys.argv[1], index_col=0), number=1))"
        theirs = min(float(run(sys.executable, "-c", parse, matrix).output) for _ in range(2))
        found["samples in rows" if "turned" in size else "genes in rows"] = (
            ours.seconds,
            ours.megabytes,
            theirs,
        )
    return found


def copa_memory(folder):
    matrix, samples = files_of("copa", folder)
    with empty_database("sqlite", folder) as db:
        kaos("import", matrix, "--samples", samples, "--name", NAME, "--db", db)
        # With no count quantile, nearly every gene is paired with every other.
        return max(
            kaos("copa", NAME, "--count-quantile", 0, *more, "--db", db).megabytes
            for more in ([], ["--table", "--permutations", 5])
        )

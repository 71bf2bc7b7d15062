"""Time every feature through the window, `kaos` and Python, and print the figures as Markdown.

It needs Linux, R and MariaDB, the reference data in KAOS_REFERENCE_DATA, and about 10 GB of disk.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import measuring, targets
from tests.benchmarks.processes import ask

SIZES = ("small", "gdsc", "depmap", "silent", "tcga")
STORES = ("sqlite", "mariadb")
TABLES = {
    "window": ("Window, in ms", 1000),
    "stall": ("Longest stall of the window, in ms", 1000),
    "command": ("`kaos`, in ms, start-up included", 1000),
    "python": ("Python, in ms", 1000),
    "memory": ("Peak memory of `kaos`, in MB", 1),
    "engine": ("Engine, in ms", 1000),
}


def table(title, header, rows):
    print(f"\n## {title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--stores", nargs="+", choices=STORES, default=STORES)
    parser.add_argument("--folder", type=Path, help="keep the synthetic files and the raw figures here")
    parser.add_argument(
        "--only-sizes", action="store_true", help="leave out growth, pandas and the papers' jobs"
    )
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    # An installed program starts from compiled files.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.folder or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        r, runs, rest = measuring.yardstick(), {}, {}
        for store in options.stores:
            for size in options.sizes:
                print(f"Measuring {size} on {store}", file=sys.stderr)
                runs[f"{size} {store}"] = measuring.measure(size, store, folder)
        if not options.only_sizes:
            rest["growth"], rest["pandas"] = measuring.growth(folder), measuring.against_pandas(folder)
            rest["papers"], rest["copa memory"] = ask("papers"), measuring.copa_memory(folder)
        (folder / "figures.json").write_text(json.dumps({"r": r, "runs": runs, "rest": rest}))

    print(f"Yardstick: kaos_reference.R takes {r['whole']:.1f} s on gdsc, with {os.cpu_count()} cores here.")
    checked = [target for run, found in runs.items() for target in targets.of_run(*run.split(), found, r)]
    checked += targets.of_the_rest(rest) if rest else []
    table("Targets", ("What", "Measured", "Target", ""), [target.row for target in checked])
    for front, (title, scale) in TABLES.items():
        columns = [found[front] for found in runs.values()]
        steps = dict.fromkeys(step for column in columns for step in column)
        rows = [
            (step, *(f"{scale * each[step]:,.0f}" if step in each else "" for each in columns))
            for step in steps
        ]
        table(title, ("", *runs), rows)


if __name__ == "__main__":
    main()

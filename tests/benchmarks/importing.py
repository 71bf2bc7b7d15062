"""Time a whole `kaos import` of a synthetic matrix against pandas.read_csv merely parsing it.

python tests/benchmarks/importing.py [--large] [--folder KEEP_THE_FILES_HERE]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

MOST_RATIO = 1.5
MOST_MB = 1000
REPEATS = 3  # The fastest run of each counts.
IMPORT = "import sys; from kaosgui.cli.main import main; sys.exit(main())"
PARSE = "import sys, pandas; pandas.read_csv(sys.argv[1], index_col=0)"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def write_matrix(path, genes, samples, samples_in_rows):
    """Values like DepMap's: log2(TPM + 1) to 7 decimals, a fifth of them zero."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc

    random = np.random.default_rng(1)
    across, down = [f"ACH-{at:06}" for at in range(samples)], [f"GENE{at} ({at})" for at in range(genes)]
    if samples_in_rows:
        across, down = down, across
    with path.open("w") as file:
        file.write("," + ",".join(across) + "\n")
        for name in down:
            values = np.maximum(random.normal(2.5, 3, len(across)), 0).round(7)
            cells = pa.FixedSizeListArray.from_arrays(pa.array(values).cast(pa.string()), len(across))
            file.write(f"{name},{pc.binary_join(cells.cast(pa.list_(pa.string())), ',')[0]}\n")


def run(code, *arguments):
    """Each run has a process of its own, start-up and all."""
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)], stderr=subprocess.PIPE)
    report = child.stderr.read().decode()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(report)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def measure(folder, genes, samples, samples_in_rows, against_pandas):
    orientation = "samples in rows" if samples_in_rows else "genes in rows"
    path = folder / f"{genes} x {samples}, {orientation}.csv"
    if not path.exists():
        write_matrix(path, genes, samples, samples_in_rows)
    imports, parses = [], []
    for _ in range(REPEATS if against_pandas else 1):
        with tempfile.TemporaryDirectory(dir=folder) as home:
            os.environ["KAOS_HOME"] = home
            imports.append(run(IMPORT, "import", path, "--name", "benchmark"))
        if against_pandas:
            parses.append(run(PARSE, path))
    ours = min(imports)
    line = f"{path.stem}: {ours.seconds:.1f} s ({ours.cpu_seconds:.1f} s CPU), {ours.megabytes:.0f} MB"
    is_met = ours.megabytes < MOST_MB
    if against_pandas:
        theirs = min(parses)
        ratio = ours.seconds / theirs.seconds
        line += f"; pandas {theirs.seconds:.1f} s ({theirs.cpu_seconds:.1f} s CPU); ratio {ratio:.2f}"
        is_met = is_met and ratio <= MOST_RATIO
    print(line + ("" if is_met else "  MISSED"), flush=True)
    return is_met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="the memory of 20,000 x 11,000 instead")
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    size = (20_000, 11_000) if options.large else (19_000, 1_700)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        met = [measure(folder, *size, turned, not options.large) for turned in (False, True)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

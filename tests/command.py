"""The `kaos` command, as a user runs it."""

import subprocess
import sys


def kaos(*arguments, status=0, cwd=None):
    script = "import sys; from kaosgui.cli.main import main; sys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)], capture_output=True, encoding="utf-8", cwd=cwd
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done

"""The script of both programs in the bundle. The name that it was started by says which to be."""

import sys
from pathlib import Path

if Path(sys.executable).stem.lower() == "kaos":
    from kaosgui.cli.main import main
else:
    from kaosgui.gui.app import main

sys.exit(main())

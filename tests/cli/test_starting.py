import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    "code", ["import helpers", "from helpers.cli import main; main(['--help'])"]
)
def test_starting_up_imports_nothing_heavy(code):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
    loaded = subprocess.check_output([sys.executable, "-c", report + code], text=True).split()
    assert "helpers" in loaded
    assert not {"torch", "pandas", "numpy", "sklearn"} & set(loaded)

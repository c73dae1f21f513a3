import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from command import ROOT, manual_examples

import tamiz


def test_the_stubs_match_the_module_and_are_marked_for_type_checkers(tmp_path: Path) -> None:
    package = Path(tamiz.__file__).parent
    stubtest = [sys.executable, "-m", "mypy.stubtest", "tamiz._native", "--mypy-config-file", str(ROOT / "mypy.ini")]

    subprocess.run(stubtest, cwd=tmp_path, check=True)
    assert (package / "py.typed").exists() and (package / "_native.pyi").exists()


def test_screening_imports_no_library_of_data_frames() -> None:
    script = "import sys, tamiz; tamiz.Engine().screen_all(['hola', None]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()

    assert {"tamiz", "pandas", "polars", "numpy", "pyarrow"} & set(modules) == {"tamiz"}


def test_the_version_is_the_commands() -> None:
    version = subprocess.check_output([os.environ["TAMIZ_PROGRAM"], "--version"], text=True)
    assert version.split() == ["tamiz", tamiz.__version__]


def test_the_manuals_examples_run() -> None:
    names: dict[str, Any] = {}
    exec("\n".join(example for example in manual_examples() if "pyspark" not in example), names)

    assert [result["id"] for result in names["to_read_first"]] == ["2", "3"]
    assert list(names["screened"]["unreadable"]) == [False, False, True]
    assert list(names["reactions"]["clinic"]) == ["Sur"]

from pathlib import Path

import pytest
from command import SITE_SIGNS, TINY

import tamiz


@pytest.fixture(scope="session")
def engine() -> tamiz.Engine:
    return tamiz.Engine(TINY)


@pytest.fixture
def site_engine(tmp_path: Path) -> tamiz.Engine:
    """An engine with every option, whose files are gone."""
    bundle, signs = tmp_path / "site.tamiz", tmp_path / "signs.txt"
    bundle.write_bytes(TINY.read_bytes())
    signs.write_text(SITE_SIGNS, encoding="utf-8")
    engine = tamiz.Engine(bundle, danger_signs=signs, recall=0.95)
    bundle.unlink()
    signs.unlink()
    return engine

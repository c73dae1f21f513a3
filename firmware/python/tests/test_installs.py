"""Each way to install the package, in a fresh environment outside the checkout."""

import json
import os
import subprocess
import venv
from collections.abc import Iterator
from pathlib import Path

import command
import pytest
from command import MESSAGES, ROOT

pytestmark = pytest.mark.full_size

SCREEN = "import json, sys, tamiz; json.dump(tamiz.Engine().screen_all(json.load(sys.stdin)), sys.stdout)"


class Environment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        venv.create(folder / "venv", with_pip=True)

    def python(self, *arguments: str | Path, given: str = "") -> str:
        variables = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "LIBTORCH")}
        program = self.folder / "venv/bin/python"
        return subprocess.check_output([program, *arguments], input=given, text=True, cwd=self.folder, env=variables)

    def results_after_installing(self, source: str | Path) -> object:
        self.python("-m", "pip", "install", "--no-cache-dir", source)
        return json.loads(self.python("-c", SCREEN, given=json.dumps(MESSAGES)))


@pytest.fixture
def environment(tmp_path: Path) -> Environment:
    return Environment(tmp_path)


@pytest.fixture
def own_crates_built_afresh() -> Iterator[None]:
    """Copies of the source share the built dependencies. Cargo must not take one copy's own crates for another's."""
    crates = ["engine", "graph", "kernels", "lexicon", "python", "schema", "shared", "tables"]
    clean = ["cargo", "clean", "--quiet", "--release", *(f"--package={crate}" for crate in crates)]
    subprocess.run(clean, cwd=ROOT, check=True)
    yield
    subprocess.run(clean, cwd=ROOT, check=True)


def test_the_wheel_gives_the_commands_results(environment: Environment) -> None:
    [wheel] = Path(os.environ["CARGO_TARGET_DIR"], "wheels").glob("tamiz-*-cp310-abi3-*.whl")
    assert environment.results_after_installing(wheel) == command.screen(MESSAGES)


@pytest.mark.usefixtures("own_crates_built_afresh")
def test_an_install_from_git_gives_the_commands_results(environment: Environment) -> None:
    assert environment.results_after_installing(f"git+{ROOT.as_uri()}") == command.screen(MESSAGES)


@pytest.mark.usefixtures("own_crates_built_afresh")
def test_an_install_from_a_source_archive_gives_the_commands_results(environment: Environment) -> None:
    environment.python("-m", "pip", "install", "build")
    environment.python("-m", "build", "--sdist", "--outdir", ".", ROOT)
    [archive] = environment.folder.glob("tamiz-*.tar.gz")
    assert environment.results_after_installing(archive) == command.screen(MESSAGES)

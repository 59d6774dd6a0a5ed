import re
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def guide():
    """The files that following docs/programmers/add-a-game.md makes."""
    page = (ROOT / "docs" / "programmers" / "add-a-game.md").read_text(encoding="utf-8")
    (project,), (*parts, test) = (
        re.findall(f"```{kind}\n(.*?)```", page, re.S) for kind in ("toml", "python")
    )
    return {"pyproject.toml": project, "pearls.py": "\n\n".join(parts), "test_pearls.py": test}


@pytest.fixture(scope="session")
def installed(guide, tmp_path_factory):
    """A folder that has the guide's package installed in it, for PYTHONPATH."""
    folder, site = tmp_path_factory.mktemp("pearls"), tmp_path_factory.mktemp("site")
    for name, text in guide.items():
        (folder / name).write_text(text, encoding="utf-8")
    install = f"-m pip install --quiet --no-index --no-build-isolation --target {site} {folder}"
    subprocess.run([sys.executable, *install.split()], check=True, capture_output=True)
    return site


@pytest.fixture
def pearls(monkeypatch):
    """Loads the example as a module, with each (old, new) of its source replaced."""

    def load(*changes, folder=ROOT / "examples" / "pearls"):
        source = (folder / "pearls.py").read_text(encoding="utf-8")
        for old, new in changes:
            assert old in source
            source = source.replace(old, new)
        monkeypatch.setitem(sys.modules, "pearls", module := ModuleType("pearls"))
        exec(source, vars(module))
        return module

    return load

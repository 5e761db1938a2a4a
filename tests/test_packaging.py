"""What `pyproject.toml` and the pre-commit hook promise. `.ci/wheel` tries the built wheel."""

import ast
import shlex
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support.cli import corrigo

from corrigo.core.extras import EXTRAS

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
FRAMEWORKS = ("langchain", "openai-agents", "pydantic-ai-slim")


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_package_that_we_import_is_declared():
    listed = [*PROJECT["dependencies"], *(each for name in EXTRAS for each in PROJECT["optional-dependencies"][name])]
    # Whoever uses an adapter has its framework already.
    listed += [each for each in PROJECT["optional-dependencies"]["dev"] if Requirement(each).name in FRAMEWORKS]
    declared, homes = {canonicalize_name(Requirement(each).name) for each in listed}, packages_distributions()
    modules = {module for path in (ROOT / "src").rglob("*.py") for module in imported(path)}
    modules -= {*sys.stdlib_module_names, "corrigo"}
    assert "numpy" in modules
    assert [module for module in modules if not declared & {*map(canonicalize_name, homes.get(module, ()))}] == []


def test_all_takes_every_extra():
    extras = PROJECT["optional-dependencies"]
    assert set(extras) - {"all", "dev"} == set(EXTRAS) == Requirement(*extras["all"]).extras


def test_the_pre_commit_hook_checks_and_stores_nothing(corrigo_home, tmp_path, monkeypatch):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    monkeypatch.setenv("CORRIGO_STORE", str(corrigo_home / "named.db"))
    (tmp_path / "report.md").write_text("The Harlow Dam opened in 1971.")
    result = corrigo(*shlex.split(hook["entry"])[1:], "-s", ROOT / "examples/dam/sources", tmp_path / "report.md")
    assert (result.code, "contradicted-claim" in result.out) == (1, True)
    assert [path for path in corrigo_home.rglob("*") if path.is_file()] == []

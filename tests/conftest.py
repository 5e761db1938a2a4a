import os
import re
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")

OWN_SETTINGS = re.compile(
    r"CORRIGO_.*|.*_API_KEY|.*_BASE_URL|(OLLAMA|AZURE_OPENAI|AWS)_.*|OPENAI_API_VERSION|SCORING_STRATEGY"
    r"|(NO|FORCE)_COLOR"
)


@pytest.fixture(scope="session")
def converted_models():
    """Converting the model takes seconds, so all tests share the user's copy."""
    from corrigo.models.hub import models_folder

    return models_folder()


@pytest.fixture(autouse=True)
def corrigo_home(converted_models, tmp_path_factory, monkeypatch):
    """Each test has its own home, and none of the developer's settings or keys."""
    for name in [name for name in os.environ if OWN_SETTINGS.fullmatch(name)]:
        monkeypatch.delenv(name)
    # No test may reach a real service by default. This value is refused before any connection.
    for name in ("CROSSREF", "DOI", "ARXIV", "WIKIPEDIA", "PERPLEXITY", "KAGGLE", "HUGGINGFACE"):
        monkeypatch.setenv(f"CORRIGO_{name}_URL", "unset-under-test")
    # Without this, AWS's library asks the network for the machine's credentials.
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    folder = tmp_path_factory.mktemp("home")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, str(folder / "no-such-file"))
    monkeypatch.setenv("CORRIGO_HOME", str(folder))
    monkeypatch.setenv("CORRIGO_MODELS", str(converted_models))
    return folder


@pytest.fixture(scope="session")
def shared():
    """Public data, which lies beside the repository and not in it. Tests that read it are extras."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the public data sets in ../shared")
    return folder

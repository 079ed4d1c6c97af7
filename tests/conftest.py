import itertools

import pytest
from hypothesis import HealthCheck, settings

from .helpers import DEMO, Loaded, build, write

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", max_examples=2000, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("quick")


@pytest.fixture
def load(tmp_path):
    """Writes a world from `{path: text}` and reads it in this process."""
    numbers = itertools.count()

    def loaded(files, **options):
        return Loaded(write(tmp_path / f"world-{next(numbers)}", files), **options)

    return loaded


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo site for both audiences, each under a sub-path of one folder."""
    root = tmp_path_factory.mktemp("demo")
    for audience in ("public", "private"):
        url = f"https://example.org/{audience}/"
        build("-f", DEMO, "-o", root / audience, "--audience", audience, "--site-url", url)
    return root

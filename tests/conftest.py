import os

import pytest
from hypothesis import settings

from tests.datasets import SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data beside the checkout."""
    if not (SHARED / "golden.json").exists():
        reason = "the reference data in ../shared is absent"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return SHARED

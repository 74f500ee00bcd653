from pathlib import Path

import pytest

PUBLIC_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def public_data():
    """The folder of public customer files, which may not be redistributed with the project."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the public customer files are not beside this checkout")
    return PUBLIC_DATA

import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(9)


@pytest.fixture(params=[2, 3], ids=["2d", "3d"])
def dim(request):
    return request.param

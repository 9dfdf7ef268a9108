import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from xlgen.composition.network import Network


@given(st.integers(0, 1000))
def test_the_gradient_matches_a_finite_difference(seed):
    random = np.random.default_rng(seed)
    network = Network(*(random.normal(size=shape) for shape in ((3, 2), (3, 4), 4, (4, 2), 2)))
    step = Network(*(1e-7 * random.normal(size=part.shape) for part in network))
    inputs, errors = random.normal(size=(5, 3)), random.normal(size=(5, 2))
    gradient = network.gradient(inputs, network.activate(inputs), errors)
    moved = Network(*(part + change for part, change in zip(network, step, strict=True)))
    predicted = sum((slope * change).sum() for slope, change in zip(gradient, step, strict=True))
    assert np.isclose(((moved(inputs) - network(inputs)) * errors).sum(), predicted, rtol=1e-3, atol=1e-11)

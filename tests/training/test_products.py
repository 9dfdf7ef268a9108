import numpy as np

from xlgen.parallel.products import load_product, save_product


def test_a_product_comes_back_whole_and_a_change_stays_out_of_its_file(tmp_path):
    grid = np.arange(90_000.0).reshape(300, 300)
    product = [np.ones(70_001, np.uint8), grid, grid.T, grid[::2], np.arange(3), np.empty(0), "text"]
    save_product(product, tmp_path / "product")
    load_product(tmp_path / "product")[1][:] = 0
    assert all(np.array_equal(*pair) for pair in zip(load_product(tmp_path / "product"), product, strict=True))

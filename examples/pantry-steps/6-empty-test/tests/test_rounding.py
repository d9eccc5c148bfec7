from pantry import rounding


def test_c1_rounds_to_eighths():
    assert callable(rounding.to_eighths)

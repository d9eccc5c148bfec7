from fractions import Fraction

from pantry import rounding


def test_c1_rounds_to_eighths():
    assert rounding.to_eighths(Fraction(7, 10)) == Fraction(3, 4)

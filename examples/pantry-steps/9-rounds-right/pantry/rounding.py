"""Amounts that a measuring cup can show."""

from fractions import Fraction


def to_eighths(amount: Fraction) -> Fraction:
    return Fraction(round(amount * 8), 8)

"""Amounts as cooks write them."""

from fractions import Fraction


def parse(text: str) -> Fraction:
    return Fraction(text)


def show(amount: Fraction) -> str:
    return str(amount)

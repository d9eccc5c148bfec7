"""Amounts as cooks write them."""

from fractions import Fraction


def parse(text: str) -> Fraction:
    return Fraction(text)


def show(amount: Fraction) -> str:
    whole, part = divmod(amount, 1)
    return " ".join(str(piece) for piece in (whole, part) if piece) or "0"

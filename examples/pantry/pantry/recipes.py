"""Recipe lines, such as `1/2 cup milk`."""

from pantry import amounts


def scale(line: str, times: int) -> str:
    amount, ingredient = line.split(" ", 1)
    return f"{amounts.show(amounts.parse(amount) * times)} {ingredient}"

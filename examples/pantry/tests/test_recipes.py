from pantry.recipes import scale


def test_doubles_a_whole_amount():
    assert scale("2 eggs", 2) == "4 eggs"


def test_keeps_a_small_fraction():
    assert scale("1/4 cup milk", 3) == "3/4 cup milk"

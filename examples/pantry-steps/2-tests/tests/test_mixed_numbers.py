from pantry.recipes import scale


def test_c1_shows_a_mixed_number():
    assert scale("1/2 cup milk", 3) == "1 1/2 cup milk"

import pytest

from hopscope.core.near_ids import near_miss

SIDES = ("here", "there")


@pytest.mark.parametrize(
    ("own", "other", "difference"),
    [
        ("0738808351", "738808351", "leading zeros"),
        ("738808351.0", "0738808351", "leading zeros"),
        ("B00X", "b00x", "upper and lower case"),
        ("1234567890123456789", "1234567890123456768", "the last digits"),
        ("Pink Floyd", "pink_floyd", "spaces, punctuation"),
        ("ab-12", "b'ab12'", "spaces, punctuation"),
        ("spotify:track:aB3", "aB3", "a prefix"),
        ("114709", "tt0114709", "a prefix"),
        ("12", "12.jpg", "a suffix"),
    ],
)
def test_the_way_in_which_ids_differ_is_named_with_a_pair(own, other, difference):
    said = near_miss(["x", own], [other, "y"], SIDES)
    assert said.startswith(f" 1 id would match but for {difference}")
    assert f"{own!r} here is {other!r} there" in said


def test_unrelated_ids_and_a_chance_meeting_say_nothing():
    assert near_miss(["tea", "jam", "0"], ["ale", "pie", "x"], SIDES) == ""
    assert near_miss(["Tea", *map(str, range(9))], ["tea", *map(str, range(10, 19))], SIDES) == ""
    assert near_miss(["tea"], [], SIDES) == ""

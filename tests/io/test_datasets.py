import json
import textwrap

import numpy as np
import pytest

from hopscope.core.errors import InputError
from hopscope.core.table_options import TableOptions
from hopscope.io.lines import read_basket_lines, read_text
from hopscope.io.tables.readers import read_table


def baskets(*paths, **options):
    frame = read_basket_lines(paths, TableOptions(format="lines", **options))
    return [group["item"].tolist() for _, group in frame.groupby("basket", sort=False)]


def playlist_slice(first_id):
    def playlist(pid, artists):
        tracks = [{"pos": i, "artist_name": name, "duration_ms": 5} for i, name in enumerate(artists)]
        return {"name": "mix", "pid": pid, "duration_ms": 10, "tracks": tracks}

    playlists = [
        playlist(first_id, ["Abba", "NA"]),
        playlist(first_id + 1, []),
        playlist(first_id + 2, ["311"]),
    ]
    return json.dumps({"info": {"version": "v1"}, "playlists": playlists}, indent=1)


@pytest.mark.parametrize("records", [None, "playlists.tracks"])
def test_million_playlist_dataset(write, records):
    paths = [write(playlist_slice(start), f"mpd.slice.{start}.json") for start in (0, 3)]
    frame = read_table(
        paths,
        TableOptions(records=records),
        text={"playlist": "pid", "item": "artist_name"},
        numbers={"track": "duration_ms", "whole": "playlists.duration_ms"},
    )
    assert frame["playlist"].tolist() == ["0", "0", "2", "3", "3", "5"]
    assert frame["item"].tolist() == ["Abba", "NA", "311"] * 2
    assert frame.loc[0, ["track", "whole"]].tolist() == [5, 10]


def test_records_must_be_named_when_several_lists_fit(write):
    path = write(json.dumps({"train": [{"a": 1}], "test": [{"a": 2}]}), "a.json")
    with pytest.raises(InputError, match=r"--records\) to one of: 'train', 'test'"):
        read_table([path], TableOptions(), text={"a": "a"})
    with pytest.raises(InputError, match="'train', 'test'"):
        read_table([path], TableOptions(records="tset"), text={"a": "a"})
    assert read_table([path], TableOptions(records="test"), text={"a": "a"})["a"].tolist() == ["2"]


def test_nested_fields_and_lists_of_plain_values(write):
    path = write(
        '{"owner": {"id": 7}, "items": ["a", 8]}\n{"owner": {"id": "x"}, "items": ["c"]}\n', "a.jsonl"
    )
    columns = {"basket": "owner.id", "item": "items"}
    with pytest.raises(InputError, match="`records`"):
        read_table([path], TableOptions(), text=columns)
    frame = read_table([path], TableOptions(records="items"), text=columns)
    assert frame.to_numpy().tolist() == [["7", "a"], ["7", "8"], ["x", "c"]]


def test_spotify_streaming_history(write):
    artist = "master_metadata_album_artist_name"
    plays = [
        {"ts": "2024-01-31T18:30:00Z", "ms_played": 1200, artist: None},
        {"ts": "2024-01-31T18:34:00Z", "ms_played": 200_000, artist: "Abba"},
    ]
    paths = [write(json.dumps(part), f"{i}.json") for i, part in enumerate([plays, [], plays[:1]])]
    frame = read_table(
        paths, TableOptions(), text={"item": artist}, numbers={"ms": "ms_played"}, times={"end": "ts"}
    )
    podcast = [np.nan, 1200, 1706725800]
    np.testing.assert_equal(frame.to_numpy().tolist(), [podcast, ["Abba", 200_000, 1706726040], podcast])


@pytest.mark.parametrize("options", [{}, {"separator": "tab", "header": False, "quoting": False}])
def test_lastfm(write, options):
    plays = [("Abba", '"Open'), ('"Weird Al" Yankovic', "a, b"), ('"Unclosed', 'Mix 12"'), ("Ace", 'Mix 7"')]
    lines = [
        f"user_01\t2024-01-31T18:3{3 - i}:00Z\t\t{artist}\t\t{track}\n"
        for i, (artist, track) in enumerate(plays)
    ]
    frame = read_table(
        [write("".join(lines), "plays.tsv")],
        TableOptions(**options),
        text={"user": 0, "item": 3},
        times={"at": 1},
    )
    assert frame["item"].tolist() == [artist for artist, _ in plays]
    assert frame["at"].tolist() == [1706725800 + 60 * minutes for minutes in (3, 2, 1, 0)]


@pytest.mark.parametrize("separator", [",", ", ", "\t", ";", " "])
def test_one_basket_per_line(write, separator):
    content = "# shop\nmilk,007,NA\n\n#sale\njam,milk,\n".replace(",", separator)
    assert baskets(write(content)) == [["milk", "007", "NA"], ["#sale"], ["jam", "milk"]]


def test_basket_lines_of_several_files_stay_apart(write):
    paths = write('items\nwhole milk,"salt, fine"\n', "1.txt"), write("items\njam,tea\n", "2.txt")
    assert baskets(*paths, header=True) == [["whole milk", "salt, fine"], ["jam", "tea"]]


def test_an_unclear_basket_separator_is_refused(write):
    path = write("a b c\nd e\nf g,h\n")
    with pytest.raises(InputError, match="`separator`"):
        baskets(path)
    assert baskets(path, separator="whitespace") == [["a", "b", "c"], ["d", "e"], ["f", "g,h"]]


def test_each_line_is_a_document(write):
    assert read_text([write("One. Two.\r\n\r\nThree.\r\nFour.")], "utf-8") == ["One. Two.", "Three.", "Four."]
    assert read_text([write("red fox runs\nblue jay sings\n")], "utf-8") == ["red fox runs", "blue jay sings"]


def test_wrapped_prose_is_joined_into_paragraphs(write):
    paragraph = " ".join(["The quick brown fox jumps over the lazy dog and then runs all the way home."] * 6)
    wrapped = textwrap.fill(paragraph, 60)
    assert read_text([write(f"{wrapped}\n\n{wrapped}\n")], "utf-8") == [paragraph, paragraph]


def test_blank_files_are_refused(write):
    with pytest.raises(InputError, match="no text"):
        read_text([write("\n \n")], "utf-8")
    with pytest.raises(InputError, match="no baskets"):
        baskets(write("\n# nothing\n"))

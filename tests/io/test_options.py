import subprocess
import sys

import pytest
from pydantic import ValidationError

from hopscope.core.table_options import TableOptions
from hopscope.io.patterns import matching_files


@pytest.mark.parametrize(
    "wrong", [{"encoding": "utf-9"}, {"encoding": "hex"}, {"separator": ""}, {"sep": ","}]
)
def test_wrong_options_are_refused(wrong):
    with pytest.raises(ValidationError):
        TableOptions(**wrong)


def test_a_glob_gives_sorted_files_and_no_folders(write, tmp_path):
    second, first = write("x", "b.csv"), write("x", "a.csv")
    (tmp_path / "c.csv").mkdir()
    assert matching_files(str(tmp_path / "*.csv")) == [str(first), str(second)]
    assert matching_files(str(tmp_path / "*.tsv")) == []


def test_an_existing_name_wins_over_glob_syntax(write):
    write("x", "plays1.csv")
    literal = write("x", "plays[1].csv")
    assert matching_files(str(literal)) == [str(literal)]


def test_the_home_folder_is_expanded(write, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    path = write("x")
    assert matching_files("~/*.csv") == [str(path)]


def test_heavy_libraries_load_only_when_needed(write):
    code = f"""
import sys
import hopscope.core.table_options
assert not {{"numpy", "pandas"}} & sys.modules.keys()
from hopscope.io.graphs.readers import read_graph
from hopscope.io.vectors.objects import as_vectors
read_graph([{str(write("1 2"))!r}])
as_vectors([[1.0, 2.0]])
assert not {{"networkx", "scipy.io", "torch", "gensim", "openpyxl"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], check=True)

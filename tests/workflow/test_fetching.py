"""Datasets given as a `url`, from a server on loopback."""

import hashlib
import shutil
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

from hopscope import InputError
from hopscope.pipeline.fetching import download, extract
from tests.datasets import ROOT
from tests.workflows import Project, playlists_entry, write_playlists


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = tmp_path / "site"
    (folder / "data").mkdir(parents=True)
    write_playlists(folder / "data" / "playlists.csv")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_papers_datasets_are_fetched_and_read_from_files_of_their_shape(site, tmp_path):
    folder, address = site
    songs = "".join(f'"u1","artist {n}","A 12" single, live","mix"\n' for n in range(12))
    (folder / "data/spotify_dataset.csv").write_text(
        '"user_id", "artistname", "trackname", "playlistname"\n' + songs
    )
    plays = "".join(f'user_1\t2009-05-04T23:0{9 - n}:57Z\t\tartist {n}\t\t"Heroes\n' for n in range(4))
    (folder / "data/userid-timestamp-artid-artname-traid-traname.tsv").write_text(plays)
    config = yaml.safe_load((ROOT / "config/paper.yaml").read_text()) | {"results": "results"}
    digest = hashlib.sha256((folder / "data/playlists.csv").read_bytes()).hexdigest()
    shutil.make_archive(folder / "all", "zip", folder, "data")
    shutil.make_archive(folder / "all", "gztar", folder, "data")
    config["datasets"]["playlists"] |= {"url": f"{address}/all.zip", "max_length_sigmas": None}
    config["datasets"]["listening"] |= {"url": f"{address}/all.tar.gz", "min_sessions": 1}
    config["datasets"]["plain"] = playlists_entry(
        None, url=f"{address}/data/playlists.csv?raw=1", checksum=digest
    )
    project = Project(tmp_path)
    project.run(config, "--until", "baskets")
    kept = {name: project.table(f"datasets/{name}/baskets").iloc[-1] for name in config["datasets"]}
    assert {name: (last["baskets"], last["items"]) for name, last in kept.items()} == {
        "playlists": (1, 11),
        "listening": (1, 4),
        "plain": (300, 100),
    }
    assert "download" not in project.planned(config)


def test_a_wrong_checksum_or_address_is_named(site, tmp_path):
    _, address = site
    with pytest.raises(InputError, match=r"has the checksum md5:\w{32}, not md5:0{32}"):
        download(f"{address}/data/playlists.csv", "md5:" + "0" * 32, tmp_path / "file")
    with pytest.raises(InputError, match=r"could not be fetched.*404"):
        download(f"{address}/absent.csv", None, tmp_path / "file")


def test_members_stay_inside_their_folder_and_a_miss_lists_them(tmp_path):
    (tmp_path / "a.csv").write_text("x")
    with tarfile.open(tmp_path / "all.tar", "w") as archive:
        archive.add(tmp_path / "a.csv", "../../up.csv")
        archive.add(tmp_path / "a.csv", "deep/up.csv")
    (tmp_path / "out").mkdir()
    extract(tmp_path / "all.tar", "*.csv", tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["00001-up.csv", "00002-up.csv"]
    with pytest.raises(InputError, match=r"no member 'b.csv'.*deep/up.csv"):
        extract(tmp_path / "all.tar", "b.csv", tmp_path / "out")
    with pytest.raises(InputError, match="not a whole zip or tar"):
        extract(tmp_path / "a.csv", "b.csv", tmp_path / "out")

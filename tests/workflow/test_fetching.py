"""Datasets given as a `url`, from a server on loopback."""

import gzip
import hashlib
import io
import random
import shutil
import ssl
import subprocess
import tarfile
import threading
import zipfile
import zlib
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import inflate64
import pytest
import yaml

from hopscope import InputError
from hopscope.pipeline.fetching import download, extract
from tests.datasets import ROOT
from tests.workflows import Project, contents, playlists_entry, write_playlists

ROWS = b"".join(b"%d,%d\n" % divmod(number, 997) for number in random.Random(0).sample(range(10**6), 30_000))
PACKED = gzip.compress(ROWS, mtime=0)


class Handler(SimpleHTTPRequestHandler):
    """Serves a folder, with the habits of real hosts under a few paths."""

    def do_GET(self):
        habit = self.path.split("/")[1]
        if "python" in self.headers["User-Agent"].lower():
            self.send_error(403)
        elif habit in ("gzip", "compress"):
            self.answer(200, {"Content-Encoding": habit, "Content-Length": len(PACKED)}, PACKED)
        elif habit == "gzip-cut":  # with no length, only the stream itself shows the cut
            self.answer(200, {"Content-Encoding": "gzip"}, PACKED[:-1000])
        elif habit == "gzip-twice":
            self.answer(200, {"Content-Encoding": "gzip"}, PACKED + PACKED)
        elif habit == "deflate":
            self.answer(200, {"Content-Encoding": "deflate"}, zlib.compress(ROWS))
        elif habit.isdigit():
            self.answer(int(habit), {"Content-Length": 0}, b"")
        elif habit == "cut":
            self.answer(200, {"Content-Length": len(ROWS)}, ROWS[:1000])
        elif habit == "moved":
            self.answer(302, {"Location": "/gzip/rows.csv", "Content-Length": 0}, b"")
        else:
            super().do_GET()

    def answer(self, status, headers, body):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


def md5(content):
    return f"md5:{hashlib.md5(content).hexdigest()}"


def tar_of(members, compression=""):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return file.getvalue()


def zip_of(members, **declared):
    """The members as given, with `declared` written over what the archive's directory says of each."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
            for field, value in declared.items():
                setattr(archive.getinfo(name), field, value)
    return file.getvalue()


def deflate64_zip_of(content):
    deflater = inflate64.Deflater()
    packed = deflater.deflate(content) + deflater.flush()
    return zip_of({"a.csv": packed}, compress_type=9, file_size=len(content), CRC=zlib.crc32(content))


def with_a_flipped_bit(content, position):
    damaged = bytearray(content)
    damaged[position] ^= 1
    return bytes(damaged)


@pytest.fixture
def extracted(tmp_path):
    def contents(archive, pattern="*.csv"):
        (tmp_path / "archive").write_bytes(archive)
        (tmp_path / "out").mkdir()
        extract(tmp_path / "archive", pattern, tmp_path / "out")
        return [path.read_bytes() for path in sorted((tmp_path / "out").iterdir())]

    return contents


@contextmanager
def serving(folder, tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = tmp_path / "site"
    (folder / "data").mkdir(parents=True)
    write_playlists(folder / "data" / "playlists.csv")
    with serving(folder) as port:
        yield folder, f"http://127.0.0.1:{port}"


def test_no_secret_is_written_under_the_results(site, tmp_path):
    address = site[1].replace("//", "//ada:hunter2@")
    signed = "?X-Amz-Signature=5ecre7&Expires=1"
    (tmp_path / "own.py").write_text(
        "def columns(adjacency, api_key):\n    assert api_key == 'k3y5'\n    return adjacency.toarray()"
    )
    datasets = {
        name: playlists_entry(None, url=f"{address}/{path}{signed}")
        for name, path in {"good": "data/playlists.csv", "gone": "404/rows.csv"}.items()
    }
    models = {"ours": {"method": "python", "function": "own:columns", "api_key": "k3y5"}}
    Project(tmp_path).run({"datasets": datasets, "models": models}, succeeds=False)
    files = contents(tmp_path / "results")
    assert b"data/playlists.csv" in files["report.html"]
    stored = str(files) + Project(tmp_path).table("scores").to_csv()
    assert not [secret for secret in ("hunter2", "5ecre7", "k3y5") if secret in stored]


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
    config["datasets"]["listening"]["checksum"] = md5((folder / "all.tar.gz").read_bytes())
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


@pytest.mark.parametrize(
    ("path", "checksum", "expected"),
    [
        pytest.param("gzip/rows.csv", None, ROWS, id="compressed on the way"),
        pytest.param("gzip-twice/rows.csv", None, ROWS + ROWS, id="in two streams"),
        pytest.param("deflate/rows.csv", None, ROWS, id="deflated"),
        pytest.param("moved/rows.csv", md5(ROWS), ROWS, id="and redirected"),
        pytest.param("gzip/rows.csv.gz?raw=1", None, PACKED, id="stored compressed"),
        pytest.param("gzip/7", md5(PACKED), PACKED, id="the checksum says stored"),
        pytest.param("gzip/rows.gz", md5(ROWS), ROWS, id="the checksum says on the way"),
        pytest.param("données/曲 目.csv", md5(ROWS), ROWS, id="not ASCII"),
        pytest.param("donn%C3%A9es/曲%20目.csv", None, ROWS, id="partly escaped"),
    ],
)
def test_the_published_file_arrives(site, tmp_path, path, checksum, expected):
    folder, address = site
    (folder / "données").mkdir()
    (folder / "données/曲 目.csv").write_bytes(ROWS)
    download(f"{address}/{path}", checksum, tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == expected


@pytest.mark.parametrize(
    ("path", "checksum", "cause"),
    [
        ("cut/rows.csv", None, "could not be fetched.*1000 bytes read"),
        ("gzip-cut/rows.csv", None, "cut short"),
        ("gzip-cut/rows.csv.gz", None, "cut short"),
        ("202/rows.csv", None, "answered 202 Accepted"),
        ("200/rows.csv", None, "an empty file"),
        ("compress/rows.csv", None, "compresses it with compress"),
        ("gzip/rows.csv", md5(b"other"), f"has the checksum {md5(ROWS)}"),
    ],
)
def test_a_spoilt_transfer_is_refused(site, tmp_path, path, checksum, cause):
    with pytest.raises(InputError, match=cause):
        download(f"{site[1]}/{path}", checksum, tmp_path / "file")


def test_an_institutions_certificate_is_trusted_wherever_it_is_named(tmp_path, monkeypatch):
    (store := tmp_path / "store").mkdir()
    certificate, key = store / "own.pem", tmp_path / "key.pem"
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=own"
    extensions = "-addext subjectAltName=IP:127.0.0.1 -addext keyUsage=digitalSignature,keyCertSign"
    for words in (
        [*request.split(), *extensions.split(), "-out", certificate, "-keyout", key],
        ["rehash", store],
    ):
        subprocess.run(["openssl", *words], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    files = dict.fromkeys(("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"), str(certificate))
    settings = files | {"SSL_CERT_DIR": f"{tmp_path}:{store}"}
    for name in settings:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(tmp_path, context) as port:
        url = f"https://127.0.0.1:{port}/gzip/rows.csv"
        with pytest.raises(InputError, match="name that file in REQUESTS_CA_BUNDLE"):
            download(url, None, tmp_path / "file")
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
            download(url, md5(ROWS), tmp_path / "file")
            monkeypatch.delenv(name)


TWO = {"a.csv": ROWS, "b.csv": b"1,2\n"}
TAR = tar_of(TWO)
SECOND_HEADER = TAR.index(b"b.csv")
WITH_MACOS_NOTES = {"d/._a.csv": b"x", "d/a.csv": ROWS, "d/.DS_Store": b"x", "__MACOSX/d/._a.csv": b"x"}
WHOLE = {
    **{f"tar {kind}": tar_of({"a.csv": ROWS}, kind) for kind in ("", "gz", "bz2", "xz")},
    "macOS tar": tar_of(WITH_MACOS_NOTES, "gz"),
    "macOS zip": zip_of(WITH_MACOS_NOTES),
    "deflate64": deflate64_zip_of(ROWS),
}
DAMAGED = {
    "gzip data": with_a_flipped_bit(gzip.compress(TAR, compresslevel=0), 2000),
    "gzip start": with_a_flipped_bit(gzip.compress(TAR), 11),
    "gzip cut": gzip.compress(TAR)[:-4],
    "bz2 data": with_a_flipped_bit(WHOLE["tar bz2"], 2000),
    "xz data": with_a_flipped_bit(WHOLE["tar xz"], 2000),
    "tar header": with_a_flipped_bit(TAR, SECOND_HEADER),
    "tar cut between members": TAR[:SECOND_HEADER],
    "zip data": with_a_flipped_bit(zip_of(TWO), 2000),
    "deflate64 data": with_a_flipped_bit(WHOLE["deflate64"], 2000),
}


@pytest.mark.parametrize("kind", WHOLE)
def test_an_archive_gives_its_data_and_nothing_else(extracted, kind):
    assert extracted(WHOLE[kind], "*") == [ROWS]


def test_a_tar_that_ends_with_a_workbook_is_not_taken_for_that_zip(extracted):
    assert extracted(tar_of({"a.csv": ROWS, "b.xlsx": zip_of({"inner.csv": b"x"})})) == [ROWS]


@pytest.mark.parametrize("kind", DAMAGED)
def test_a_damaged_archive_is_refused(extracted, kind):
    with pytest.raises(InputError, match=r"not a whole zip or tar.*to fetch it again"):
        extracted(DAMAGED[kind])


@pytest.mark.parametrize(
    ("declared", "cause"), [({"flag_bits": 1}, "a.csv needs a password"), ({"compress_type": 98}, "method")]
)
def test_a_zip_that_cannot_be_opened_says_why(extracted, declared, cause):
    with pytest.raises(InputError, match=f"{cause}.*Unpack it"):
        extracted(zip_of(TWO, **declared))

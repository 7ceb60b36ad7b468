import pytest

from tests.cluster.slurm import RefusedError, one_node_slurm


@pytest.fixture(autouse=True)
def no_slurm(monkeypatch, tmp_path):
    """Should a guard break, there is no daemon on the PATH to start."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SLURM_CONF", raising=False)


def refusal(config, *others):
    with pytest.raises(RefusedError) as caught, one_node_slurm(config, others):
        pass
    return str(caught.value)


@pytest.mark.parametrize("name", ["slurm.conf", "elsewhere.conf"])
def test_a_machines_own_config_is_left_alone(tmp_path, name):
    own = tmp_path / name
    own.write_text("ClusterName=theirs\n")
    assert f"of its own, {own}," in refusal(tmp_path / "slurm.conf", tmp_path / "elsewhere.conf")
    assert list(tmp_path.iterdir()) == [own]
    assert own.read_text() == "ClusterName=theirs\n"


def test_a_link_to_an_unmounted_config_counts(tmp_path):
    link = tmp_path / "slurm.conf"
    link.symlink_to(tmp_path / "unmounted")
    assert f"of its own, {link}," in refusal(link)
    assert link.is_symlink()


def test_a_config_named_in_the_environment_counts(tmp_path, monkeypatch):
    monkeypatch.setenv("SLURM_CONF", str(tmp_path / "site.conf"))
    assert "site.conf" in refusal(tmp_path / "slurm.conf")
    assert not list(tmp_path.iterdir())


def test_without_slurm_the_packages_are_named(tmp_path):
    assert "install munge, slurmctld" in refusal(tmp_path / "slurm.conf")
    assert not list(tmp_path.iterdir())

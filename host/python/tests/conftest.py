import pytest

TRACE = "src,dst,address,type\n0,0,0x100,read\n0,0,0x104,read\n1,0,0x2100,write\n"


@pytest.fixture(autouse=True)
def trace(tmp_path, monkeypatch):
    """Every test runs in a directory of its own, which holds this trace."""
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "trace.csv"
    path.write_text(TRACE)
    return path

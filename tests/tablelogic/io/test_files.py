import gzip

import pytest

from tablelogic import InputError
from tablelogic.io.files import read_bytes, read_text

LINES = b"line\n" * 30_000


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (LINES + b"caf\xe9\n", None, "line 30001: not UTF-8 text .it has the byte 0xe9.*--encoding"),
        (b"a\r\n\x81", "cp1252", "line 2: not cp1252"),
        ("a,b".encode("utf-16-le"), None, "line 1: .*0x00"),
        (b"abc", "utf-16", "not utf-16 text"),
        (b"a", "rot13", "not a known encoding"),
    ],
    ids=range(5),
)
def test_a_bad_byte_is_reported_with_its_line(tmp_path, content, encoding, message):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_text(tmp_path / "a", encoding)


@pytest.mark.parametrize("read", [read_bytes, read_text])
def test_gzip_is_limited_by_what_it_unpacks_to_and_must_be_whole(tmp_path, read):
    path = tmp_path / "a.csv.GZ"
    path.write_bytes(gzip.compress(LINES))
    assert len(read(path, max_bytes=len(LINES))) == len(LINES)
    with pytest.raises(InputError, match="more than the limit"):
        read(path, max_bytes=len(LINES) - 1)
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(InputError, match="not a whole gzip file"):
        read(path)

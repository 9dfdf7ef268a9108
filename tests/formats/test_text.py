import bz2
import gzip
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlgen import XlgenError
from xlgen.formats.streams import create_bytes
from xlgen.formats.text import MAX_LINE_LENGTH, read_lines

LINES = ["città perduta", "", "l’ultimo caffè costa 1 €"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("copies", [1, 20_000])
def test_encodings_and_line_ends_read_alike(tmp_path, encoding, end, copies):
    (tmp_path / "a").write_bytes(end.join(LINES * copies).encode(encoding))
    assert list(read_lines(tmp_path / "a")) == LINES * copies


@given(st.lists(st.text(st.characters(exclude_characters="\n\r\0\ufeff", exclude_categories=["Cs"]))))
def test_any_utf8_text_comes_back(tmp_path_factory, lines):
    file = tmp_path_factory.getbasetemp() / "any.txt"
    file.write_bytes("".join(f"{line}\n" for line in lines).encode())
    assert list(read_lines(file)) == lines


@pytest.mark.parametrize("padding", range(3))
def test_a_character_may_straddle_two_blocks(tmp_path, padding):
    lines = ["x" * padding, *["語" * 1000] * 400]
    (tmp_path / "a").write_bytes("\n".join(lines).encode())
    assert list(read_lines(tmp_path / "a")) == lines


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".xz", lzma), (".bz2", bz2)])
def test_compressed_files_are_written_read_and_refused_when_cut(tmp_path, suffix, module):
    file = tmp_path / f"a.txt{suffix}"
    with create_bytes(file) as stream:
        stream.write("\n".join(LINES).encode())
    assert module.decompress(file.read_bytes()).decode() == "\n".join(LINES)
    assert list(read_lines(file)) == LINES
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(XlgenError, match="cut short"):
        list(read_lines(file))


def test_a_named_encoding_is_used(tmp_path):
    (tmp_path / "a").write_bytes("чёрный чай".encode("cp1251"))
    assert list(read_lines(tmp_path / "a", "cp1251")) == ["чёрный чай"]
    with pytest.raises(XlgenError, match="not a known encoding"):
        list(read_lines(tmp_path / "a", "klingon"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        pytest.param(b"a\n" + b"x" * (MAX_LINE_LENGTH + 1), "line 2: the line is longer", id="long"),
        pytest.param(b"plain\n" * 100_000 + b"citt\xe0\n", "line 100001: .*--encoding", id="late"),
        (b"PK\x03\x04", "Office file"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("no byte-order mark".encode("utf-16-le"), "--encoding"),
    ],
)
def test_unreadable_files_name_their_fault(tmp_path, content, message):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(XlgenError, match=message):
        list(read_lines(tmp_path / "a"))


@pytest.mark.parametrize("fault", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_earlier_file(tmp_path, fault):
    (tmp_path / "a").write_text("earlier")
    with pytest.raises((XlgenError, KeyboardInterrupt)), create_bytes(tmp_path / "a") as stream:
        stream.write(b"later")
        raise fault
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]

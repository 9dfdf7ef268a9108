import gzip
import pickle
from pathlib import Path

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.models.fasttext import save_facebook_model
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from xlgen import XlgenError
from xlgen.formats.vectors import read_vectors, write_vectors

ROWS = np.array([[0.5, -1.25, 3], [1e-3, 2, -0.75]], np.float32)
TEXT = "cat 0.5 -1.25 3\ncittà 1e-3 2.0 -0.75\n"
SENTENCES = [["the", "città", "sleeps"], ["a", "cat", "sleeps", "well"]] * 5


def binary(end, count=2):
    rows = (word.encode() + b" " + row.tobytes() + end for word, row in zip(["cat", "città"], ROWS, strict=True))
    return b"%d 3\n" % count + b"".join(rows)


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, name="vectors", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_vectors(tmp_path / name, **options)

    return save_and_read


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        "2 3\n" + TEXT,
        "\ufeff2 3 \r\n" + TEXT.replace("\n", " \r\n"),
        TEXT.replace(" ", "\t").rstrip(),
        "2 3\n" + TEXT.replace("\n", "\n\n").replace("à", "a\u0300"),
        TEXT.replace("0.5", "+.5").replace("2.0", "2.000000000000000000000000E+00"),
        binary(b"\n"),
        binary(b""),
    ],
)
def test_every_layout_gives_the_same_vectors(read, content):
    words, matrix = read(content)
    assert words == ["cat", "città"]
    np.testing.assert_array_equal(matrix, ROWS)
    assert read(content, limit=1).words == ["cat"]


def test_compressed_and_legacy_encoded(read):
    assert read(gzip.compress(TEXT.encode()), "a.vec.gz").words == ["cat", "città"]
    assert read(TEXT.encode("latin-1"), encoding="latin-1").words == ["cat", "città"]


@pytest.mark.parametrize("word", ["a\u00a0b", "\u0085", "a\u2028b", "new york", ". . .", "route 66", "1990", " "])
@pytest.mark.parametrize("header", ["", "3 3\n"])
def test_odd_words_stay_whole(read, header, word):
    words, matrix = read(f"{header}{word} 0.1 0.2 0.3\n{TEXT}")
    assert words == [word, "cat", "città"]
    np.testing.assert_allclose(matrix[0], [0.1, 0.2, 0.3])


def test_repeats_and_zero_rows_are_counted_in_one_notice(read, caplog):
    words, matrix = read(TEXT + "cat 9 9 9\nvoid 0 0.0 -0\n")
    assert words == ["cat", "città"]
    np.testing.assert_array_equal(matrix, ROWS)
    [notice] = caplog.messages
    assert "1 repeated" in notice and "1 all-zero" in notice


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("3 3\n" + TEXT + "dog 0.1 0.", "line 4: the file is cut short"),
        (TEXT + "dog 0.1 0.2 0.3 0.4\n", "line 3: the row has 4 numbers, but 3"),
        (TEXT + "dog 1 2 3 4\n", "line 3: the row has 4 numbers, but 3"),
        ("2 4\n" + TEXT, "line 2: the row has 3 numbers, but 4"),
        (TEXT + "dog 0.1 nan 0.3\n", "line 3: 1 of its 3 numbers are NaN"),
        (TEXT + "dog 0.1 1e99 0.3\n", "line 3: 1 of its 3 numbers are NaN or infinite"),
        (TEXT + "dog 0.1 0,2 0.3\n", "line 3: '0,2' is not a number"),
        ("5 3\n" + TEXT, "promises 5 rows, but the file has 2"),
        ("1 3\n" + TEXT, "promises 1 rows, but the file has 2"),
        ("999999999999 3\n" + TEXT, "but the file has 2"),
        (binary(b"\n")[:-5], "row 2: .*cut short"),
        (binary(b"", count=3), "promises 3 rows, but the file has 2"),
        (binary(b"").replace(ROWS[1, :1].tobytes(), np.float32("nan").tobytes()), "row 2 of 2: .*NaN"),
        ("<!DOCTYPE html>\n<html>", "HTML"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS"),
        ("cat\tgatto\n", "line 1: this is not a word followed by"),
        ("", "line 1"),
        pytest.param(TEXT + "x" * 3_000_000, "line 3: the line is longer", id="long"),
    ],
)
def test_damaged_files_are_refused(read, content, message):
    with pytest.raises(XlgenError, match=message):
        read(content)


@given(
    arrays(np.float32, (4, 3), elements=st.floats(2**-40, 2**40, width=32) | st.floats(-4, -1, width=32)),
    st.sampled_from(["a.vec", "a.bin", "a.bin.gz"]),
)
def test_written_vectors_come_back_here_and_in_gensim(tmp_path_factory, matrix, name):
    file, words = tmp_path_factory.getbasetemp() / name, ["a", "è", "語", "12"]
    matrix[0, 0] = 1  # so short a binary row could be all letters, and look like text
    write_vectors(file, words, matrix)
    ours, theirs = read_vectors(file), KeyedVectors.load_word2vec_format(file, binary=".bin" in name)
    assert ours.words == theirs.index_to_key == words
    np.testing.assert_allclose(ours.matrix, matrix, rtol=1e-5)
    np.testing.assert_allclose(ours.matrix, theirs.vectors, rtol=2e-7)


@pytest.mark.parametrize("name", ["a.vec", "a.bin", "no-header"])
def test_rows_may_straddle_blocks(tmp_path, name):
    matrix, words = np.random.default_rng(0).normal(size=(9000, 50)), [f"w{n}" for n in range(9000)]
    write_vectors(tmp_path / name, words, matrix)
    if name == "no-header":
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes().partition(b"\n")[2])
    found = read_vectors(tmp_path / name)
    assert found.words == words
    np.testing.assert_allclose(found.matrix, matrix, rtol=1e-5)


@pytest.mark.parametrize("kind", [Word2Vec, FastText])
@pytest.mark.parametrize("options", [{}, {"sep_limit": 1}, {"pickle_protocol": 2}, {"pickle_protocol": 5}])
@pytest.mark.parametrize("name", ["a.model", "a.model.gz"])
def test_gensim_files(tmp_path, kind, options, name):
    model = kind(SENTENCES, vector_size=4, min_count=1, workers=1, **({"bucket": 50} if kind is FastText else {}))
    for saved in model, model.wv:
        saved.save(str(tmp_path / name), **options)
        words, matrix = read_vectors(tmp_path / name, limit=5)
        assert words == model.wv.index_to_key[:5]
        np.testing.assert_allclose(matrix, model.wv.vectors[:5], atol=1e-6)


def test_fasttext_models(tmp_path, read):
    model = FastText(SENTENCES, vector_size=4, min_count=1, workers=1, bucket=50)
    save_facebook_model(model, str(tmp_path / "a.bin"))
    content = (tmp_path / "a.bin").read_bytes()
    for words, matrix in read(content), read(gzip.compress(content), "a.bin.gz"):
        assert words == model.wv.index_to_key
        np.testing.assert_allclose(matrix, model.wv.vectors, atol=1e-6)
    for length in 30, 100, 500:
        with pytest.raises(XlgenError, match="cut short"):
            read(content[:length])


def test_a_pickle_runs_no_code(tmp_path, read):
    class Touches:
        def __reduce__(self):
            return Path.touch, (tmp_path / "touched",)

    with pytest.raises(XlgenError, match="no gensim vectors"):
        read(pickle.dumps(Touches()))
    assert not (tmp_path / "touched").exists()


def test_gensim_loads_text_vectors_of_several_words(tmp_path):
    write_vectors(tmp_path / "a.vec", ["new york", "rome"], np.eye(2))
    assert KeyedVectors.load_word2vec_format(tmp_path / "a.vec").index_to_key == ["new_york", "rome"]


@pytest.mark.parametrize("content", ["2 3\na 1 2 3\nb 1 2", "a 1 2 3\nc 1 2 3\nb 1 -", "2 3\na 1 2 3\nb"])
def test_a_file_that_ends_inside_a_row_is_called_cut_short(tmp_path, content):
    (tmp_path / "a.vec").write_text(content)
    with pytest.raises(XlgenError, match=r"a\.vec, line 3: the file is cut short"):
        read_vectors(tmp_path / "a.vec")

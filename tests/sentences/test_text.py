import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlgen import XlgenError
from xlgen.formats import parallel
from xlgen.formats.parallel import read_parallel
from xlgen.sentences.text.style import Style, lower_openings
from xlgen.sentences.text.tokens import Tokenizer, clean, join, learn_tokenizers

lines = st.lists(st.text("ab é,ש\t", min_size=1).filter(str.strip), min_size=1, max_size=5)


@given(st.text("abİ1.,:?'\"- שָׁ水\u200f"), st.booleans())
def test_tokens_join_to_the_text(line, elides):
    tokenizer = Tokenizer(elides, ["￭b", "a￭"], ["aba", "bab"])
    assert join(tokenizer.split(line)).split() == clean(line).split()


def test_an_apostrophe_goes_with_the_clitic():
    turkish, italian = learn_tokenizers(["boston'dan denver'dan"], ["l'anno l'ora"])
    assert turkish.split("ankara'dan") == ["ankara", "￭'dan"]
    assert italian.split("l'acqua") == ["l'￭", "acqua"]


def test_a_name_keeps_its_capital():
    assert lower_openings(["The end", "Rome is far", "To Rome"]) == ["the end", "Rome is far", "to Rome"]


@pytest.mark.parametrize(
    ("source", "expected"), [("¿ hay agua ?", "is there water , sir ?"), ("¿Hay agua?", "Is there water, sir?")]
)
def test_a_model_of_tokenised_text_answers_in_the_style_of_the_input(source, expected):
    assert Style.learn(["¿ qué ?"], ["what ?"]).apply(source, "is there water , sir ?") == expected


@given(lines, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_bitext_reads_back(tmp_path_factory, text, end, encoding):
    source, target = (tmp_path_factory.getbasetemp() / name for name in ("source.txt", "target.txt"))
    source.write_bytes(end.join(text).encode(encoding))
    target.write_bytes((end.join(text) + end + end).encode(encoding))
    assert read_parallel(source, target) == (text, text)


@pytest.mark.parametrize(("text", "message"), [("\n \n", "holds no text"), ("a\n" * 4, "more than 3 lines")])
def test_empty_and_huge_files_are_refused(tmp_path, monkeypatch, text, message):
    monkeypatch.setattr(parallel, "MAX_TRAINING_LINES", 3)
    (tmp_path / "text").write_text(text)
    with pytest.raises(XlgenError, match=message):
        read_parallel(tmp_path / "text", tmp_path / "text")

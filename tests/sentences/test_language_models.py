import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlgen.corpus.ngrams import log_chances, train_ngrams
from xlgen.corpus.vocabulary import BEGIN, END
from xlgen.sentences.lm.structural import as_rows

SYMBOLS = 8
sentences = st.lists(st.integers(3, SYMBOLS - 1), max_size=8).map(tuple)


@given(st.lists(sentences, min_size=1, max_size=20), sentences, st.integers(2, 5))
def test_kneser_ney_sums_to_one(corpus, history, order):
    model = train_ngrams(corpus, SYMBOLS, order)
    logs = [log_chances(model, np.array((BEGIN, *history, word), np.int32))[-1] for word in range(END, SYMBOLS)]
    assert np.exp(logs).sum() == pytest.approx(1, abs=1e-4)


@given(data=st.data())
def test_the_structural_model_sums_to_one_after_any_prefix(toy, toy_text, data):
    target, model = toy.model.target, toy.model.paper.language_model
    words = len(target.vocabulary)
    sentence = target.vocabulary.encode(target.tokenizer.split(data.draw(st.sampled_from(toy_text["test"][1]))))
    prefix = (*sentence[: data.draw(st.integers(0, 12))], *data.draw(st.lists(st.integers(2, words - 1), max_size=2)))
    parsed, plain = model.components(as_rows([(*prefix, word) for word in range(END, words)], closed=False))
    assert parsed[:, -2].sum() == pytest.approx(1, abs=1e-4)
    assert plain[:, -2].min() > 0


def test_the_grammars_lower_the_perplexity(toy):
    assert toy.report["held_out_perplexity"] < toy.report["held_out_kneser_ney_perplexity"]


def test_word_classes_find_gender(toy):
    lion, fox, sheep, hen = toy.model.decoder.class_model.classes[
        list(toy.model.target.vocabulary.encode(["אריה", "שועל", "כבשה", "תרנגולת"]))
    ]
    assert lion == fox != sheep == hen

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlgen.corpus import tag_priors
from xlgen.corpus import text as text_module
from xlgen.corpus.text import number_tokens, read_text
from xlgen.corpus.units import find_units
from xlgen.corpus.word_links import link_words
from xlgen.errors import XlgenError
from xlgen.languages.grammar import DATA
from xlgen.languages.tags import ADJ, NOUN, TAGS, VERB
from xlgen.languages.tokens import tokenise
from xlgen.training.annotation import annotate
from xlgen.training.resources import load_resources


@pytest.fixture(scope="module")
def languages():
    return {
        code: load_resources(code, DATA / f"{code}.toml", DATA / f"{code}.lexicon.tsv.xz", False)
        for code in ("en", "it")
    }


def annotated(lines, language):
    return annotate(number_tokens([lines]), language, int)


def word_at(corpus, position):
    return corpus.text.words[corpus.text.ids[position]]


def pairs(corpus):
    return {
        (word_at(corpus, head), word_at(corpus, own)) for head, own in zip(*corpus.attachments.edges(), strict=True)
    }


def test_context_decides_between_noun_and_verb(languages):
    lines = ["The house is big.", "We will eat.", "The idea is good.", "They will arrive."] * 20
    corpus = annotated([*lines, "The work will change."], languages["en"])
    assert (corpus.tags[-5], corpus.tags[-3]) == (NOUN, VERB)


def test_modifiers_attach_to_their_nouns(languages):
    assert pairs(annotated(["The famous car factory of the ancient city."], languages["en"])) == {
        ("factory", "car"), ("factory", "city"), ("city", "ancient"),
    }  # fmt: skip
    assert pairs(annotated(["La qualità dell'acqua potabile."], languages["it"])) == {
        ("qualità", "acqua"),
        ("acqua", "potabile"),
    }


def test_the_text_gives_an_unlisted_noun_its_gender(languages):
    corpus = annotated(["Ecco la blorfismo.", "Ecco una blorfismo."] * 10, languages["it"])
    assert corpus.lemmas.lexemes[corpus.lemmas.entries[2]].forms[2] == "blorfismo"


@pytest.mark.parametrize(
    "content",
    [
        "# text = run work\n1\trun\trun\tADJ\t_\t_\t2\tamod\t_\t_\n2\twork\twork\tNOUN\t_\t_\t0\troot\t_\t_\n",
        "run_ADJ work_NOUN\n",
        "run_JJ work_NN\n",
    ],
)
def test_given_tags_are_kept(tmp_path, languages, content):
    (tmp_path / "corpus").write_text(content)
    corpus = annotate(read_text([tmp_path / "corpus"]), languages["en"], int)
    assert corpus.text.words[1:] == ["run", "work"]
    assert [TAGS[tag] for tag in corpus.tags[:2]] == [TAGS[ADJ], TAGS[NOUN]]


def test_a_short_conllu_row_is_named(tmp_path):
    (tmp_path / "corpus").write_text("1\ta\ta\tDET\t_\t_\t2\tdet\t_\t_\n2\tdog\n")
    with pytest.raises(XlgenError, match="line 2"):
        read_text([tmp_path / "corpus"])


def test_shards_and_executors_do_not_change_the_tokens(monkeypatch):
    lines = [f"line {number} of the text" for number in range(200)]
    whole = number_tokens([lines])
    monkeypatch.setattr(text_module, "_SHARD_SIZE", 100)
    with ThreadPoolExecutor(2) as executor:
        sharded = number_tokens([lines], executor)
    assert sharded.tokens == whole.tokens
    assert np.array_equal(sharded.ids, whole.ids)


@given(st.lists(st.text("ab1 \t\u00a0\u00ad\u0301\x00\x1f´'.,-ﬁ¨", max_size=12), max_size=5))
def test_a_text_has_the_tokens_of_its_lines(lines):
    text = number_tokens([lines])
    assert [text.tokens[row] for row in text.ids] == [token for line in lines for token in (*tokenise(line), "")]


def test_stretches_do_not_change_the_tags_or_the_units(monkeypatch, languages):
    lines = ["La vecchia porta la sbarra.", "La qualità dell'acqua potabile.", "Il fine e la fine del libro nuovo", ""]

    def arrays():
        corpus = annotated(lines * 12, languages["it"])
        units = find_units(corpus, languages["it"].grammar, 2, 100, 100)
        tokens = corpus.tags, corpus.lemmas.entries, corpus.lemmas.cells, *vars(corpus.attachments).values()
        phrases = (array for found in units.phrases.values() for array in vars(found).values())
        return len(corpus.text.stretches), [array.tolist() for array in (*tokens, units.stream, *phrases)]

    whole = arrays()
    monkeypatch.setattr(text_module, "_STRETCH_TOKENS", 5)
    monkeypatch.setattr(tag_priors, "_SHARD_ROWS", 3)
    cut = arrays()
    assert (whole[0], cut[0]) == (1, 37)
    assert all(whole[1]) and cut[1] == whole[1]


def test_words_link_across_word_order(languages):
    nouns = {"dog": "cane", "horse": "cavallo", "book": "libro", "river": "fiume", "hat": "cappello", "cat": "gatto"}
    adjectives = {"famous": "famoso", "ugly": "brutto", "strange": "strano", "dirty": "sporco", "tiny": "minuscolo"}
    phrases = {f"the {a} {n}": f"il {nouns[n]} {adjectives[a]}" for n in nouns for a in adjectives}
    phrases |= {f"the {n}": f"il {nouns[n]}" for n in nouns} | {f"it is {a}": f"è {adjectives[a]}" for a in adjectives}
    english, italian = annotated([*phrases] * 5, languages["en"]), annotated([*phrases.values()] * 5, languages["it"])
    links = link_words(english, italian, english.text.span(0), italian.text.span(0))
    found = {(word_at(english, own), word_at(italian, other)) for own, other in links}
    assert {pair for pair in found if pair[0] in nouns | adjectives} == set((nouns | adjectives).items())

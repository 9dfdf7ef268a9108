import numpy as np
import pytest

from xlgen.spaces import encoder


def test_batches_by_length_give_the_encoders_own_vectors(tmp_path, monkeypatch):
    library = pytest.importorskip("sentence_transformers")
    from transformers import BertConfig, BertModel, BertTokenizerFast

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "b", "##a", "##b"]
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizerFast.from_pretrained(tmp_path).save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(tmp_path)
    monkeypatch.setattr(encoder, "_BATCH", 2)
    words = ["abba", "b", "baa", "a", "ab"]
    expected = library.SentenceTransformer(str(tmp_path), device="cpu").encode(words, normalize_embeddings=True)
    assert len(np.unique(expected.round(3), axis=0)) == len(words)
    assert encoder.encode_words(words, str(tmp_path)) == pytest.approx(expected, abs=1e-5)

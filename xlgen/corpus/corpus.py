"""A corpus with everything that is known of each token."""

from dataclasses import dataclass

import numpy as np

from xlgen.corpus.attachments import Attachments
from xlgen.corpus.lemmas import Lemmatised
from xlgen.corpus.text import Text


@dataclass
class Corpus:
    text: Text
    tags: np.ndarray
    lemmas: Lemmatised
    attachments: Attachments

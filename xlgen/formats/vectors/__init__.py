"""Word vectors in the files that other tools write. The format is known by the content, not the name."""

from xlgen.formats.vectors.reading import Vectors, read_vectors
from xlgen.formats.vectors.word2vec import write_vectors

__all__ = ["Vectors", "read_vectors", "write_vectors"]

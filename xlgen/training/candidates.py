"""Each source entry's candidate translations, with what each kind of evidence says of them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from xlgen.formats.blocks import PackedRows
from xlgen.formats.squeeze import narrow
from xlgen.model.fields import FIELD_COUNT
from xlgen.model.usage import LAST_KEY
from xlgen.training.matrices import at


@dataclass
class Candidates:
    """Rows sorted by source."""

    sources: np.ndarray  # (rows,)
    targets: np.ndarray  # (rows,)
    evidence: np.ndarray  # (rows, `STORED`)
    field_evidence: np.ndarray  # (rows, fields, probability and count)
    source_facts: np.ndarray  # (source entries, `SOURCE_FACTS`)
    target_alignment_counts: np.ndarray  # (target entries,)
    clues: np.ndarray  # as in `Senses`

    def __getitem__(self, rows: np.ndarray) -> "Candidates":
        by_row = {name: getattr(self, name)[rows] for name in ("sources", "targets", "evidence", "field_evidence")}
        return replace(self, **by_row)

    @property
    def starts(self) -> np.ndarray:
        return np.searchsorted(self.sources, np.arange(len(self.source_facts) + 1))

    @property
    def has_clues(self) -> np.ndarray:
        return np.isin(self.sources.astype(np.int64) << 32 | self.targets, self.clues[0] << 32 | self.clues[1])

    def pack(self, name: str) -> dict[str, np.ndarray]:
        clue_slots = self.slots(*self.clues[:2])
        clued, _, clues = self.clues[:, clue_slots >= 0]
        rows, fields = self.field_evidence[:, :, 1].nonzero()
        arrays = {
            "candidate_counts": narrow(np.diff(self.starts)),
            "candidate_entries": narrow(self.targets),
            **PackedRows.pack(self.evidence, "candidate_evidence"),
            "field_keys": np.append(rows * FIELD_COUNT + fields, LAST_KEY).astype(np.uint32),
            "field_evidence": np.pad(self.field_evidence[rows, fields], ((0, 1), (0, 0))),
            "source_facts": self.source_facts,
            "target_alignment_counts": self.target_alignment_counts,
            "clue_words": clued.astype(np.uint32),
            "clue_slots": clue_slots[clue_slots >= 0].astype(np.uint8),
            "clue_entries": narrow(clues),
        }
        return {f"{name}.{key}": array for key, array in arrays.items()}

    def slots(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Where each target stands among its source's candidates, or -1."""
        places = np.arange(len(self.sources)) - self.starts[self.sources] + 1
        shape = (len(self.source_facts), len(self.target_alignment_counts))
        return at(sparse.csr_array((places, (self.sources, self.targets)), shape), sources, targets).astype(int) - 1

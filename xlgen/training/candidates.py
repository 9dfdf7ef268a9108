"""Each source entry's candidate translations, pooled from every kind of evidence, with what each kind says."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from scipy import sparse

from xlgen.alignment.csls import csls_top_k, quick_hubness
from xlgen.formats.squeeze import narrow, squeeze
from xlgen.languages.lexicon import PLACEHOLDERS
from xlgen.languages.speller import Speller
from xlgen.languages.tags import ADJ
from xlgen.model.features import NO_VECTOR_LIKENESS, STEPS_PER_LIKENESS, STEPS_PER_ZIPF, STORED
from xlgen.ragged import prune
from xlgen.spaces.neighbours import unit
from xlgen.training.bilingual import Linked, by_rows, link_matrix, tally
from xlgen.training.inventory import Finder, Inventory, is_spellable
from xlgen.training.senses import Senses

_POOLED = {"links": 14, "dictionary": 16, "spelling": 3, "vectors": 6}
_SEARCHED_WORDS = 25_000
_OTHER_POS_WEIGHT = 0.2
_SITUATION_SMOOTHING = 6
_SHORTEST_RESPELLED, _LEAST_SHORT_CHANCE = 5, 0.1  # a short word respells into some other by chance
_STEM_CHANCE = 0.02


@dataclass
class Candidates:
    """Rows sorted by source. `evidence` is (rows, `STORED`), and `source_facts` (source entries, `SOURCE_FACTS`).

    `clues` are those of `Senses`.
    """

    sources: np.ndarray
    targets: np.ndarray
    evidence: np.ndarray
    source_facts: np.ndarray
    target_link_counts: np.ndarray
    clues: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Candidates":
        return replace(self, sources=self.sources[rows], targets=self.targets[rows], evidence=self.evidence[rows])

    @property
    def starts(self) -> np.ndarray:
        return np.searchsorted(self.sources, np.arange(len(self.source_facts) + 1)).astype(np.uint32)

    @property
    def has_clues(self) -> np.ndarray:
        return np.isin(self.sources.astype(np.int64) << 32 | self.targets, self.clues[0] << 32 | self.clues[1])

    def pack(self, name: str) -> dict[str, np.ndarray]:
        clue_slots = self.slots(*self.clues[:2])
        clued, _, clues = self.clues[:, clue_slots >= 0]
        return {
            f"{name}.option_sizes": narrow(np.diff(self.starts)),
            f"{name}.option_entries": narrow(self.targets),
            f"{name}.option_evidence": self.evidence,
            f"{name}.source_facts": self.source_facts,
            f"{name}.target_link_counts": self.target_link_counts,
            f"{name}.clue_sizes": narrow(np.bincount(clued, minlength=len(self.source_facts))),
            f"{name}.clue_slots": clue_slots[clue_slots >= 0].astype(np.uint8),
            f"{name}.clue_entries": narrow(clues),
        }

    def slots(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Where each target stands among its source's candidates, or -1."""
        places = np.arange(len(self.sources)) - self.starts[self.sources] + 1
        shape = (len(self.source_facts), max(self.targets.max(initial=0), targets.max(initial=0)) + 1)
        return at(sparse.csr_array((places, (self.sources, self.targets)), shape), sources, targets).astype(int) - 1


@dataclass
class Likeness:
    """What spelling and vectors propose, and what is needed to compare any two entries by them."""

    spelled: sparse.csr_array
    likeliest_spellings: list[str]
    neighbours: sparse.csr_array
    spaces: list[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]  # vectors and hubness of both sides


def find_likeness(
    inventories: Sequence[Inventory],
    speller: Speller,
    spaces: Sequence[Sequence[np.ndarray]],
    hubnesses: Sequence[Sequence[np.ndarray]],
) -> Likeness:
    """`spaces` are by space and then by side; `hubnesses` by side and then by space."""
    source, target = inventories
    finder, chances, likeliest = Finder(target.lexemes), {}, []
    for entry, lexeme in enumerate(source.lexemes):
        lemma = lexeme.lemma.lower()
        spellings = speller.spell(lemma, lexeme.pos) if is_spellable(lexeme) else []
        spellings = [own for own in spellings if len(lemma) >= _SHORTEST_RESPELLED or own[1] >= _LEAST_SHORT_CHANCE]
        likeliest.append(spellings[0][0] if spellings else lemma)
        for spelling, chance in [(lemma, 0.002), *spellings]:
            for found in finder.find(spelling, lexeme.pos):
                if target.lexemes[found].lemma.lower() == spelling:
                    chances[entry, found] = chance
    rows, columns = np.array(list(chances), np.int32).reshape(-1, 2).T
    spelled = tally(rows, columns, inventories, np.array(list(chances.values())))
    measured = [(own, other, near, far) for (own, other), near, far in zip(spaces, *hubnesses, strict=True)]
    # A term's vector is good for judging its candidates, but its neighbours are other terms that share a word.
    is_word = [np.array([[" " not in lexeme.lemma] for lexeme in own.lexemes]) for own in inventories]
    joined = [unit(np.hstack([space[side] for space in spaces]) * is_word[side], in_place=True) for side in (0, 1)]
    hubness = np.mean([found[3] for found in measured if found[0].size], axis=0)
    pairs = [np.empty((3, 0))]
    for pos in np.unique(source.pos):
        queries = np.flatnonzero((source.pos == pos) & joined[0].any(axis=1))
        searched = np.flatnonzero((target.pos == pos) & joined[1].any(axis=1))[:_SEARCHED_WORDS]
        if len(queries) and len(searched):
            rows, scores = csls_top_k(joined[0][queries], joined[1][searched], _POOLED["vectors"], hubness[searched])
            pairs.append(np.array([queries.repeat(rows.shape[1]), searched[rows].ravel(), scores.ravel() + 9]))
    sources, targets, scores = np.hstack(pairs)
    return Likeness(spelled, likeliest, tally(sources.astype(int), targets.astype(int), inventories, scores), measured)


def pool_candidates(
    inventories: Sequence[Inventory],
    dictionary: sparse.csr_array,
    senses: Senses,
    linked: Sequence[Linked],
    term_links: sparse.csr_array,
    likeness: Likeness,
    without: Collection[str],
) -> Candidates:
    source, target = inventories
    twins = _twins(source)
    links = link_matrix(linked, inventories) + term_links
    shared_links, shared_dictionary = sparse.csr_array(twins @ links), sparse.csr_array(twins @ dictionary)
    link_chances, dictionary_chances = by_rows(shared_links, 1.5), by_rows(shared_dictionary, 0.2)
    proposals = {
        "links": link_chances * (link_chances > 0.003),
        "dictionary": dictionary_chances,
        "spelling": likeness.spelled,
        "vectors": likeness.neighbours,
    }
    keys = [_best_keys(matrix, _POOLED[name]) for name, matrix in proposals.items() if name not in without]
    clues = senses.clues[:, :0] if "dictionary" in without else senses.clues
    keys.append(clues[0] * len(target.lexemes) + clues[1])
    sources, targets = np.divmod(np.unique(np.concatenate(keys)), len(target.lexemes))
    is_hyphenated = np.array(["-" in lexeme.lemma for lexeme in source.lexemes])
    may_change = (source.pos[sources] <= ADJ) & (target.pos[targets] <= ADJ) & ~is_hyphenated[sources]
    kept = ((source.pos[sources] == target.pos[targets]) | may_change) & (
        np.minimum(sources, targets) >= len(PLACEHOLDERS)
    )
    kept &= source.is_readable[sources]
    # Links and vectors both take unclear for chiaro: what suits a word's stem better than the word is ruled out.
    stems = np.arange(len(source.lexemes))
    stems[senses.opposites[0]] = senses.opposites[1]
    for_stem = at(link_chances + dictionary_chances, stems[sources], targets)
    is_opposite = (stems[sources] != sources) & (for_stem > _STEM_CHANCE + at(link_chances, sources, targets))
    kept &= ~is_opposite | (at(dictionary_chances, sources, targets) > 0)
    sources, targets = sources[kept], targets[kept]

    def chances(values: np.ndarray) -> np.ndarray:
        return squeeze(1000 * values)

    overall = at(link_chances, sources, targets)
    spellings = [likeness.likeliest_spellings[s] for s in sources], [target.lexemes[t].lemma.lower() for t in targets]
    columns = {
        "link_chance": chances(overall),
        "link_chance_back": chances(at(by_rows(sparse.csr_array(shared_links.T), 1.5), targets, sources)),
        "link_count": squeeze(at(links, sources, targets)),
        "dictionary_chance": chances(at(dictionary_chances, sources, targets)),
        "dictionary_chance_back": chances(at(by_rows(sparse.csr_array(shared_dictionary.T), 0.2), targets, sources)),
        "dictionary_weight": squeeze(30 * at(dictionary, sources, targets)),
        "spelling_chance": chances(at(likeness.spelled, sources, targets)),
        "spelling_likeness": STEPS_PER_LIKENESS * cpdist(*spellings, scorer=Levenshtein.normalized_similarity),
        "corpus_likeness": _csls(sources, targets, *likeness.spaces[0]),
        "encoder_likeness": _csls(sources, targets, *likeness.spaces[1]),
        "target_zipf": STEPS_PER_ZIPF * target.zipfs[targets],
    }
    for situation in range(3):
        counts = link_matrix(linked, inventories, linked[0].situations == situation)
        smoothed = at(counts, sources, targets) + _SITUATION_SMOOTHING * overall
        columns[f"link_chance_{situation}"] = chances(smoothed / (counts.sum(axis=1)[sources] + _SITUATION_SMOOTHING))
    for plural in (0, 1):
        chosen = (linked[0].is_plural == plural) & linked[1].is_noun
        total, plurals = (
            at(link_matrix(linked, inventories, rows), sources, targets)
            for rows in (chosen, chosen & linked[1].is_plural)
        )
        columns[f"plural_share_{plural}"] = np.where(total > 1, 1 + 253 * (plurals + 2 * plural) / (total + 2), 0)
    # A term that has no singular translates into the number that the dictionary wrote.
    is_plural_term = np.array([" " in own.lemma and not own.forms[0] + own.forms[2] for own in source.lexemes])
    columns["plural_share_1"][is_plural_term[sources]] = 1
    evidence = np.column_stack([np.rint(columns[name]).clip(0, 255) for name in STORED]).astype(np.uint8)
    columns["likeness"] = (columns["corpus_likeness"].clip(0) + columns["encoder_likeness"].clip(0)) / 2
    peaks = np.zeros((4, len(source.lexemes)))
    for peak, name in zip(peaks, ("spelling_chance", "link_chance", "spelling_likeness", "likeness"), strict=True):
        np.maximum.at(peak, sources, columns[name].astype(float))
    totals = squeeze([np.expm1(source.zipfs), shared_links.sum(axis=1), 30 * shared_dictionary.sum(axis=1)])
    facts = np.vstack([totals, np.rint(peaks).astype(np.uint8)]).T
    return Candidates(sources, targets, evidence, facts, squeeze(links.sum(axis=0)), clues)


def at(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    matrix.sum_duplicates()
    return matrix[rows, columns] if len(rows) else np.empty(0)


def _twins(inventory: Inventory) -> sparse.csr_array:
    """Lets a noun and an adjective that are spelled alike (animal) lend each other their translations."""
    by_lemma = defaultdict(list)
    for entry, lexeme in enumerate(inventory.lexemes):
        by_lemma[lexeme.lemma, lexeme.pos <= ADJ or lexeme.pos].append(entry)
    rows, columns = np.array([(a, b) for entries in by_lemma.values() for a in entries for b in entries]).T
    return tally(rows, columns, [inventory, inventory], np.where(rows == columns, 1, _OTHER_POS_WEIGHT))


def _best_keys(matrix: sparse.csr_array, most: int) -> np.ndarray:
    """The largest cells of each row, as row * width + column."""
    cells = sparse.coo_array(matrix)
    rows, columns, values = (array[cells.data > 0] for array in (*cells.coords, cells.data))
    kept = prune(np.log(values), rows, 8.0, most)
    return rows[kept].astype(np.int64) * matrix.shape[1] + columns[kept]


def measure_hubness(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    others = others[others.any(axis=1)][:_SEARCHED_WORDS]
    return quick_hubness(vectors, others) if others.size else np.zeros(len(vectors), np.float32)


def _csls(
    sources: np.ndarray,
    targets: np.ndarray,
    own: np.ndarray,
    other: np.ndarray,
    own_hubness: np.ndarray,
    other_hubness: np.ndarray,
) -> np.ndarray:
    """CSLS as a byte."""
    blocks = np.array_split(np.arange(len(sources)), len(sources) // 50_000 + 1)
    cosines = np.concatenate([np.einsum("ij,ij->i", own[sources[rows]], other[targets[rows]]) for rows in blocks])
    csls = 2 * cosines - own_hubness[sources] - other_hubness[targets]
    return np.where(cosines != 0, STEPS_PER_LIKENESS * 0.7 * (csls + 0.7), NO_VECTOR_LIKENESS)

"""A glossary's terms inside labels. Each becomes a token that no construction holds, so only its entry fills it."""

from xlgen.constructions.tokens import CODE, GLUE, LITERAL, Label, is_literal
from xlgen.constructions.words import LabelLanguage, term_key
from xlgen.languages.tags import NOUN
from xlgen.terms.glossary import Glossary
from xlgen.translate.labels.proposals import RENDERINGS, Proposal


class TermBinder:
    def __init__(self, glossary: Glossary, source: LabelLanguage, target: LabelLanguage) -> None:
        self._glossary, self._source, self._target = glossary, source, target

    def bind(self, label: Label) -> tuple[Label, list[Proposal]]:
        """The label with its terms as tokens, and their translations in every form."""
        words = [piece.rstrip("'’") or piece for piece in label.pieces]
        keys, pieces, proposals = [], [], []
        start = 0
        while start < len(words):
            end, targets = self._term_at(label, words, start)
            piece = " ".join(label.pieces[start:end])
            # The same words may be bound otherwise elsewhere in the batch, so the key holds a translation too.
            key = term_key(piece) + GLUE + targets[0] if targets else label.keys[start]
            proposals += [Proposal((key,), (target,), 1 / rank, 1 / rank) for rank, target in enumerate(targets, 1)]
            keys.append(key)
            pieces.append(piece)
            start = end
        return Label(tuple(keys), tuple(pieces), label.ending), proposals

    def _term_at(self, label: Label, words: list[str], start: int) -> tuple[int, list[str]]:
        """Where the term at `start` ends, and the keys of its translations, of which a plain word has none."""
        verbs = self._verb_forms(label, start)
        for match in self._glossary.matches(words, start):
            if any(is_literal(key) and not key.startswith(LITERAL + CODE) for key in label.keys[start : match.end]):
                continue
            forms = []
            for reading in match.readings:
                for candidate in reading.candidates:
                    for form, cells in _cells_by_form(candidate.lexeme.forms).items():
                        forms.append(term_key(form, *((cells, 0) if reading.pos == NOUN else (0, cells))))
            if forms:
                return match.end, list(dict.fromkeys(verbs if verbs and match.end == start + 1 else forms))
        return start + 1, verbs

    def _verb_forms(self, label: Label, start: int) -> list[str]:
        """With `delete` -> `cancellare` or `Cancella`, the word `deleted` is `cancellato`, `cancellata`, ..."""
        source, target = self._source, self._target
        before = label.keys[start - 1] if start else ""
        marker = source.grammar.markers.get(before)
        may_be_noun = bool(before) and (bool(source.describe(before)[0].is_content) or bool(marker and marker.article))
        forms = []
        for verb, form in sorted(source.verbs.readings(label.keys[start]), key=lambda one: one[1] != "imperative"):
            if may_be_noun and form != "participle":
                continue
            infinitive = source.verbs.infinitive(verb)
            entries = self._glossary.approved(infinitive) or self._glossary.approved(
                source.label_grammar.conjugate(infinitive, "imperative")
            )
            if entries and (translation := self._infinitive(entries[0].target.lower())):
                forms += [target.label_grammar.conjugate(translation, rendering) for rendering in RENDERINGS[form]]
        inflected = (agreeing for form in filter(None, forms) for agreeing in (form, *target.describe(form)[1]))
        return [term_key(form) for form in dict.fromkeys(filter(None, inflected))]

    def _infinitive(self, word: str) -> str:
        """Of a verb given as an infinitive or a command. Nothing, for a word that is mostly a noun, like `stampa`."""
        facts, verbs = self._target.describe(word)[0], self._target.verbs
        readings = [verb for verb, form in verbs.readings(word) if form in ("infinitive", "imperative")]
        if readings:
            return (
                verbs.infinitive(readings[0]) if not facts.noun_cells or verbs.infinitive(readings[0]) == word else ""
            )
        imperative = self._target.label_grammar.conjugate(word, "imperative")
        is_listed = self._target.lexicon.spellings.find(word) >= 0
        return word if word.isalpha() and imperative not in ("", word) and not is_listed else ""


def _cells_by_form(forms: tuple[str, ...]) -> dict[str, int]:
    """As `Lexeme.cells_by_form`, but in the glossary's letter case."""
    return {form: sum(1 << cell for cell, same in enumerate(forms) if same == form) for form in forms if form}

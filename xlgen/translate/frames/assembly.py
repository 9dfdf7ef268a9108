"""Puts the translations of a row's parts back between its punctuation, and makes results of them."""

from collections.abc import Sequence
from heapq import nlargest
from os.path import commonprefix

from xlgen.model.phrases import Language
from xlgen.translate.engine import Ranked, within_reach
from xlgen.translate.frames.calibration import confidence_of
from xlgen.translate.frames.drafts import Draft, Piece, align, align_phrase, append_marks, wrapped
from xlgen.translate.frames.punctuation import Frame
from xlgen.translate.results import Result, Translation
from xlgen.translate.tokens import MARK, Token
from xlgen.translate.word_maker import WordMaker

_TRUST_IN_MARKS = 0.98


class Assembler:
    def __init__(self, target: Language, maker: WordMaker) -> None:
        self._lexicon, self._maker = target.lexicon, maker

    def _plural_mark(self, noun: str) -> str:
        """What `(s)` is after a noun of the target: `utente(i)`, and nothing after `file`."""
        entry = self._maker.target_noun(noun)
        forms = self._lexicon.forms(entry) if entry is not None else ()
        plural = next(filter(None, forms[1::2]), noun) if noun in forms[::2] else noun
        return f"({plural[len(commonprefix([noun, plural])) :]})" if plural != noun else ""

    def copied(self, row: str, tokens: Sequence[Token], explain: bool) -> Result | None:
        """The result for a row with nothing to translate: `🍷`, `-`, `***`."""
        if not tokens or any(token.kind != MARK for token in tokens):
            return None
        text = " ".join(row.split())
        alignment = tuple((at, at) for at in range(len(text.split())))
        translation = Translation(text, None, None, _TRUST_IN_MARKS, 1.0, alignment, origin="copied")
        if explain:
            translation.evidence, translation.explanation = {}, "There is no word here, so it is copied as it stands."
        return Result(row, "ok", (translation,))

    def plain(self, row: str, answers: Sequence[Ranked]) -> Result:
        """The result for a row that is one noun phrase."""
        translations = []
        for ranked in answers:
            rendered = ranked.rendered
            translations.append(
                Translation(
                    rendered.text, rendered.adjective, rendered.noun, ranked.confidence, ranked.probability,
                    align_phrase(row, ranked), ranked.evidence, ranked.origin, ranked.explanation, rendered.cell,
                )
            )  # fmt: skip
        return _checked(row, translations)

    def assemble(self, frame: Frame, choices: Sequence[Sequence[Draft]], top: int) -> list[Draft]:
        """The best `top` wholes. `choices` has the translations of each part, best first."""
        wholes = [Draft([], [], 1.0, {"parts": len(choices) - 1})]
        for part, drafts in zip(frame.parts, choices, strict=True):
            pairs = ((whole, draft) for whole in wholes for draft in drafts[:top])
            grown = []
            for whole, draft in nlargest(top, pairs, key=lambda pair: pair[0].probability * pair[1].probability):
                pieces = list(whole.pieces)
                append_marks(pieces, part.before)
                pieces += wrapped(_agreeing(draft, whole), part.wraps, self._plural_mark)
                append_marks(pieces, part.after)
                features = {
                    name: whole.features.get(name, 0) + draft.features.get(name, 0)
                    for name in {*whole.features, *draft.features}
                }
                grown.append(
                    Draft(pieces, whole.members + draft.members, whole.probability * draft.probability, features)
                )
            wholes = grown
        for whole in wholes:
            append_marks(whole.pieces, frame.ending)
        return wholes

    def result(self, row: str, drafts: Sequence[Draft]) -> Result:
        translations: list[Translation] = []
        for draft in drafts:
            confidence, head = confidence_of(draft), draft.members[0].rendered
            if translations:
                confidence = within_reach(confidence, [each.confidence for each in translations])
            translation = Translation(
                draft.text, head.adjective, head.noun, confidence, draft.probability, align(row, draft.pieces)
            )
            origins = {member.origin for member in draft.members}
            is_whole = len(draft.members) == 1 or origins <= {"copied"} or origins <= {"glossary"}
            translation.origin, translation.cell = origins.pop() if is_whole else "composed", _cell(draft)
            if draft.members[0].evidence is not None:
                names = draft.members[0].evidence
                translation.evidence = {
                    name: round(sum((m.evidence or {})[name] for m in draft.members), 2) for name in names
                }
                translation.explanation = " ".join(member.explanation or "" for member in draft.members)
            translations.append(translation)
        return _checked(row, translations)


def _agreeing(draft: Draft, earlier: Draft) -> list[Piece]:
    """Adjectives that stand apart agree with the noun before them: `mano cadente (acquisita)`."""
    cell = next((member.rendered.cell for member in earlier.members if member.rendered.cell is not None), None)
    paradigms = [member.rendered.adjective_forms for member in draft.members]
    if cell is None or not all(paradigms):
        return draft.pieces
    agreed = {forms[0]: forms[cell] for forms in paradigms if forms[cell]}
    return [Piece(agreed.get(piece.text, piece.text), piece.sources, piece.gap) for piece in draft.pieces]


def _cell(draft: Draft) -> int | None:
    """Conjuncts with heads of their own are plural, and feminine only if all are."""
    heads = {(member.rendered.noun, member.rendered.cell or 0) for member in draft.members}
    if len(heads) == 1 or not draft.features.get("conjuncts"):
        return draft.members[0].rendered.cell
    return 2 * all(cell >= 2 for _, cell in heads) + 1


def _checked(row: str, translations: Sequence[Translation]) -> Result:
    """A program fills `%s` and `{}` from left to right, so no translation may exchange two of them."""
    if ("%" in row or "{" in row or "<" in row) and row.count("%") + row.count("{") + row.count("<") > 1:
        from xlgen.languages.placeholders import keeps_placeholders

        translations = [each for each in translations if keeps_placeholders(row, each.text)]
    if not translations:
        return Result(row, "unsupported", (), "the translation would reorder the placeholders; number them, as in %1$s")
    return Result(row, "ok", tuple(translations))

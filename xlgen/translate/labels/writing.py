"""From a translation's tokens to its text: articles that fit their nouns, capitals, spacing and final punctuation."""

from collections.abc import Mapping, Sequence

from xlgen.constructions.tokens import GLUE, LITERAL, MARK, Label, is_literal, literal_text
from xlgen.constructions.words import TERM, LabelLanguage, term_text
from xlgen.languages.tags import ALL_CELLS
from xlgen.translate.labels.capitals import Capitals

_STOPS = frozenset(".?!|→")


def write(
    label: Label,
    keys: Sequence[str],
    cells: Sequence[tuple[int, int]],
    language: LabelLanguage,
    capitals: Capitals,
    proposed_capitals: Mapping[str, str],
) -> str:
    """`apri il immagine` for `Open image...` is `Apri l'immagine...`. `cells` are as a noun and as an adjective."""
    as_written = dict(zip(label.keys, label.pieces, strict=True))
    is_shouted = sum(piece.isupper() for piece in label.pieces) == len(label.pieces) > 1
    has_name = any(map(str.istitle, label.pieces[1:])) and any(map(str.islower, label.pieces))
    words: list[str] = []  # from the end, since an article depends on what follows it
    noun_cells = ALL_CELLS
    for key, (as_noun, as_adjective) in zip(reversed(keys), reversed(cells), strict=True):
        following = words[-1].lstrip(GLUE) if words else ""
        facts = language.describe(key)[0]
        if is_literal(key):
            words.append(term_text(key) if key.startswith(TERM) else literal_text(key))
            noun_cells = as_noun or as_adjective or ALL_CELLS
        elif marker := language.grammar.markers.get(key):
            cell = (noun_cells & -noun_cells).bit_length() - 1
            article = language.elision.introduce(marker.preposition, marker.article, cell, following)
            words += reversed(article if words and marker.article else [key])
            noun_cells = ALL_CELLS
        else:
            source_spelling = as_written.get(key, "")
            keeps_capitals = source_spelling and (facts.is_unknown or not source_spelling[1:].islower())
            if keeps_capitals and facts.is_content:
                word = source_spelling
            else:
                word = capitals.spell(key, proposed_capitals, may_be_name=has_name or source_spelling.istitle())
            if (
                following
                and not facts.is_content
                and not (short := language.elision.before(word, following)).endswith("'")
            ):
                word = short  # `ed`, `nessuno`; labels do not elide `nessuna immagine`
            words.append(GLUE + word if word.startswith("'") else word.upper() if is_shouted else word)
            noun_cells = as_adjective & noun_cells or as_noun or as_adjective or noun_cells
    words.reverse()
    _capitalise(words, keys, label)
    text = " ".join(word + GLUE if word.endswith("'") and word[:-1].isalpha() else word for word in words)
    return text.replace(f"{GLUE} ", GLUE).replace(f" {GLUE}", "").replace(GLUE, "") + label.ending


def _capitalise(words: list[str], keys: Sequence[str], label: Label) -> None:
    """The first word follows the source's, and so does one that follows a stop."""
    openings = (_part_openings(side) for side in (label.keys, keys))
    for source, target in zip(*openings, strict=False):
        first_word = words[target].partition(" ")[0]
        is_word = not is_literal(keys[target]) or keys[target].startswith(TERM)
        if label.pieces[source][0].isupper() and is_word and first_word.islower():
            words[target] = words[target][0].upper() + words[target][1:]


def _part_openings(keys: Sequence[str]) -> list[int]:
    """The place of the first token that is no punctuation, in the label and after each of its stops."""
    places, is_open = [], True
    for place, key in enumerate(keys):
        if key.startswith(LITERAL + MARK):
            is_open = is_open or literal_text(key).strip(GLUE) in _STOPS
        elif is_open:
            places.append(place)
            is_open = False
    return places

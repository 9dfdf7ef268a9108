"""Rare commands that undo a verb, such as `unmute`, which a noun phrase would read as `not mute`."""

from xlgen.model.phrases import Direction

_RARE = 20  # occurrences as a noun or an adjective; `unclear` has hundreds


def undoes_verb(word: str, direction: Direction) -> bool:
    """Whether `word`, in lower case, is such a command, and one that the model's verbs lack."""
    source = direction.source
    stem = word.removeprefix(source.grammar.negative_prefix)
    if stem == word:
        return False

    # Imported late, since few phrases need them and a cold start would pay.
    from xlgen.constructions.verbs import Verbs
    from xlgen.constructions.words import verbs_name

    name = verbs_name(source.code)
    if f"{name}.checksums" not in direction.arrays:  # trained without labels
        return False
    verbs = Verbs(direction.arrays, name)
    if verbs.readings(word) or sum(sense.occurrences for sense in source.lexicon.senses_of(word)) > _RARE:
        return False
    forms = {form for _, form in verbs.readings(stem)}
    return "infinitive" in forms and "participle" not in forms

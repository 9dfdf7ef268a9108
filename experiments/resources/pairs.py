"""Weighted dictionary rows from linked wordnets. A pair is (English, translation, their parts of speech)."""

from collections import Counter

from wordnets import POS

from xlgen.languages.tags import ADJ, NOUN, TAGS, VERB


def weighted_pairs(wordnets):
    """A pair weighs more when the sense is a common one of the English word, and when the wordnets agree on it."""
    strength = {key: (count + 2 / rank) for key, (rank, count) in wordnets.senses.items()}
    totals = Counter()
    for (lemma, synset), value in strength.items():
        totals[lemma, synset[-1]] += value
    pairs = Counter()

    def link(source_synset, target_synset, scale):
        votes = wordnets.linked.get(target_synset, {})
        for source in wordnets.english.get(source_synset, ()):
            share = strength.get((source.lower(), source_synset), 0) / (totals[source.lower(), source_synset[-1]] or 1)
            headword = 1.5 if (source_synset, source) in wordnets.wiktionary_headwords else 1
            for target, vote in votes.items():
                key = source, target, POS[source_synset[-1]], POS[target_synset[-1]]
                pairs[key] += scale * headword * share**0.6 * vote / len(votes) ** 0.5

    for synset in wordnets.linked:
        link(synset, synset, 1)
    for adjective, noun in set(wordnets.pertains_to):
        link(adjective, noun, 0.3)
        link(noun, adjective, 0.3)
    return pairs


def participle_pairs(pairs, english_participles, participles, endings, noun_endings):
    """Where two verbs translate each other, so do their participles.

    `endings` takes an infinitive's ending to the participle's, for gerunds (True) and for past participles (False).
    """
    found, cut = Counter(), len(next(iter(endings[True])))
    for (source, target, pos, _), weight in pairs.items():
        stems = {source, source.removesuffix("e"), source + source[-1], source[:-1] + "i"}
        for participle in {stem + ending for stem in stems for ending in ("ed", "ing")} & english_participles:
            translation = target[:-cut] + endings[participle.endswith("ing")].get(target[-cut:], "?")
            if pos == VERB and translation in participles:
                found[participle, translation, ADJ, ADJ] += weight / 2
            if pos == VERB and participle.endswith("ing"):
                for ending in noun_endings:
                    found[participle, target[:-cut] + ending, NOUN, NOUN] += weight / 4
    return found


def dictionary_rows(pairs, is_source, is_target):
    return [
        f"{source}\t{target}\t{TAGS[source_pos]}\t{TAGS[target_pos]}\t{weight:.2g}"
        for (source, target, source_pos, target_pos), weight in sorted(pairs.items())
        if weight >= 0.01 and is_source(source.lower()) and is_target(target.lower())
    ]

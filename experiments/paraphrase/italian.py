"""How many of the default paraphraser's Italian answers are good, on a model-labelled list."""

import argparse

from labelled import read_list

import xlgen

SURE = 0.6

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--errors", action="store_true", help="also print each answer that the list lacks")
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    good = {row["phrase"]: row["good"].lower().split("|") for row in read_list(f"italian.{options.part}.tsv")}
    results = xlgen.load_paraphraser(options.model, "it").paraphrase_many(good)
    answers = {result.source: result.best for result in results if result.best}
    is_good = {phrase: answer.text.lower() in good[phrase] for phrase, answer in answers.items()}
    print(f"{len(good)} items, {sum(any(texts) for texts in good.values())} with a paraphrase")
    for name, least in (("answered", 0), (f"at {SURE} or more", SURE)):
        kept = [is_good[phrase] for phrase, answer in answers.items() if answer.confidence >= least]
        print(f"{name}: {len(kept)}, of which good: {sum(kept)} ({sum(kept) / max(len(kept), 1):.0%})")
    for phrase, answer in answers.items():
        if options.errors and not is_good[phrase]:
            print(f"{phrase} -> {answer.text} ({answer.confidence:.2f})")

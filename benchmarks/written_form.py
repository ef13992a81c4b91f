"""What real recognizers' errors are made of, to judge how much of them is only written form.

python benchmarks/written_form.py primock57 'day3*'    each system's 100 commonest errors
python benchmarks/written_form.py earnings21
python benchmarks/written_form.py primock57 'day3*' --sample 1000    errors drawn at random
"""

import argparse
import random
from collections import Counter
from itertools import groupby

from rapidfuzz.distance import Levenshtein
from workloads import DATA

from whosaid.api.options import plan
from whosaid.scoring import flow


def sides(corpus, pattern):
    """The reference, the systems, and the options that match their sessions."""
    folder = DATA / "real" / corpus
    if corpus == "primock57":
        systems = {one.name: f"{one}/{pattern}" for one in sorted((folder / "systems").iterdir())}
        return f"{folder}/plain/{pattern}", systems, {"session_pattern": r"day\d_consultation\d+"}
    names = ("amazon", "google", "microsoft", "speechmatics")
    return folder / "reference", {name: folder / name for name in names}, {}


def stretches(corpus, pattern):
    """For each stretch of errors under WER: the system, its errors, both texts and the context."""
    reference, systems, options = sides(corpus, pattern)
    planned, settings = plan(reference, systems, options | {"metrics": "wer"})
    for pair in flow.paired(flow.gathered(planned, settings), settings):
        if comparison := pair.comparison(settings):
            both = comparison.reference, comparison.hypothesis
            for at in range(comparison.reference.sessions):
                said, written = (words_of(side, at) for side in both)
                for stretch in differences(said, written):
                    yield pair.own.batch.side.system, *stretch


def words_of(side, session):
    start, stop = side.session_words[session : session + 2]
    return [side.vocabulary[id] for id in side.words[start:stop]]


def differences(said, written):
    for equal, steps in groupby(Levenshtein.opcodes(said, written), lambda s: s.tag == "equal"):
        if not equal:
            steps = list(steps)
            errors = sum(max(s.src_end - s.src_start, s.dest_end - s.dest_start) for s in steps)
            a, b = steps[0].src_start, steps[-1].src_end
            theirs = written[steps[0].dest_start : steps[-1].dest_end]
            around = " ".join([*said[max(a - 1, 0) : a], "_", *said[b : b + 1]])
            yield errors, " ".join(said[a:b]), " ".join(theirs), around


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=["primock57", "earnings21"])
    parser.add_argument("pattern", nargs="?", default="*")
    parser.add_argument("--sample", type=int)
    args = parser.parse_args()
    found = list(stretches(args.corpus, args.pattern))
    if args.sample:
        drawn = random.Random(0).sample(found, args.sample)
        print(f"{sum(one[1] for one in drawn)} of {sum(one[1] for one in found)} errors")
        for _, errors, said, written, around in drawn:
            print(errors, around.replace("_", f"[{said}>{written}]"))
        return
    for system in dict.fromkeys(one[0] for one in found):
        own = [one for one in found if one[0] == system]
        commonest = Counter(f"{one[2]}>{one[3]}" for one in own).most_common(100)
        print(f"{system}, {sum(one[1] for one in own)} errors:")
        print(", ".join(f"{error} {count}" for error, count in commonest))


if __name__ == "__main__":
    main()

"""Time whosaid beside its peers, after checking that the totals are equal.

usage: python benchmarks/peers.py [PART ...]
"""

import sys

import commands
import in_memory
import orc

PARTS = {
    part.__name__: part
    for part in (
        commands.nightly,
        commands.all_ami,
        commands.breakdown,
        commands.terms,
        commands.score,
        commands.clips,
        in_memory.cpwer,
        in_memory.cpwer_of_clips,
        in_memory.tcpwer,
        orc.tcorcwer,
        orc.orcwer,
        in_memory.der,
        in_memory.normalizers,
    )
}

if set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"the parts are {', '.join(PARTS)}")
print("| Work | Against | whosaid | Peer | Ratio | Goal | Note |\n|---|---|--:|--:|--:|--:|---|")
for name in sys.argv[1:] or PARTS:
    for work, peer, ours, theirs, goal, note in PARTS[name]():
        ratio = theirs / ours
        verdict = f"{goal}x" + ("" if ratio >= goal else ", **missed**")
        cells = work, peer, f"{ours:.3g} s", f"{theirs:.3g} s", f"{ratio:.3g}x", verdict, note
        print(f"| {' | '.join(cells)} |", flush=True)

"""Fuzzes the parsers: python -m tests.fuzz. It exits with 1 on a crash, or on more than linear time."""

import argparse
import sys
import time

from tests.fuzz.patterns import SHORT_TEXTS, Uses, slow_repetition
from tests.fuzz.runs import crashes, slow_inputs
from tests.fuzz.targets import TARGETS

PATTERNS = "patterns"
SAMPLES_RECORDED = 20  # of each target, to see which patterns it builds


def main():
    names = [*TARGETS, PATTERNS]
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--inputs", type=int, default=300, help="odd inputs for each target")
    parser.add_argument("--long", type=int, default=20, help="long inputs for each target, whose growth is measured")
    options = parser.parse_args()
    found = 0
    for name in options.only:
        started = time.process_time()
        for fault in _slow_patterns() if name == PATTERNS else _faults(TARGETS[name], options):
            found += 1
            print(f"  {name}: {fault}", flush=True)
        print(f"{name}: {time.process_time() - started:.1f} s", flush=True)
    print(f"{found} found in {time.process_time():.0f} s of processor time")
    return bool(found)


def _faults(target, options):
    yield from crashes(target, options.seed, options.inputs)
    yield from slow_inputs(target, options.seed, options.long)


def _slow_patterns():
    uses = Uses()
    for target in TARGETS.values():
        samples = target.samples[:: 1 + len(target.samples) // SAMPLES_RECORDED]
        target.read(samples[0])  # loading is slow while calls are recorded
        with uses.recording():
            for sample in samples:
                target.read(sample)
    uses.add_from_source()
    searched = {pattern: place for pattern, place in uses.places.items() if place not in SHORT_TEXTS}
    print(f"{len(uses.places):,} patterns, of which {len(uses.places) - len(searched)} meet only short texts")
    for pattern, place in searched.items():
        if slow := slow_repetition(pattern, uses.methods[pattern]):
            yield f"{place}: {slow[1]}: {slow[0]}"


if __name__ == "__main__":
    sys.exit(main())

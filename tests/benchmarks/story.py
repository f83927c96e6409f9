"""What three weeks with the bot cost a lead in taps and a team in messages.

    python -m tests.benchmarks.story [--platform slack|telegram] [--transcript]

It plays the invented story in tests/story to the running bot. `--transcript` also prints all that the bot posted.
A needless reminder, or a doubled or unapproved message, exits with 1.
"""

import argparse
import sys
from collections import Counter
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.live.fixtures import staged
from tests.story.playing import Story, week_of


def print_figures(story):
    messages, review = story.messages.values(), story.stage.review
    rows = {
        "The lead's taps to review": story.review_taps,
        "The lead's taps to ask": story.asking_taps,
        "Messages in the review chat": Counter(week_of(each.time) for each in messages if each.chat == review),
        "Messages in the team's chats": Counter(week_of(each.time) for each in messages if each.chat != review),
        "Reminders of a todo": Counter(week_of(each.time) for each in story.reminders),
        "  that chased reported work": Counter(week_of(each.time) for each in story.reminders if each.despite),
    }
    print(f"\n{story.stage.platform:32}week 1  week 2  week 3")
    for name, by_week in rows.items():
        print(f"{name:30}" + "".join(f"{by_week[week]:8}" for week in (1, 2, 3)))
    print("The lead put right:", *story.lead.corrected, sep="\n  ")
    print("\n".join(story.faults()) or "No reported work was chased, and nothing was doubled or sent unapproved.")


def print_transcript(story):
    chats = {story.stage.launch: "launch", story.stage.finance: "finance", story.stage.review: "review"}
    for message in story.messages.values():
        print(f"\n--- {message.time:%a %d %b %H:%M}, {chats[message.chat]}\n{message.text}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--platform", choices=["slack", "telegram"])
    parser.add_argument("--transcript", action="store_true")
    options, faults = parser.parse_args(), []
    for platform in [options.platform] if options.platform else ["slack", "telegram"]:
        with TemporaryDirectory() as folder, chdir(folder), staged(platform, Path(folder), "story.db") as stage:
            story = Story(stage).play()
        if options.transcript:
            print_transcript(story)
        print_figures(story)
        faults += story.faults()
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

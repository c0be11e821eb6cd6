"""`knobnet challenge list`"""

import argparse
from dataclasses import asdict

from knobnet.options import add_data, add_json, report


def configure(parser: argparse.ArgumentParser) -> None:
    add_data(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet_service.tasks.challenges import Library

    summaries = Library(args.data.challenges).list()
    width = max(len(each.name) for each in summaries)
    groups: dict[str, list[str]] = {}
    for each in summaries:
        if not each.ready:
            note = each.problem or f"first run: knobnet challenge fetch {each.name}"
        else:
            note = f"by hand, par {each.par}" if each.by_hand else ""
        groups.setdefault(each.group, []).append(f"  {each.name:<{width}}  {each.title:<26}  {note}".rstrip())
    text = "\n".join(line for group, lines in groups.items() for line in (group, *lines))
    report(args, {"challenges": [asdict(each) for each in summaries]}, text)

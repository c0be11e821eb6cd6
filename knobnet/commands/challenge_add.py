"""`knobnet challenge add`"""

import argparse
import csv
from dataclasses import asdict, fields

from knobnet import options
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError
from knobnet_shared.tables import GAPS, TableChoices

CHOICES = [field.name for field in fields(TableChoices)]
PLAN = ["hidden", "activation", "test_share", "hidden_share", "seed"]
DECISIONS_PRINTED = 40
OVERRIDES = {
    "units row": "--header-rows 1",
    "totals row": "--keep-totals",
    "no target": "--gaps WORDS",
    "incomplete": "--gaps WORDS",
    "left out": "--keep COL",
    "category": "--numbers COL or --ignore COL",
    "unit": "--categories COL",
    "gaps": "--drop-gaps",
    "few values": "--labels",
}


def columns(text: str) -> tuple[str, ...]:
    """A name with a comma in it goes in double quotes."""
    return tuple(name for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row if name.strip())


def sizes(text: str) -> list[int]:
    return [] if text in ("", "0", "none") else [int(size) for size in text.replace("-", ",").split(",")]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="lowercase letters, digits and hyphens")
    parser.add_argument("--title", metavar="TEXT", help="what players read (default: NAME, or the file's own title)")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--csv", "--xlsx", metavar="FILE", type=options.path, help="a table: CSV or xlsx")
    source.add_argument("--toml", metavar="FILE", type=options.path, help="a challenge file")
    table = parser.add_argument_group("for a table (columns go by name, or by position from 1)")
    table.add_argument("--targets", metavar="COL[,COL]", type=columns, help="the columns to predict")
    table.add_argument("--inputs", metavar="COL[,COL]", type=columns, help="default: all but ids, dates and free text")
    table.add_argument("--ignore", metavar="COL[,COL]", type=columns, help="columns to leave out")
    table.add_argument("--keep", metavar="COL[,COL]", type=columns, help="inputs that would be left out")
    table.add_argument("--categories", metavar="COL[,COL]", type=columns, help="each different cell is a word")
    table.add_argument("--numbers", metavar="COL[,COL]", type=columns, help="numbers, and any word is a gap")
    about = f"what stands for a gap, besides an empty cell (default: {','.join(GAPS)})"
    table.add_argument("--gaps", metavar="WORD[,WORD]", type=columns, help=about)
    table.add_argument("--drop-gaps", action="store_true", default=None, help="leave out the rows that have gaps")
    table.add_argument("--keep-totals", action="store_true", default=None, help="a last row called Total is a case")
    about = "0: no header; 1: names; 2: names and units (default: as it looks)"
    table.add_argument("--header-rows", metavar="N", type=int, choices=range(3), help=about)
    table.add_argument("--labels", action="store_true", default=None, help="the target's numbers name classes")
    table.add_argument("--hidden", metavar="N[,N]", type=sizes, help="units in each hidden layer, or 0 for none")
    table.add_argument("--activation", metavar="NAME", help="of the hidden layers (default: relu)")
    for name, purpose in (("test", "for testing"), ("hidden", "to rank contests")):
        small = "; 0.2 from 40 rows" * (name == "test")
        about = f"the share of rows kept {purpose} (default: 0.15, from 100 rows up{small})"
        table.add_argument(f"--{name}-share", metavar="SHARE", type=float, help=about)
    table.add_argument("--seed", metavar="N", type=int, help="for the split and the start weights (default: 0)")
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet_service.tasks.challenges import Challenge, Library
    from knobnet_service.tasks.challenges.spec_file import blame

    library = Library(args.data.challenges)
    given = {name: getattr(args, name) for name in CHOICES + PLAN if getattr(args, name) is not None}
    path = args.csv or args.toml
    with path.open("rb") as file:
        content = file.read(limits.FILE_BYTES + 1)
    if args.csv:
        choices = TableChoices(**{name: given.pop(name) for name in CHOICES if name in given})
        challenge = library.add_table(
            args.name, content, path.name, args.targets or (), choices, title=args.title, **given
        )
    elif given or args.targets:
        raise KnobnetError(f"--{next(iter(given), 'targets').replace('_', '-')} is for a table. Edit {path.name}.")
    else:
        with blame(path.name):
            added = library.add_toml(args.name, content, path.parent, args.title)
        if not isinstance(added, Challenge):
            text = f"Added {added.name}.\nPlay it with: knobnet up --challenge {added.name}"
            options.report(args, {"rows": 0, "inputs": added.input_names, "targets": added.output_names}, text)
            return
        challenge = added
    inputs = challenge.input_names
    overrides = dict.fromkeys(OVERRIDES[each.kind] for each in challenge.decisions)
    lines = [
        f"Added {challenge.name}: {challenge.rows:,} rows, {len(challenge.train):,} of them to learn from.",
        f"Inputs:  {', '.join(inputs[:20])}" + (f" … ({len(inputs):,})" if len(inputs) > 20 else ""),
        f"Targets: {', '.join(challenge.target_names)}",
        *([f"Classes: {', '.join(challenge.classes)}"] if challenge.classes else []),
        *(f"- {decision.text}" for decision in challenge.decisions[:DECISIONS_PRINTED]),
        *(["- … and more, which --json lists."] if len(challenge.decisions) > DECISIONS_PRINTED else []),
        *([f"To decide otherwise: {', '.join(overrides)}."] if overrides and args.csv else []),
        challenge.rule,
        f"Play it with: knobnet up --challenge {challenge.name}",
    ]
    document = {"rows": challenge.rows, "inputs": inputs, "targets": challenge.target_names}
    decisions = {"decisions": list(map(asdict, challenge.decisions))} if challenge.decisions else {}
    options.report(args, document | decisions, "\n".join(lines))

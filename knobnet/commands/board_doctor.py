"""`knobnet board doctor`"""

import argparse

from knobnet.board_options import add_config, described_board
from knobnet.options import add_json, report
from knobnet_shared.errors import KnobnetError


def configure(parser: argparse.ArgumentParser) -> None:
    add_config(parser, default="board.toml in the data folder, or else the classic wiring")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet_edge.unit import require_stopped

    from knobnet_edge.doctor import examine

    require_stopped()
    findings = list(examine(described_board(args)))
    text = "\n".join(f"{'ok' if finding.ok else 'PROBLEM':<9}{finding.text}" for finding in findings)
    report(args, {"findings": [finding._asdict() for finding in findings]}, text)
    if problems := sum(not finding.ok for finding in findings):
        raise KnobnetError(f"{problems} of {len(findings)} checks found a problem.")

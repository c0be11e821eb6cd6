"""`knobnet acl`"""

import argparse

from knobnet import options
from knobnet.launcher.own_broker import stored_settings
from knobnet.launcher.password_file import read_entries
from knobnet.launcher.rules import shared_acl
from knobnet_shared.errors import KnobnetError
from knobnet_shared.ids import is_id
from knobnet_shared.passwords import entry


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Both outputs are in Mosquitto's format: for `acl_file` and `password_file` up to 2.0, and from 2.1 on for "
        "its acl-file and password-file plugins. Print them again after adding or removing a board."
    )
    parser.add_argument("--passwords", action="store_true", help="print the password file's lines (hashes) instead")
    options.add_data(parser)


def run(args: argparse.Namespace) -> None:
    settings = stored_settings(args.data)
    if settings is None or "service" not in settings.accounts:
        raise KnobnetError("Run `knobnet acl` on the service's data folder, after `knobnet connect`.")
    boards = {name: line for name, line in read_entries(args.data.passwords).items() if is_id(name)}
    if args.passwords:
        print(*map(entry, settings.accounts.values()), *boards.values(), sep="\n")
    else:
        print(shared_acl(settings, boards))

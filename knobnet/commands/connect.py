"""`knobnet connect`"""

import argparse
from dataclasses import replace

from knobnet import options
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import write_atomically
from knobnet_shared.settings import BrokerSettings, DataFolder
from knobnet_shared.topics import DEFAULT_PREFIX


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("address", nargs="?", help="mqtts://HOST[:PORT], or mqtt://HOST[:PORT] without TLS")
    what.add_argument(
        "--export", metavar="FILE", type=options.path, help="write what a dashboard on another computer needs"
    )
    what.add_argument(
        "--import", dest="source", metavar="FILE", type=options.path, help="take the settings from such a file"
    )
    what.add_argument("--forget", action="store_true", help="go back to a broker of Knobnet's own")
    parser.add_argument("--prefix", help=f"this class's topic prefix (default: {DEFAULT_PREFIX})")
    parser.add_argument(
        "--ca-file", metavar="FILE", type=options.path, help="trust this authority instead of the system's"
    )
    options.add_data(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet.launcher import external

    if args.address is None and (args.prefix or args.ca_file):
        raise KnobnetError("--prefix and --ca-file go with a broker's address.")
    if args.export:
        settings = _external_settings(args.data)
        accounts = {role: account for role, account in settings.accounts.items() if not role.startswith("service")}
        write_atomically(args.export, external.pack_settings(replace(settings, accounts=accounts)), private=True)
        print(f"Wrote {args.export}, which holds passwords. Use it with `knobnet connect --import`, then delete it.")
    elif args.source:
        with args.source.open("rb") as file:
            _change(args.data, *external.unpack_settings(file.read(external.SETTINGS_BYTES), args.source))
        print("Connected. `knobnet dashboard` runs the dashboard.")
    elif args.forget:
        _external_settings(args.data)
        _change(args.data, None, None)
        print("`knobnet up` will run a broker of its own.")
    else:
        settings = external.new_settings(args.data, args.address, args.prefix or DEFAULT_PREFIX)
        if args.ca_file and not settings.tls:
            raise KnobnetError("--ca-file needs an mqtts:// address.")
        _change(args.data, settings, args.ca_file and external.read_authority(args.ca_file))
        print(
            "Saved. Give the broker the accounts (`knobnet acl --passwords`) and their rules (`knobnet acl`), "
            "then run `knobnet service`."
        )


def _external_settings(data: DataFolder) -> BrokerSettings:
    from knobnet.launcher.own_broker import stored_settings

    settings = stored_settings(data)
    if settings is None or settings.kind != "external":
        raise KnobnetError(f"{data.root} does not use an existing broker. `knobnet connect ADDRESS` names one.")
    return settings


def _change(data: DataFolder, settings: BrokerSettings | None, authority: str | None) -> None:
    from knobnet.launcher.external import authority_file, save_settings
    from knobnet.launcher.locking import sole_use
    from knobnet.launcher.restoring import set_aside

    with sole_use(data, "main", ["service"]), sole_use(data, "dashboard", ["dashboard"]):
        if data.broker_file.exists():
            set_aside([data.broker_file, authority_file(data)], data.new_replaced_folder("connect"))
        if settings:
            save_settings(data, data, settings, authority)

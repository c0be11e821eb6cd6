"""`knobnet train`"""

import argparse
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

from knobnet import options
from knobnet_shared.errors import KnobnetError
from knobnet_shared.formatting import format_loss, format_percent, plain

if TYPE_CHECKING:
    from knobnet_service.network import Network
    from knobnet_service.tasks.challenges import Challenge
    from knobnet_service.tasks.worlds import WorldTask

RECIPE = {
    "method": (str, "sgd, adam or swap; in a world, evolve or swap"),
    "rate": (float, "the learning rate"),
    "momentum": (float, "for sgd"),
    "batch": (int, "cases in one step"),
    "population": (int, "in a world: networks that are tried at once"),
    "mutation": (float, "for evolve: how far children differ from their parent"),
    "epochs": (int, "passes through the cases; in a world, generations"),
    "l1": (float, "a penalty on the weights' sizes"),
    "l2": (float, "a penalty on the weights' squares"),
    "target": (float, "stop at this loss"),
    "patience": (int, "stop after this many epochs with no lower test loss, and keep the best; 0 for never"),
    "seed": (int, "for the start weights and the order of the cases"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("challenge", metavar="CHALLENGE", help="see `knobnet challenge list`")
    about = "the extension picks the format (default: a new file, CHALLENGE.safetensors)"
    parser.add_argument("--out", metavar="FILE", type=options.path, help=about)
    recipe = parser.add_argument_group("the recipe (default: the challenge's own)")
    for name, (kind, about) in RECIPE.items():
        recipe.add_argument(f"--{name}", type=kind, help=about)
    options.add_data(parser)
    options.add_json(parser)


def unused_path(name: str) -> Path:
    paths = (Path(f"{name}{suffix}.safetensors") for suffix in chain([""], (f"-{number}" for number in count(2))))
    return next(path for path in paths if not path.exists())


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from knobnet_service.tasks import formats
    from knobnet_service.tasks.challenges import Library, with_cases
    from knobnet_service.tasks.worlds import WorldTask

    challenge = Library(args.data.challenges).load(args.challenge)
    changes = {key: getattr(args, key) for key in RECIPE if getattr(args, key) is not None}
    if args.patience == 0:
        changes["patience"] = None
    recipe = replace(challenge.recipe, **changes)
    network = challenge.start(args.seed)
    out = args.out or unused_path(challenge.name)
    # Find out now, and not after the training, that the result cannot be saved.
    formats.encode(network, out.suffix)
    if not out.parent.is_dir():
        raise KnobnetError(f"There is no folder {out.parent} to save {out.name} in.")

    trainer = challenge.trainer(network, recipe)
    with tqdm(desc=challenge.name, total=recipe.epochs, unit="epoch", disable=args.json) as bar:
        while not trainer.done:
            trainer.epoch()
            if not args.json:
                bar.set_postfix(loss=plain(format_loss(trainer.loss)), refresh=False)
            bar.update()
    formats.save(network, out)

    results, lines = (
        in_world(challenge, network) if isinstance(challenge, WorldTask) else on_cases(with_cases(challenge), network)
    )
    document = {"file": str(out), "epochs": trainer.epochs} | results
    if recipe.patience and (best := trainer.state.best):
        document["best_epoch"] = best.losses.epoch
        judge = "training" if best.losses.test is None else "test"
        kept = f"Kept epoch {best.losses.epoch:,}, with the lowest {judge} loss."
        lines.insert(0, f"Stopped after {trainer.epochs:,} epochs. {kept}")
    verdict = "Solved." if results["solved"] else f"Not solved: try another --seed, or more --epochs. {challenge.rule}"
    verdict = verdict if challenge.has_verdict else "It has no data but its own answers, so there is no verdict."
    options.report(args, document, "\n".join([*lines, verdict, f"Saved {out}"]))


def in_world(task: "WorldTask", network: "Network") -> tuple[dict[str, object], list[str]]:
    from knobnet_service.tasks.worlds import drive

    (score,) = drive(task.world, [network])
    train = {"loss": score.loss, "accuracy": None, "achieved": score.achieved, "lap_seconds": score.lap_seconds}
    lap = f", first lap in {score.lap_seconds:.2f} s" if score.lap_seconds else ""
    line = f"Train: loss {plain(format_loss(score.loss))}, {score.achieved:.0f} {task.world.unit} on average{lap}"
    return {"solved": score.solved, "train": train, "test": None}, [line]


def on_cases(challenge: "Challenge", network: "Network") -> tuple[dict[str, object], list[str]]:
    from knobnet_service.network import measure

    document: dict[str, object] = {"solved": challenge.solves(network), "test": None}
    lines = []
    for name, cases in (("train", challenge.train), ("test", challenge.test)):
        if cases:
            metrics = measure(network, cases, challenge.loss)
            document[name] = {"loss": metrics.loss, "accuracy": metrics.accuracy}
            right = "" if metrics.accuracy is None else f", {format_percent(metrics.accuracy)} right"
            lines.append(f"{name.title() + ':':<7}loss {plain(format_loss(metrics.loss))}{right}")
    return document, lines

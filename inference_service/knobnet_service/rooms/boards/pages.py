"""Predictions against their targets, a line at a time."""

from knobnet_service.network import Array
from knobnet_service.rooms.run import Run
from knobnet_shared.names import lcd_text

_MOST_CASES = 16


def page_count(run: Run) -> int:
    return min(len(run.verdict.outputs), _MOST_CASES) * _pages_per_case(run)


def page_wordings(run: Run, page: int) -> list[str]:
    """Longest first, such as `0,1>1.02 want 1`."""
    case, output = divmod(page % page_count(run), _pages_per_case(run))
    train = run.challenge.train
    got, wanted = run.verdict.outputs[case], train.targets[case]
    given = ",".join(f"{value:.3g}" for value in train.inputs[case][:8])
    if _by_class(run):
        result, target = answer_text(run, got), answer_text(run, wanted)
    else:
        result, target = f"{round(got[output], 2) + 0.0:.2f}", f"{wanted[output]:.3g}"
    which = "" if _pages_per_case(run) == 1 else chr(ord("a") + output)
    number = f"#{case + 1}{which}"
    return [
        f"{given}>{which}{result} want {target}",
        f"{number} {result} want {target}",
        f"{number} {result[:5]}/{target[:5]}",
    ]


def answer_text(run: Run, outputs: Array) -> str:
    classes = run.challenge.classes
    if classes and _by_class(run):
        return lcd_text(classes[int(outputs.argmax())])
    return " ".join(f"{value:.2f}" for value in outputs[:4])


def _by_class(run: Run) -> bool:
    return run.challenge.classes is not None and run.network.output_size > 1


def _pages_per_case(run: Run) -> int:
    return 1 if _by_class(run) else min(run.network.output_size, 8)

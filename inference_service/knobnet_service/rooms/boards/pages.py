"""Predictions against their targets, a line at a time."""

from knobnet_service.network import Array
from knobnet_service.rooms.boards.numbers import fitted
from knobnet_service.rooms.run import Run
from knobnet_service.tasks.challenges import with_cases
from knobnet_service.tasks.challenges.image_models import answer_names
from knobnet_shared.formatting import format_number, format_short, plain
from knobnet_shared.names import lcd_text

_MOST_CASES = 16


def page_count(run: Run) -> int:
    return min(len(run.score.outputs), _MOST_CASES) * _pages_per_case(run)


def page_wordings(run: Run, page: int) -> list[str]:
    """Longest first, such as `0,1>1.02 want 1`."""
    case, output = divmod(page % page_count(run), _pages_per_case(run))
    train = with_cases(run.task).train
    got, wanted = run.score.outputs[case], train.targets[case]
    given = ",".join(plain(format_short(value)) for value in train.inputs[case][:8])
    if answer_names(run.task):
        result, target = answer_text(run, got), answer_text(run, wanted)
        briefly = f"{result[:5]}/{target[:5]}"
    else:
        result, target = plain(format_number(got[output])), plain(format_short(wanted[output]))
        briefly = f"{fitted(got[output], 5, 2)}/{target if len(target) <= 5 else fitted(wanted[output], 5)}"
    which = "" if _pages_per_case(run) == 1 else chr(ord("a") + output)
    number = f"#{case + 1}{which}"
    return [
        f"{given}>{which}{result} want {target}",
        f"{number} {result} want {target}",
        f"{number} {result}/{target}",
        f"{number} {briefly}",
    ]


def answer_text(run: Run, outputs: Array) -> str:
    if classes := answer_names(run.task):
        return lcd_text(classes[int(outputs.argmax())])
    return " ".join(plain(format_number(value)) for value in outputs[:4])


def _pages_per_case(run: Run) -> int:
    return 1 if answer_names(run.task) else min(run.network.output_size, 8)

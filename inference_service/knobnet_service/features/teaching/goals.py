"""Checking a lesson's goal and its questions against a room's network."""

from collections.abc import Sequence

from knobnet_service.features.teaching.lesson import Goal, Lesson, Question
from knobnet_service.network import Dataset, Network, Param, Tunable, gradients
from knobnet_service.rooms import Run
from knobnet_service.tasks.challenges import with_cases
from knobnet_service.tasks.task import Task
from knobnet_shared.commands.teaching import Marked
from knobnet_shared.errors import KnobnetError
from knobnet_shared.formatting import format_exact, format_percent
from knobnet_shared.labels import read_label
from knobnet_shared.training_views import TrainingRun


def is_met(goal: Goal | None, run: Run, answered: bool, trainings: Sequence[TrainingRun]) -> bool:
    """`trainings` are those that were made on the lesson."""
    score = run.score
    rates = {recipe["rate"] for each in trainings for recipe in (each.first_recipe, each.recipe)}
    return goal is None or (
        (bool(score.solved) or not goal.solved)
        and (goal.loss is None or score.loss <= goal.loss)
        and (goal.accuracy is None or (score.accuracy or 0) >= goal.accuracy)
        and (goal.parameters is None or run.network.size <= goal.parameters)
        and len(rates) >= (goal.rates or 0)
        and (not goal.best_epoch or any(each.overfits and each.ending == "best" for each in trainings))
        and (answered or not (goal.question or goal.fooled))
    )


def rule_in_words(goal: Goal, task: Task) -> str:
    parts = [] if goal.loss is None else [f"the loss is {format_exact(goal.loss)} or less"]
    parts += [] if goal.accuracy is None else [f"{format_percent(goal.accuracy)} of answers are right"]
    parts += [f"the network has at most {goal.parameters} parameters"] * bool(goal.parameters)
    parts += [f"you have trained with {goal.rates} learning rates"] * bool(goal.rates)
    parts += ["you have overfitted and returned to the best epoch"] * goal.best_epoch
    parts += [f"flipping at most {goal.fooled} pixels turns a right answer wrong"] * bool(goal.fooled)
    opening = "The goal also needs that" if goal.solved else "Reached when"
    sentences = [task.rule] * goal.solved + [f"{opening} {' and '.join(parts)}."] * bool(parts)
    return " ".join(sentences)


def mark(lesson: Lesson, question: Question, answer: float, run: Run) -> tuple[str, Marked]:
    """The answer in words, and the verdict."""
    if question.choices is None:
        expected = right_answer(question, run.task, run.network)
        return format_exact(answer), Marked(abs(answer - expected) <= question.within + 1e-9, [])
    if answer not in range(1, len(question.choices) + 1):
        raise KnobnetError(f"Pick one of the {len(question.choices)} choices.")
    choice = question.choices[int(answer) - 1]
    return lesson.plain(choice.text), Marked(choice.right, lesson.marked_up(choice.why))


def check_fit(lesson: Lesson, challenge: Task, network: Network) -> frozenset[Param]:
    """The parameters to freeze. Raises KnobnetError if the lesson names anything that its challenge lacks."""
    try:
        if (
            lesson.goal
            and lesson.goal.fooled
            and not (with_cases(challenge).classes and with_cases(challenge).image_shape)
        ):
            raise KnobnetError("goal.fooled needs pictures with classes")
        for question in lesson.asked.values():
            if question.choices is None:
                right_answer(question, challenge, network)
        return frozenset(map(network.param, lesson.frozen))
    except KnobnetError as error:
        raise KnobnetError(f"The lesson “{lesson.title}” does not fit {challenge.name}: {error}.") from None


def right_answer(question: Question, task: Task, network: Network) -> float:
    if question.answer is not None:
        return question.answer
    challenge = with_cases(task)
    train, case = challenge.train, slice(question.case - 1, question.case)
    if question.case > len(train):
        raise KnobnetError(f"there is no case {question.case}; there are {len(train)}")
    inputs = train.inputs[case] if question.inputs is None else [question.inputs]
    if question.gradient_of is not None:
        param = network.param(question.gradient_of)
        return gradients(network, Dataset(inputs, train.targets[case]), challenge.loss).get(param)
    letter, (layer, unit, *rest) = read_label(question.value_of or "", "za")
    stages = [stage for stage in network.trace(inputs) if isinstance(stage.layer, Tunable)]
    if rest or layer >= len(stages) or unit >= stages[layer].sums.size:
        raise KnobnetError(f"there is no {question.value_of}")
    return float((stages[layer].sums if letter == "z" else stages[layer].activations).ravel()[unit])

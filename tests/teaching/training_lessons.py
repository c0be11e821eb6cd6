"""What a student does in the lessons on training, as their texts say. Each step but the last leaves the goal open."""

from knobnet_shared.commands.workshop import BuildNetwork, Train
from tests.teaching.learning import lesson, train


def learning_rate(rig, student):
    for rate in (0.1, 3):
        train(rig, student, rate=rate)
        assert rig.room().run.score.solved == (rate == 0.1)
        assert not lesson(rig)["reached"]
        rig.give(Train("main", "undo"), student)
    train(rig, student, rate=0.03)


def overfitting(rig, student):
    train(rig, student)
    assert not lesson(rig)["reached"]
    rig.give(Train("main", "best"), student)


def enough_network(rig, student):
    train(rig, student)
    assert (rig.room().run.score.solved, lesson(rig)["reached"]) == (True, False)
    rig.give(BuildNetwork("main", hidden=(8,), features=("x", "y", "sin x", "sin y"), drop=True), student)
    train(rig, student)


WAYS = {
    "13-learning-rate": learning_rate,
    "14-overfitting": overfitting,
    "15-enough-network": enough_network,
    "16-your-own-data": train,
}

"""Understanding a network: its pictures, worked calculations, the coach and the lessons."""

from knobnet_service.features.teaching import explanations
from knobnet_service.features.teaching.coach import Coach
from knobnet_service.features.teaching.course import Course
from knobnet_service.service.hub import Hub


def install(hub: Hub) -> None:
    explanations.install(hub)
    Coach(hub).install()
    Course(hub).install()

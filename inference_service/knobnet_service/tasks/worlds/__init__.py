"""Worlds: tasks in which a network steers something, and is scored by simulated episodes."""

from knobnet_service.tasks.worlds.episodes import Episode
from knobnet_service.tasks.worlds.scoring import WorldScore, drive
from knobnet_service.tasks.worlds.search import Population
from knobnet_service.tasks.worlds.task import WORLDS, Settings, WorldTask
from knobnet_service.tasks.worlds.world import World

__all__ = ["WORLDS", "Episode", "Population", "Settings", "World", "WorldScore", "WorldTask", "drive"]

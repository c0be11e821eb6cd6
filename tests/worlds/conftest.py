from tests.challenges.conftest import library
from tests.service.conftest import rig

__all__ = ["library", "rig"]

"""Upgrading a data folder from database format 1."""

from knobnet_service.service.migration.upgrading import upgrade

__all__ = ["upgrade"]

"""What every layer above the maths may use: the clock, background jobs, signals, JSON and CSV."""

from knobnet_service.runtime.clock import Clock
from knobnet_service.runtime.feature import Caller, Feature, Source, handles, single_source
from knobnet_service.runtime.jobs import Jobs, Lane
from knobnet_service.runtime.signals import Revision, Signal

__all__ = ["Caller", "Clock", "Feature", "Jobs", "Lane", "Revision", "Signal", "Source", "handles", "single_source"]

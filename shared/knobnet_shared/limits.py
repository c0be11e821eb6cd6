"""Limits that more than one part must know. docs/limits.md lists them all."""

MESSAGE_BYTES = 256 * 1024  # one message from a board
PACKET_BYTES = 4 * 1024 * 1024  # the broker drops a larger one unread
LARGE_BYTES = 128 * 1024  # between Knobnet's parts, a message above this goes in chunks of this size
FILE_BYTES = 64 * 1024 * 1024  # an upload, a download or a model file
VALUE = 1e6  # the size of a weight or bias
KNOBS = 64  # on one board
DELTA = 1000  # clicks in one knob event
KNOB_EVENTS_PER_SECOND = 50  # per knob, never throttled
LIVE_VALUES = 4096  # in one message of live inputs, or of outputs
LIVE_PARTS = 16  # the inputs that a board names, and the outputs
INPUT = 1e15  # the size of a live input
ID_LENGTH = 40
NAME_LENGTH = 40
PERSONAL_CODE_LENGTH = 9  # without its hyphens

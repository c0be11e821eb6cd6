"""The host's tools for a room: files in and out, trainers, snapshots and replay."""

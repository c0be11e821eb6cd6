"""The bench: boards that feed the network and are driven by it, and cases that are recorded from them."""

"""The service: wires the features, and turns messages and a time into messages. It opens no socket."""

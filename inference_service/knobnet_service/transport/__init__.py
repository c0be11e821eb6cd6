"""The transport: the MQTT loop and the process around it. It does not know what a message means."""

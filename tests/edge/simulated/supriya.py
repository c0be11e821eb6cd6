"""What the board uses of supriya-midi, whose RtMidi needs a sound system."""

cables = {}  # the messages that wait, by port


class RtMidiError(Exception):
    pass


class MidiIn:
    def get_ports(self):
        return list(cables)

    def open_port(self, port_number):
        self._waiting = cables[self.get_ports()[port_number]]

    def get_message(self):
        return (self._waiting.pop(0), 0.0) if self._waiting else None

    def close_port(self):
        del self._waiting

    def delete(self):
        pass

"""The calls that gpiozero's real lgpio pins make, on GPIO chips that the test lays out."""

from types import SimpleNamespace

SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3

labels = {}  # by chip; None for one that may not be opened
busy = set()  # the pins that the kernel has
handles = []
claims = {}  # the flags of each chip and pin
callbacks = {}


class error(Exception):
    def __str__(self):
        return repr(self.args[0])


def gpiochip_open(chip):
    if not labels.get(chip):
        raise error("can not open gpiochip")
    handles.append(chip << 16)
    return chip << 16


def gpiochip_close(handle):
    handles.remove(handle)


def gpio_get_chip_info(handle):
    return [0, 54, f"gpiochip{handle >> 16}", labels[handle >> 16]]


def gpio_claim_input(handle, pin, flags=0):
    if pin in busy:
        raise error("GPIO busy")
    claims[handle >> 16, pin] = flags


gpio_claim_output = gpio_claim_input


def gpio_claim_alert(handle, pin, edges, flags):
    gpio_claim_input(handle, pin, flags)


def gpio_free(handle, pin):
    del claims[handle >> 16, pin]


def gpio_get_mode(handle, pin):
    return claims[handle >> 16, pin]


def gpio_read(handle, pin):
    return 1


def gpio_set_debounce_micros(handle, pin, micros):
    pass


def callback(handle, pin, edges, function):
    callbacks[handle >> 16, pin] = function
    return SimpleNamespace(cancel=lambda: callbacks.pop((handle >> 16, pin)))


def spi_open(port, device, baud, flags):
    raise error("can not open SPI device")

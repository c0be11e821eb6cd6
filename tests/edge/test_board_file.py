import stat
from pathlib import Path

import pytest

from edge_node.wiring.diagram import HEADER, draw
from knobnet_edge.board_file import BoardFile, parse_board_file, read_board_file
from knobnet_edge.board_writer import render, save_account
from knobnet_edge.hardware import Hardware, classic
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import Login
from tests.support.fuzzing import fuzz

REPO = Path(__file__).parents[2]
WIRINGS = sorted((REPO / "edge_node/wiring").glob("*.toml"))
LOGIN = Login("192.168.1.20", 1884, "pi-1", 'a"b\\c\n= [x]', prefix="school/7b")
CLASSIC = "# The box by the window.\n" + render(BoardFile(classic(), LOGIN))
POT = '[[knob]]\ntype = "ads7830"\nchannel = 0\n'
ACCOUNT = '[account]\nusername = "a"\npassword = "p"\n'


def test_the_classic_file_holds_the_login_and_the_classic_wiring():
    assert parse_board_file(CLASSIC.encode()) == BoardFile(classic(), LOGIN)
    assert read_board_file(REPO / "edge_node/wiring/classic.toml").hardware == classic()


@pytest.mark.parametrize("path", WIRINGS, ids=lambda path: path.stem)
def test_a_wiring_example_survives_being_written_again(path):
    board = read_board_file(path)
    assert board.hardware.kinds or board.hardware.inputs
    assert parse_board_file(render(board).encode()) == board


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("[lcd]", "[LCD]").replace("ads7830", "ADS7830").replace("channel", "Channel"),
        lambda text: text.replace("0x27", '"0x27"').replace("0x4B", "75").replace("layer_", "layer-"),
    ],
)
def test_a_file_as_people_type_it_reads_like_a_clean_one(retype):
    assert parse_board_file(retype(CLASSIC).encode()) == BoardFile(classic(), LOGIN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (POT + "adress = 0x48", "knob 0: There is no key `adress`. Did you mean `address`?"),
        (POT.replace("7830", "7380"), "`type` cannot be 'ads7380'. Did you mean `ads7830`?"),
        (POT.replace("= 0", "= 8"), "`channel` cannot be 8. Use 0 to 7."),
        (POT.replace("= 0", "= true"), "`channel` must be a whole number"),
        (POT.replace("channel = 0", ""), "`channel` is missing"),
        (POT + "low = 200\nhigh = 10", "set `reverse`"),
        (POT + POT, "knob 0 and knob 1 both use `channel` 0"),
        (POT + POT.replace("ads7830", "ads1115") + "address = 0x4B", "both use `address` 0x4B"),
        (POT.replace("[[knob]]", "[knob]"), "two pairs of brackets"),
        (POT.replace('"', ""), "line 3"),
        ('layout = "classic"\n' + POT, "needs 3 of `[[knob]]`"),
        ("[lcd]\naddress = 27", "[lcd]: `address` cannot be 27. Write it as 0x27."),
        ("[lcd]\n[buttons]\naction = 3", "the I2C bus and `action` both use pin 3"),
        ("[buttons]\naction = 37", "Use the BCM number"),
        ("[buttons]\nundo = 5", "There is no key `undo`. Use one of layer_prev"),
        ('[midi.buttons]\naction = "25"', 'Write it like "note 25"'),
        (POT + '[[binding]]\nknob = 1\nlayer = 0\nkind = "bias"\nindex = [0]', "`knob` cannot be 1"),
        (POT + '[[binding]]\nknob = 0\nlayer = 0\nkind = "bias"\nindex = [-1]', "must not be negative"),
        (POT + '[[binding]]\nknob = 0\nlayer = 0\nkind = "weight"\nindex = [0]', "[unit, input]"),
        (ACCOUNT + 'host = "10.0.0.1:1883"', "The port goes in `port`"),
        (ACCOUNT + 'host = "h"\nprefix = "a/#"', "`prefix`"),
        (ACCOUNT + 'host = "h"\ntls = true\nca_file = "\\u0000"', "`ca_file`"),
        ("a." * 400 + "a = 1", "Line 2 is longer"),
        ("a = " + "[\n" * 5000, "nested too deeply"),
        ("#\n" * 40_000, "at most 64 kB"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_wrong_file_is_answered_with_the_key_and_the_cure(text, message):
    with pytest.raises(KnobnetError) as refusal:
        parse_board_file(f"version = 1\n{text}".encode())
    assert message in str(refusal.value)


def test_a_newer_version_is_refused_by_name_before_its_new_keys():
    with pytest.raises(KnobnetError, match="`version` 3 is from a newer Knobnet"):
        parse_board_file(b"version = 3\n[joystick]")


def test_saving_an_account_keeps_the_comments_and_hides_the_password(tmp_path):
    path = tmp_path / "board.toml"
    path.write_text("# Zoë's board\n" + CLASSIC.replace("action = 26", "action = 26  # the red one"), "utf-8-sig")
    login = Login("10.0.0.9", 1883, "pi-2", "new")
    save_account(path, login, "abc")
    assert read_board_file(path) == BoardFile(classic(), login, "abc")
    assert "# Zoë's board" in path.read_text()
    assert "# the red one" in path.read_text()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


VALUES = ["-1", "0", "7", "0x48", "1e400", "nan", "9" * 400, '""', '"midi"', '"mcp3008"', '"\\u0000"', "true", "[]"]
VALUES += ["[[1]]", "[1, 2]", "[{}]", "{}", "{a = {b = 1}}", "1979-05-27", '"single"']


def _mutate(rng, seeds):
    lines = rng.choice(seeds).splitlines()
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(lines))
        match rng.randrange(4):
            case 0:
                lines[place] = f"{lines[place].split('=')[0].strip('[]')} = {rng.choice(VALUES)}"
            case 1:
                lines[place] = ""
            case 2:
                lines.insert(place, rng.choice(rng.choice(seeds).splitlines()))
            case 3:
                key = rng.choice(["low", "high", "noise", "bus", "control", "relative", "tls", "instance", "layout"])
                lines.insert(place, f"{key} = {rng.choice(VALUES)}")
    content = bytearray("\n".join(lines).encode())
    if rng.random() < 0.1:
        content[rng.randrange(len(content))] = rng.randrange(256)
    return bytes(content)


def mangled_file(rng):
    try:
        parse_board_file(_mutate(rng, [CLASSIC, *(path.read_text() for path in WIRINGS)]))
    except KnobnetError as refusal:
        if len(str(refusal)) < 300:
            raise
        pytest.fail(f"Too long a refusal: {refusal}")


def test_a_mangled_file_gives_a_board_or_a_short_refusal_within_the_caps():
    assert min(fuzz(mangled_file, 2000)) > 100


def test_the_guide_shows_the_default_wiring():
    assert (REPO / "docs/images/wiring.svg").read_text() == draw(classic())
    guide = (REPO / "docs/build-a-board.md").read_text()
    for button, pin in classic().buttons.items():
        assert f"| GPIO {pin} | {HEADER[pin]} | Button `{button}`" in guide


def test_the_diagram_numbers_the_header_as_gpiozero_does(kit):
    for pin, place in HEADER.items():
        assert kit.pins.board_info.headers["J8"].pins[place].name == f"GPIO{pin}"


def test_knobs_in_single_brackets_are_answered_with_the_cure():
    with pytest.raises(KnobnetError, match="two pairs of brackets"):
        parse_board_file(b"version = 1\n" + b'[knob]\ntype = "ads7830"\n' * 2)


def test_a_mistyped_kind_of_knob_is_not_taken_for_a_pot():
    with pytest.raises(KnobnetError, match="cannot be 'encodr'"):
        Hardware(["encodr"])

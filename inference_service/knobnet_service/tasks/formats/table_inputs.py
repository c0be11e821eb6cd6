"""What an export says about the inputs of a network that has learnt from a table."""

from knobnet_service.network import Network

_ENCODER = '''

def encode(row):
    """The inputs for a row of the table, given as {{column: cell}}. Use it as predict([encode(row)])."""
    inputs = []
    for name, words, gap in COLUMNS:
        cell = " ".join(str(row.get(name)).split()).casefold()
        if words:
            chosen = [float(cell == word.casefold() and share > 0) for word, share in zip(words, gap)]
            inputs += chosen if any(chosen) else gap
        else:
            inputs += gap if cell in GAPS else [float(cell)]
    return inputs


# The inputs, in order. A column of numbers is one input. A column of words has an input for each: 1 for the row's
# word, else 0. A gap, or a word that was not seen in training, takes the numbers at the end of the line.
COLUMNS = [
{columns}]
GAPS = {gaps!r}
'''


def explain_inputs(network: Network) -> list[str]:
    """A line for each input, and one for the classes, for a person who runs the file elsewhere."""
    lines = []
    for column in network.encoding.columns if network.encoding else ():
        meanings = [f"1 if {column.name} is {word}, else 0" for word in column.words] or [f"{column.name}, unscaled"]
        gap = "a gap or an unseen word" if column.words else "a gap"
        lines += [f"{meaning}; {value!r} for {gap}" for meaning, value in zip(meanings, column.gap, strict=True)]
    classes = [f"classes, in order: {', '.join(network.classes)}"] if network.classes else []
    return [*(f"input {number}: {line}" for number, line in enumerate(lines, start=1)), *classes]


def as_python(network: Network) -> str:
    """The table's words are only ever written as literals."""
    classes = f"CLASSES = {list(network.classes)!r}\n" if network.classes else ""
    if not (encoding := network.encoding):
        return classes
    columns = "".join(f"    {(column.name, column.words, column.gap)!r},\n" for column in encoding.columns)
    gaps = sorted({"", "none", "nan", *(gap.casefold() for gap in encoding.gaps)})
    return _ENCODER.format(columns=columns, gaps=gaps) + classes

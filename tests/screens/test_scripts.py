"""Text in any script is laid out in the order in which it is read. The order does not depend on the fonts."""

from playwright.sync_api import expect

from tests.screens.school import ARABIC, HEBREW, LAPTOP, NAMES, PARAGRAPH, PERSIAN
from tests.support.browser import web_folder

# What is given to `el`, and pieces of it as they must lie on the screen from left to right.
ORDERS = [
    (["2. ", HEBREW], ["2", ".", "כהן", "נועה"]),
    ([f"{ARABIC} 2", " (you)"], ["2", "الله", "أميرة", "you"]),
    ([f"{HEBREW}!"], ["!", "כהן", "נועה"]),
    ([f"{ARABIC}: you are 1st of 3"], ["الله", "أميرة", ":", "you", "1st", "3"]),
    ([f"{PERSIAN} is turning this parameter."], ["رضا", "علی", "is", "parameter", "."]),
    ([f"Remove {ARABIC}?"], ["Remove", "الله", "أميرة", "?"]),
    ([f"Best: {HEBREW} 12 points"], ["Best", "כהן", "נועה", "12", "points"]),
    ([f"Teams {HEBREW}, {PERSIAN} and more"], ["Teams", "נועה", ",", "علی", "and"]),
    ([PARAGRAPH], ["פחות", "2 ×", "3", "= 5", "בדקו", "−0", ".5", "עד", "w1", "סובבו", "צריך", "XOR"]),
    (["القيمة (0, 1) تعطي -7"], ["-", "7", "تعطي", "0", "1", "القيمة"]),
    (["王小明 3 น้ำผึ้ง श्रीनिधि 👩🏽\u200d🔬"], ["王", "3", "น้ำ", "श्री", "👩"]),
]
LEFT_EDGES = """async ([web, children, pieces, marked]) => {
    const [{el}, {directed}] = await Promise.all([import(`${web}dom.js`), import(`${web}direction.js`)]);
    const line = document.body.appendChild(el("p", {style: "white-space: pre"}, marked ? [] : children));
    if (marked) line.textContent = children.map(directed).join("");
    else if (line.textContent !== children.join("")) throw new Error("The text has changed.");
    const nodes = [];
    for (const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT); walker.nextNode(); )
        nodes.push(walker.currentNode);
    return pieces.map((piece) => {
        const [node, range] = [nodes.find(({data}) => data.includes(piece)), new Range()];
        range.setStart(node, node.data.indexOf(piece));
        range.setEnd(node, node.data.indexOf(piece) + piece.length);
        return range.getBoundingClientRect().left;
    });
}"""
FIRST_AND_LAST = """({firstChild: text}) => [0, text.length - 1].map((at) => {
    const range = new Range();
    range.setStart(text, at);
    range.setEnd(text, at + 1);
    return range.getBoundingClientRect().left;
})"""


def test_names_numbers_and_sentences_keep_their_order_as_elements_and_as_marks(school):
    page = school.open(f"{school.system.url}/join")
    listed = "async ([web, names]) => (await import(`${web}direction.js`)).listOf(names)"
    names = page.evaluate(listed, [web_folder(page), [f"{HEBREW}!", PERSIAN]])
    for marked in (False, True):
        for children, pieces in [*ORDERS, ([names], ["!", "כהן", "נועה", ",", "رضا", "علی"])]:
            edges = page.evaluate(LEFT_EDGES, [web_folder(page), children, pieces, marked])
            assert [piece for _, piece in sorted(zip(edges, pieces, strict=True))] == pieces


def test_names_arrive_whole_and_a_long_one_is_cut_between_letters(school):
    family = "👨\u200d👩\u200d👧"
    player = school.play(name=f"Abcdefghijkl{family}mnop", **LAPTOP)
    viewer = school.open(school.link("viewer", room="main"), **LAPTOP)
    expect(viewer.locator(".has-cursor .net-flag")).to_have_text(f"Abcdefghijkl{family}…")
    for name in NAMES:
        player.get_by_role("button", name="Change my name").click()
        player.get_by_label("Your name").fill(name)
        player.get_by_role("button", name="Save").click()
        expect(viewer.locator(".room-members li b")).to_have_text(name)


def test_a_right_to_left_lesson_starts_at_the_right(school):
    page = school.play(**LAPTOP)
    school.teach(page)
    paragraph = page.locator(".guide-lesson p", has_text="סובבו").first
    expect(paragraph).to_have_text(PARAGRAPH)
    expect(paragraph).to_have_css("direction", "rtl")
    expect(paragraph).to_have_css("text-align", "start")

    school.teach(page, "98-quiz")
    minus, five = page.locator(".guide-lesson strong", has_text="−0.5").evaluate(FIRST_AND_LAST)
    assert minus < five

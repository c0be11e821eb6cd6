"""A new class, whose names and lesson are in many scripts."""

import itertools

from playwright.sync_api import expect

from knobnet_shared.commands.classroom import GetLinks, ListCodes, MakeLink, NewClass, TakeSeat
from knobnet_shared.commands.teaching import SendLesson

ARABIC, HEBREW, PERSIAN = "أميرة عبد الله", "נועה כהן", "علی\u200cرضا"
NAMES = (ARABIC, HEBREW, PERSIAN, "श्रीनिधि", "น้ำผึ้ง", "王小明", "👩🏽\u200d🔬 Zoë")
PARAGRAPH = "XOR צריך שכבה נסתרת. סובבו את w1.2.1 עד −0.5, ואז בדקו ש-2 × 3 − 1 = 5 (ולא פחות)."
LESSON = "\n".join(
    [
        'version = 2\ntitle = "שער XOR בשתי שכבות"\nchallenge = "xor"',
        'controls = ["network", "board", "outputs", "picture"]',
        'text = """' + f"{PARAGRAPH}\n\n" * 12 + '"""',
        '[goal]\ntext = "הגיעו להפסד של 0.01 או פחות."\nsolved = true',
    ]
)
QUIZ = """
version = 2
title = "ما هو العصبون؟"
challenge = "xor"
text = '''
## الوزن والانحياز
أدر **الوزن** `w1.1.1` إلى **−0.5**، ثم:

1. راقب الخسارة (loss).
2. اقرأ [الشرح](https://example.org).

| a | XOR |
|---|---|
| 0 | صفر |

> Plain *English* stays on the left.
'''
[[questions]]
text = "كم يساوي 1 XOR 1؟"
choices = [{ text = "صفر (0)", right = true }, { text = "واحد!", why = "المدخلان متساويان، فالناتج 0." }]
[[questions]]
text = "كم حالة تعطي 1؟"
answer = 2
"""


def phone(width=390, height=720):
    return {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}


LAPTOP = {"viewport": {"width": 1280, "height": 720}}
CLASS_NUMBERS = itertools.count(1)


class School:
    def __init__(self, system, open_page):
        self.system = system
        self.open = open_page
        system.data.lessons.mkdir(exist_ok=True)
        (system.data.lessons / "99-long.toml").write_text(LESSON, "utf-8")
        (system.data.lessons / "98-quiz.toml").write_text(QUIZ, "utf-8")
        self.call(NewClass(f"כיתה {next(CLASS_NUMBERS)}"))
        self.tokens = self.call(GetLinks())

    def call(self, command, file=b""):
        return self.system.call(command, file).result

    def enrol(self, names=NAMES, room=None):
        """Students whose phones are switched off."""
        return [self.call(TakeSeat(name, room))["board"] for name in names]

    def link(self, role, **target):
        return f"{self.system.url}/{role[0]}/{self.call(MakeLink(role, **target))['token']}"

    def play(self, room="main", name=None, **screen):
        page = self.open(self.link("player", room=room), **screen)
        expect(page.get_by_test_id("lcd")).to_contain_text("w1.")
        if name:
            page.get_by_role("button", name="Change my name").click()
            page.get_by_label("Your name").fill(name)
            page.get_by_role("button", name="Save").click()
            expect(page.locator(".room-members")).to_contain_text(f"{name} (you)")
            page.locator(".room-columns").evaluate("cards => cards.scrollTo(0, 0)")
        return page

    def student(self, name, **screen):
        """One who comes back with a personal code."""
        (board,) = self.enrol([name])
        page = self.open(f"{self.system.url}/me/{self.call(ListCodes(board))['codes'][board]}", **screen)
        expect(page.get_by_test_id("lcd")).to_contain_text("w1.")
        return page

    def host(self):
        page = self.open(f"{self.system.url}/h/{self.tokens['host']}", **LAPTOP)
        expect(page.get_by_test_id("live-loss")).to_be_visible()
        return page

    def teach(self, page, lesson="99-long"):
        self.call(SendLesson(lesson))
        expect(page.get_by_role("region", name="Lesson", exact=True)).to_be_visible()

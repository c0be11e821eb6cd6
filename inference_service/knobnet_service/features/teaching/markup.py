"""A lesson's text as a tree of elements. A page builds it node by node, so no text is ever read as HTML."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from knobnet_shared.teaching_views import Markup

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


def from_plain(text: str) -> Markup:
    """An empty line ends a paragraph, and no other character means anything."""
    return [["p", {}, paragraph.strip()] for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def from_markdown(text: str) -> Markup:
    return _children(SyntaxTreeNode(_MARKDOWN.parse(text)))


def pictures_in(markup: Markup) -> Iterator[str]:
    for node in markup:
        if isinstance(node, list):
            yield from [node[1]["file"]] if node[0] == "img" else pictures_in(node[2:])


def plain_text(markup: Markup) -> str:
    """On one line, for a spreadsheet or a chart."""

    def words(node: Any) -> str:
        if isinstance(node, str):
            return node
        inline = node[0] in ("em", "strong", "code", "s", "a")
        return node[1].get("alt") or "".join(map(words, node[2:])) + ("" if inline else " ")

    return " ".join("".join(map(words, markup)).split())


def _children(parent: SyntaxTreeNode) -> Markup:
    return [part for node in parent.children for part in _convert(node)]


def _convert(node: SyntaxTreeNode) -> Markup:
    match node.type:
        case "text" | "text_special":
            return [node.content] if node.content else []
        case "softbreak":
            return ["\n"]
        case "code_inline":
            return [["code", {}, node.content]]
        case "fence" | "code_block":
            return [["pre", {}, node.content]]
        case "image":
            return [["img", {"file": unquote(str(node.attrs["src"])), "alt": plain_text(_children(node))}]]
        case "link" if _WEB_ADDRESS.match(str(node.attrs["href"])):
            return [["a", {"href": node.attrs["href"]}, *_children(node)]]
        case "heading":  # below the lesson's own title
            return [["h3", {}, *_children(node)]]
        case "inline" | "link":
            return _children(node)
    return _children(node) if node.hidden else [[node.tag, dict(node.attrs), *_children(node)]]

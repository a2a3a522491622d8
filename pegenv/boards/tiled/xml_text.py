"""Changing values in XML text. ElementTree would lay it all out anew, so it only says what is there."""

import re
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_ATTRIBUTE = re.compile(rf"\s+([^\s=]+)\s*=\s*({_QUOTED})")
_MARKUP = re.compile(
    rf"(?s)<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<![A-Z](?:{_QUOTED}|[^>\[])*+"
    rf"|<(?P<name>[^\s/>]+)(?P<attributes>(?:{_ATTRIBUTE.pattern})*+)\s*(?P<end>/?>)"
)
_REMARKS = re.compile(r"(?:[ \t]*<!--.*?-->)*")


class XmlText:
    """The text from which `root` was read, with changes that leave the rest of it as it is."""

    def __init__(self, text: str, root: Element) -> None:
        self._text = text
        self._tags = dict(
            zip(root.iter(), filter(lambda tag: tag["name"], _MARKUP.finditer(text)), strict=True)
        )
        self._step = self._lead(root[0]).lstrip("\r\n")
        self._changes: list[tuple[int, int, str]] = []

    def text(self) -> str:
        parts, done = [], 0
        for start, stop, new in sorted(self._changes, key=lambda change: change[:2]):
            parts += [self._text[done:start], new]
            done = stop
        return "".join(parts) + self._text[done:]

    def set(self, element: Element, key: str, value: str) -> None:
        start, stop = self._tags[element].span("attributes")
        old = next((each for each in _ATTRIBUTE.finditer(self._text, start, stop) if each[1] == key), None)
        if old is None:
            self._changes.append((stop, stop, f" {key}={_quoted(value)}"))
        elif element.get(key) != value:
            self._changes.append((*old.span(2), _quoted(value, old[2][0])))

    def set_text(self, element: Element, value: str) -> None:
        start = self._tags[element].end()
        self._changes.append((start, self._text.index("</", start), escape(value)))

    def prepend(self, parent: Element, children: list[Element]) -> None:
        """They are indented as their neighbours are. A comment stays on the line that it is on."""
        tag, outer = self._tags[parent], self._lead(parent)
        lead = self._lead(parent[0]) if len(parent) else outer and outer + self._step
        new = "".join(self._written(child, lead) for child in children)
        if tag["end"] == "/>":
            self._changes.append((*tag.span("end"), f">{new}{outer}</{tag['name']}>"))
        else:
            at = (_REMARKS.match(self._text, tag.end()) or tag).end()
            self._changes.append((at, at, new))

    def _lead(self, element: Element) -> str:
        """The line end and the indentation before an element, if it begins a line."""
        found = re.search(r"\r?\n[ \t]*\Z", self._text[: self._tags[element].start()][-200:])
        return found[0] if found else ""

    def _written(self, element: Element, lead: str) -> str:
        tag = element.tag + "".join(f" {key}={_quoted(value)}" for key, value in element.items())
        inner = "".join(self._written(child, lead and lead + self._step) for child in element)
        return f"{lead}<{tag}>{inner}{lead}</{element.tag}>" if inner else f"{lead}<{tag}/>"


def _quoted(value: str, mark: str = '"') -> str:
    """In ASCII, which every encoding of the file can hold."""
    return (
        mark + escape(value, {mark: f"&#{ord(mark)};"}).encode("ascii", "xmlcharrefreplace").decode() + mark
    )

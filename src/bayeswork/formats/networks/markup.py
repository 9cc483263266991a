"""What the two XML formats share."""

import re
from codecs import BOM_UTF8
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from bayeswork.formats.networks.drafts import flaw

# XML has no way to write most control characters, and readers trim the text of an element.
WRITABLE = re.compile(r"(?!\s)[^\x00-\x1f\ud800-\udfff\ufffe\uffff]+(?<!\s)")


def parsed(content: bytes) -> Element:
    """The root element, with namespaces dropped and tags in lower case."""
    try:
        # Expat fetches nothing external, and stops entities that expand out of proportion.
        root = ElementTree.fromstring(content.removeprefix(BOM_UTF8).lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise flaw(f"the XML cannot be read: {error}", "check that it is complete") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    return root


def texts(parent: Element, tag: str) -> list[str]:
    return [(element.text or "").strip() for element in parent.findall(tag)]


def words(parent: Element, tag: str) -> list[str]:
    return " ".join(texts(parent, tag)).split()


def add_text(parent: Element, tag: str, text: str) -> None:
    ElementTree.SubElement(parent, tag).text = text


def document(root: Element) -> str:
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'

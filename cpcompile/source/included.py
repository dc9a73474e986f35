"""The headers of single files, apart from those of the files that they take in."""

from cpcompile.core.budget import Budget
from cpcompile.source import classic, logic
from cpcompile.source.draft import Draft
from cpcompile.source.model import Document
from cpcompile.source.plain import read_plain
from cpcompile.source.rules import find_rules


def headers_of(document: Document, budget: Budget) -> Draft:
    """Only the plain dialect has them."""
    draft = Draft(document)
    if not (classic.find_sections(document) or logic.is_logic(document)):
        read_plain(draft, budget)
    return draft


def named_rules(document: Document, budget: Budget) -> list[Draft]:
    """Those of each file that a readable document names in its own `rules:` headers."""
    names = (header.text for header in headers_of(document, budget).rules)
    return [headers_of(find_rules(name, document, document.within), budget) for name in names]

"""Lays the site out as the repository is, so that one relative link works in both.

MkDocs sees only `docs/`. These hooks add the pages at the top, and a page for each other file that is linked.
"""

import posixpath
import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files, InclusionLevel
from pygments.formatters import HtmlFormatter

ROOT = Path(__file__).resolve().parents[1]
TOP_PAGES = ("README.md", "CONTRIBUTING.md", "CHANGELOG.md")
LINK = re.compile(r"(?<=\]\()[^):#]+(?=\))")


def linked_source(page: str, link: str) -> str | None:
    """The path of the file that a page's link leads to, if the site has no other page for it."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page), link))
    return (
        path if (ROOT / path).is_file() and not path.startswith("docs/") and path not in TOP_PAGES else None
    )


def on_files(files: Files, config: Any) -> Files:
    for file in [file for file in files if file.src_dir == config.docs_dir]:
        files.remove(file)
        files.append(File(f"docs/{file.src_uri}", str(ROOT), config.site_dir, use_directory_urls=False))
    for name in TOP_PAGES:
        files.append(File(name, str(ROOT), config.site_dir, use_directory_urls=False))
    pages = files.documentation_pages()
    linked = {
        linked_source(page.src_uri, link) for page in pages for link in LINK.findall(page.content_string)
    }
    for path in sorted(filter(None, linked)):
        listing = f"# `{path}`\n\n````{Path(path).suffix[1:]}\n{(ROOT / path).read_text('utf-8')}\n````\n"
        files.append(
            File.generated(config, f"{path}.md", content=listing, inclusion=InclusionLevel.NOT_IN_NAV)
        )
    files.append(File.generated(config, "code.css", content=HtmlFormatter().get_style_defs(".highlight")))
    return files


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    return LINK.sub(lambda link: link[0] + ".md" * bool(linked_source(page.file.src_uri, link[0])), markdown)

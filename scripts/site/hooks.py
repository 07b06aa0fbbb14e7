"""Adds to MkDocs's site what is not a page in docs: the README, the reference and the slides."""

import html
import os
import re
from pathlib import Path
from string import Template

import latex2mathml.converter
import reference
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DOCS = ROOT / "docs"
FROM_THE_TOP = {"index.md": ROOT / "README.md", "CHANGELOG.md": ROOT / "CHANGELOG.md"}
LINK = re.compile(r"^ *```.*?^ *```|\]\((?!http|#)([^)#]+)", re.M | re.S)  # It passes over code.


def lessons() -> list[str]:
    """The first program comes before lesson 0, and the project stands for lessons 14 to 16."""
    numbered = {int(path.name.split("-")[0]): path.name for path in DOCS.glob("course/[0-9]*.md")}
    numbered |= {-1: "start.md", 14: "project.md"}
    return [f"course/{name}" for _, name in sorted(numbered.items())]


def place_of(target: Path) -> str:
    """Where the site has this file of the checkout."""
    if target.is_relative_to(DOCS):
        return str(target.relative_to(DOCS))
    places = {path: name for name, path in FROM_THE_TOP.items()}
    return places.get(target, f"files/{target.relative_to(ROOT)}.md")


def source_of(name: str) -> Path:
    return FROM_THE_TOP.get(name, DOCS / name)


def listing(target: Path) -> str:
    """A page that shows a file, or all the files of a folder."""
    page = f"---\nsearch: {{exclude: true}}\n---\n# `{target.relative_to(ROOT)}`\n"
    for path in [target] if target.is_file() else sorted(target.glob("*.*")):
        language = "cpp" if path.suffix == ".hpp" else path.suffix[1:]
        page += f"\n## {path.name}\n" * (path != target)
        page += f"\n````{language}\n{path.read_text().rstrip()}\n````\n"
    return page


def equation(source: str, *_: object, **__: object) -> str:
    """Browsers draw MathML themselves, so the site needs no script from elsewhere."""
    return f'<div class="equation">{latex2mathml.converter.convert(source, display="block")}</div>'


def on_config(config: MkDocsConfig) -> None:
    fence = {"name": "math", "class": "equation", "format": equation}
    config.mdx_configs["pymdownx.superfences"] = {"custom_fences": [fence]}
    filled = {
        "Reference": [f"reference/{part}.md" for part in reference.PARTS],
        "Course": ["course/README.md", *lessons(), "course/instructors.md"],
    }
    for entry in config.nav:
        if isinstance(entry, dict):
            entry.update({title: filled[title] for title in entry if title in filled})


def on_files(files: Files, config: MkDocsConfig) -> None:
    pages = {name: path.read_text() for name, path in FROM_THE_TOP.items()}
    for source in [*FROM_THE_TOP.values(), *DOCS.rglob("*.md")]:
        for link in LINK.finditer(source.read_text()):
            target = (source.parent / (link[1] or source.name)).resolve()
            if target.exists() and place_of(target).startswith("files/"):
                pages[place_of(target)] = listing(target)
    try:
        pages |= {f"reference/{part}.md": page for part, page in reference.pages(ROOT).items()}
    except reference.Undocumented as error:
        raise PluginError(str(error)) from None
    pages["site.css"] = (HERE / "site.css").read_text()
    for name, content in pages.items():
        files.append(File.generated(config, name, content=content))


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """A link names a file of the checkout, so that it also works where there is no site."""
    name = page.file.src_uri

    def moved(link: re.Match[str]) -> str:
        if not link[1]:
            return link[0]
        place = place_of((source_of(name).parent / link[1]).resolve())
        return f"]({os.path.relpath(place, Path(name).parent)}"

    return LINK.sub(moved, markdown)


def on_page_content(content: str, page: Page, config: MkDocsConfig, **_: object) -> str:
    """Puts a lesson's slides beside it, where its own links and pictures work."""
    if page.file.src_uri not in lessons():
        return content
    slides = Path(config.site_dir) / page.file.dest_uri.replace(".html", "-slides.html")
    slides.parent.mkdir(parents=True, exist_ok=True)
    template = Template((HERE / "slides.html").read_text())
    slides.write_text(template.substitute(title=html.escape(page.title), lesson=content))
    return content.replace("</h1>", f'</h1>\n<p><a href="{slides.name}">Show as slides</a></p>', 1)

"""Opens and prints pages in Chromium."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

BROWSER = shutil.which("chromium-headless-shell") or shutil.which("chromium")
NO_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
OFFLINE = ["--headless", "--no-sandbox", "--disable-gpu", "--user-data-dir=profile", NO_HOSTS]


def browse(page, *flags):
    if not BROWSER:
        pytest.skip("there is no Chromium")
    address = Path(page).resolve().as_uri()
    command = [BROWSER, *OFFLINE, "--virtual-time-budget=2000", *flags, address]
    return subprocess.run(command, capture_output=True, text=True, timeout=120).stdout


def in_browser(page, script):
    """Opens the page, and returns what the body of an asynchronous function returns there."""
    probe = f"""<script>(async () => {{
        const $ = (query) => document.querySelector(query);
        const count = (query) => document.querySelectorAll(query).length;
        {script}
    }})().catch(String).then((answer) => {{ document.title = JSON.stringify(answer); }})</script>"""
    Path("probed.html").write_text(Path(page).read_text() + probe)
    document = browse("probed.html", "--dump-dom")
    return json.loads(html.unescape(re.search(r"<title>(.*?)</title>", document)[1]))


def on_paper(page):
    """The page's text under its rules for print on a sheet's width, and how much is cut off."""
    return in_browser(
        page,
        """for (const rule of document.styleSheets[0].cssRules)
            if (rule.media?.mediaText === "print") rule.media.mediaText = "all";
        document.documentElement.style.width = "190mm";
        dispatchEvent(new Event("beforeprint"));
        const hides = (box) => box.scrollHeight > box.clientHeight + 1;
        const edge = document.documentElement.offsetWidth + 1;
        const juts = (table) => table.getBoundingClientRect().right > edge;
        const cut = [...document.querySelectorAll("div")].filter(hides).length
            + [...document.querySelectorAll("table")].filter(juts).length;
        return [document.body.innerText, cut];""",
    )


def printed_sheets(page):
    browse(page, "--print-to-pdf=page.pdf")
    return len(re.findall(rb"/Type /Page\b", Path("page.pdf").read_bytes()))

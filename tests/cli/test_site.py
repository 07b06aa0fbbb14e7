"""The manual as a site, with its reference and slides."""

import functools
import json
import os
import queue
import signal
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from browser import BROWSER, OFFLINE, in_browser
from conftest import ROOT

MKDOCS = os.environ.get("SQUALL_MKDOCS")
pytestmark = pytest.mark.skipif(not MKDOCS, reason="scripts/test.sh --all installs MkDocs")

SEARCH = """<iframe src="index.html" width="1400" height="900"></iframe><script>
const timer = setInterval(() => {
  const page = frames[0].document, box = page.querySelector("input[name=query]");
  const links = [...page.querySelectorAll("a.md-search-result__link")].map((link) => link.href);
  if (links.length) {
    clearInterval(timer);
    fetch("found", {method: "POST", body: JSON.stringify(links)});
  } else if (box) {
    box.focus();
    box.value = "parallel_for";
    for (const kind of ["input", "keyup"]) box.dispatchEvent(new Event(kind));
  }
}, 200);</script>"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([MKDOCS, "build", "--site-dir", folder], cwd=ROOT, check=True)
    return folder


@pytest.mark.skipif(not BROWSER, reason="there is no Chromium")
def test_a_search_finds_parallel_for(site):
    found = queue.Queue()

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            found.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    (site / "probe.html").write_text(SEARCH)
    handler = functools.partial(Handler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        # The browser stays open only if it has a port for a debugger, which is on loopback.
        command = [BROWSER, *OFFLINE, "--remote-debugging-port=0", f"{address}/probe.html"]
        with subprocess.Popen(command, start_new_session=True) as browser:
            try:
                links = found.get(timeout=120)
            finally:
                os.killpg(browser.pid, signal.SIGKILL)
                server.shutdown()
    assert any(link.endswith("#parallel_for-parallel_for_f") for link in links), links
    assert any("/library.html" in link for link in links)


def test_equations_are_drawn_and_inherited_members_are_listed(site):
    assert "<mfrac>" in (site / "scheme.html").read_text()
    assert "createHostCopy" in (site / "reference/array.html").read_text()


def test_slides_hide_the_result_during_the_prediction(site):
    slides = in_browser(
        site / "course/1-reduction-slides.html",
        """return [...document.querySelectorAll("section")].map((slide) => slide.innerText);""",
    )
    (place,) = (n for n, words in enumerate(slides) if words.startswith("Predict."))
    assert "squall-squaresum" in slides[place] and "H100" not in slides[place]
    assert "H100" in slides[place + 1] and slides[-1].startswith("Exercise.")


@pytest.mark.parametrize(
    ("file", "addition", "cause"),
    [
        ("docs/files.md", "[a](nowhere.md)", "nowhere.md"),
        ("README.md", "[a](docs/files.md#nowhere)", "#nowhere"),
        ("common/squall/io/slab.hpp", "namespace squall {\nint unexplained();\n}", "unexplained"),
    ],
)
def test_a_broken_link_or_a_bare_name_fails_the_build(file, addition, cause):
    parts = "README.md CHANGELOG.md LICENSE mkdocs.yml docs scripts common yakl inputs miniapps"
    subprocess.run(["cp", "-r", *parts.split(), "tests", Path.cwd()], cwd=ROOT, check=True)
    Path(file).write_text(f"{Path(file).read_text()}\n{addition}\n")
    done = subprocess.run([MKDOCS, "build"], capture_output=True, text=True)
    assert done.returncode == 1 and cause in done.stderr

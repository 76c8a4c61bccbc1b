"""pdr_report_html, as a browser shows it."""

import html
import json
import os
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import ROOT, value

MARKUP = "</td></svg><img src=/stolen onerror=\"alert('&amp;')\"><script>alert(1)</script>"

# Loads the page in a frame of each width, and writes down what is there.
INSPECTOR = """<!DOCTYPE html><link rel="icon" href="data:,">
<iframe src="/page" width="1300"></iframe><iframe src="/page" width="380"></iframe><pre></pre>
<script>onload = () => {
  document.querySelector('pre').textContent = JSON.stringify([frames[0], frames[1]].map(frame => {
    const all = selector => [...frame.document.querySelectorAll(selector)];
    const root = frame.document.documentElement;
    return {
      title: all('h1')[0].textContent,
      alerts: all('.alert').map(e => e.textContent),
      counts: Object.fromEntries(all('dt').map(e => [e.textContent, e.nextSibling.textContent])),
      plots: all('figure > svg').map(e => [e.textContent, e.getBoundingClientRect().height]),
      rows: all('tr').map(row => [...row.cells].map(cell => cell.textContent)),
      foreign:
        all('script, img, [src], [onerror], [*|href]:not([href^="#"], [href="data:,"])').length,
      overflow: root.scrollWidth - root.clientWidth};
  }));
};</script>"""


@pytest.fixture
def show(db, tmp_path):
    """What a wide and a narrow window hold, once it is known that they asked for nothing else."""
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        pytest.skip("chromium is not on the PATH")

    def inspect(watch):
        pages = {"/": INSPECTOR, "/page": value(db, "SELECT pdr_report_html(%s)", watch)}
        assert not re.search(r"@import|url\((?!#)", pages["/page"])
        asked = set()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                asked.add(self.path)
                self.send_response(200)
                self.send_header("Content-Type", "text/html")
                self.end_headers()
                self.wfile.write(pages.get(self.path, "").encode())

        with HTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            dom = subprocess.run(
                [browser, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                 "--disable-background-networking", "--disable-component-update", "--disable-sync",
                 *(["--no-sandbox"] if os.geteuid() == 0 else []), f"--user-data-dir={tmp_path}",
                 "--dump-dom", f"http://127.0.0.1:{server.server_port}/"],
                check=True, capture_output=True, text=True, timeout=120).stdout
            server.shutdown()
        assert asked == {"/", "/page"}
        wide, narrow = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom, re.S)[1]))
        assert (wide["foreign"], wide["overflow"], narrow["overflow"]) == (0, 0, 0)
        return wide

    return inspect


def test_the_page_has_counts_plots_and_findings_and_keeps_markup_as_text(db, show):
    db.execute((ROOT / "examples/synthetic.sql").read_text())
    db.execute("UPDATE entries SET method = %s WHERE method = 'neutron'", (MARKUP,))
    db.execute("UPDATE entries SET id = %s, rfree = 99 WHERE id = 'S00040'", (MARKUP + "é",))
    db.execute("SELECT pdr_watch(%s, 'entries', 'id', %s, 'method')",
               (MARKUP, f"rfree /* {MARKUP} */"))
    db.execute("CALL pdr_refresh()")
    db.execute("SELECT pdr_review(%s, %s, 'error', %s), pdr_review(%s, 'S00101', 'genuine')",
               (MARKUP, MARKUP + "é", MARKUP, MARKUP))
    db.execute("ALTER TABLE entries DROP rfree; CALL pdr_refresh()")
    page = show(MARKUP)

    assert page["title"] == MARKUP
    assert page["alerts"] == ['The last refresh failed: column "rfree" does not exist']
    waiting = value(db, "SELECT count(*) FROM pdr_findings WHERE status = 'open'")
    assert page["counts"] == {"Values": "20,000", "Open": f"{waiting:,}", "Errors to fix": "1",
                              "Genuine": "1", "Resolved": "0"}
    for (text, height), name in zip(page["plots"], ["All rows", "x-ray", "electron", MARKUP[:20]],
                                    strict=True):
        assert name in text and height > 200
    head, *body = page["rows"]
    place = value(db, "SELECT count(*) FROM pdr_findings WHERE status <> 'genuine' AND priority < "
                      "(SELECT priority FROM pdr_findings WHERE value = 99)")
    marked = dict(zip(head, body[place], strict=True))
    assert [marked[name] for name in ("Key", "Group", "Value", "Status", "Note")] == [
        MARKUP + "é", MARKUP, "99", "error", MARKUP]
    assert body[0][0] == "1"
    assert len(body) == 100 and "S00101" not in [cells[1] for cells in body]


def test_a_watch_with_a_given_shows_it(db, show):
    db.execute((ROOT / "examples/synthetic.sql").read_text())
    db.execute("SELECT pdr_watch('w', 'entries', 'id', 'rfree', given => 'resolution')")
    assert "Not yet refreshed" in value(db, "SELECT pdr_report_html('w')")
    db.execute("CALL pdr_refresh()")
    page = show("w")
    assert page["rows"][0][:5] == ["Priority", "Key", "Value", "Given", "Suggestion"]
    assert len(page["plots"]) == 1 and "resolution" in page["plots"][0][0]

"""Keeps the GitHub action's one comment on a pull request. If it cannot, it only gives a notice.

Its inputs are the GATE_ variables of action.yml, and those that GitHub sets for every step.
"""

import hashlib
import http.client
import itertools
import json
import os
import re
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

from runner_log import annotate

# GitHub's limit is in characters. Counting bytes is safe however it counts them.
MOST_BYTES = 65536
PAGE_SIZE = 100
TIMEOUT_SECONDS = 30


def request(method: str, url: str, content: dict[str, str] | None = None) -> Any:
    headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
    call = urllib.request.Request(
        url, json.dumps(content).encode() if content else None, headers, method=method
    )
    call.add_unredirected_header("Authorization", f"Bearer {os.environ['GATE_TOKEN'].strip()}")
    with urllib.request.urlopen(call, timeout=TIMEOUT_SECONDS) as response:
        return json.loads(response.read() or "null")


def marker() -> str:
    """The hidden first line of this job's comment. Hashed, since a name could close the HTML comment."""
    names = [os.environ[name] for name in ["GITHUB_WORKFLOW", "GITHUB_JOB", "GATE_COMMENT_KEY"]]
    return f"<!-- wavebench gate {hashlib.sha256(json.dumps(names).encode()).hexdigest()[:16]} -->"


def run_of(body: str) -> int:
    found = re.match(r".*\n<!-- run (\d+) -->", body)
    return int(found[1]) if found else 0


def fitted(markdown: str, most_bytes: int) -> str:
    """As many whole lines as fit. The verdict and the failures come first."""
    if len(markdown.encode()) <= most_bytes:
        return markdown
    closing, ending = "\n\n</details>", "\n\nThe rest is on the run's summary page."
    text = markdown.encode()[: most_bytes - len(closing + ending)].rpartition(b"\n")[0].decode()
    return text + (closing if text.count("<details>") > text.count("</details>") else "") + ending


def comment_body(commit: str) -> str:
    server, repository, run = (
        os.environ[f"GITHUB_{name}"] for name in ["SERVER_URL", "REPOSITORY", "RUN_ID"]
    )
    head = f"{marker()}\n<!-- run {run} -->\n\n"
    foot = f"\n\nFrom [this run]({server}/{repository}/actions/runs/{run}) of {commit}"
    key = " ".join(os.environ["GATE_COMMENT_KEY"].replace("`", " ").split())[:200]
    foot += f", for `{key}`." if key else "."
    path = os.environ["GATE_MARKDOWN"]
    markdown = Path(path).read_text("utf-8", "replace") if path else "**Error: the gate gave no verdict.**"
    return head + fitted(markdown.rstrip(), MOST_BYTES - len((head + foot).encode())) + foot


def own_comments(url: str) -> list[dict[str, Any]]:
    """Those with this job's marker that this token wrote. Anyone can copy a marker, or quote a comment."""
    # The REST API will not tell a workflow's token who it is.
    viewer = request("POST", os.environ["GITHUB_GRAPHQL_URL"], {"query": "{ viewer { login } }"})
    login = viewer["data"]["viewer"]["login"]
    found = []
    for page in itertools.count(1):
        comments = request("GET", f"{url}?per_page={PAGE_SIZE}&page={page}")
        for comment in comments:
            author = (comment["user"] or {}).get("login")
            if author in [login, f"{login}[bot]"] and (comment["body"] or "").startswith(marker()):
                found.append(comment)
        if len(comments) < PAGE_SIZE:
            break
    return found


def keep_comment() -> None:
    pull_request = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes()).get("pull_request")
    if not pull_request:
        annotate("notice", "No comment was written, since this run is not for a pull request.")
        return
    issues = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    url = f"{issues}/{pull_request['number']}/comments"
    body = comment_body(pull_request["head"]["sha"])
    comments = own_comments(url)
    if not comments:
        request("POST", url, {"body": body})
    elif any(run_of(comment["body"]) > run_of(body) for comment in comments):
        annotate("notice", "The comment was left as it is, since a later run wrote it.")
    else:
        request("PATCH", f"{issues}/comments/{comments[0]['id']}", {"body": body})
        # Two runs that start together may each have written one.
        for comment in comments[1:]:
            request("DELETE", f"{issues}/comments/{comment['id']}")


def main() -> None:
    try:
        keep_comment()
        return
    except urllib.error.HTTPError as error:
        cause = f"GitHub answered {error.code} {error.reason}"
        if error.code in [401, 403, 404]:
            cause += ". The token needs `pull-requests: write`, which a fork's pull request does not get"
    except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError) as error:
        cause = f"{type(error).__name__}: {error}"
    annotate(
        "notice", f"The comment could not be written: {cause}. The verdict is on the run's summary page."
    )


if __name__ == "__main__":
    main()

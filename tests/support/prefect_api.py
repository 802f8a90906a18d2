"""Asks a Prefect server, as patiently as Prefect's own client does."""

import os
import re
from pathlib import Path

import httpx
from processes import wait_for


def page_named(title, output):
    """The address of the last page of this title that a command has named, and its password."""
    url, file = re.findall(rf"{title}: (\S+) \(its password is in (.*)\)", output)[-1]
    return url, tuple(Path(file).read_text().strip().split(":"))


def ask(api_url, path, auth=None, **body):
    """Without `auth`, it gives the password that the fixture `prefect` has set."""
    auth = auth or tuple(os.environ["PREFECT_API_AUTH_STRING"].split(":"))

    def answer():
        response = httpx.post(f"{api_url}/{path}", json=body, auth=auth, timeout=60)
        # The server's way of saying that its database is busy, and to try again.
        return response.status_code != httpx.codes.SERVICE_UNAVAILABLE and response

    response = wait_for(answer, 60).raise_for_status()
    return response.json() if response.content else None


def flow_run_named(api_url, name):
    """Waits for a flow run of this name, and gives the latest."""
    named = {"flow_runs": {"name": {"any_": [name]}}, "sort": "START_TIME_DESC"}
    return wait_for(lambda: ask(api_url, "flow_runs/filter", **named), what=name)[0]


def parts_of(api_url, flow_run, what):
    """A flow run's `task_runs`, `artifacts` or `logs`."""
    own = {"any_": [flow_run["id"]]}
    only = {"logs": {"flow_run_id": own}} if what == "logs" else {"flow_runs": {"id": own}}
    return ask(api_url, f"{what}/filter", **only)


def set_state(api_url, flow_run, kind, name=None):
    """Does what a button of the UI does."""
    ask(api_url, f"flow_runs/{flow_run['id']}/set_state", state={"type": kind, "name": name})


def final_state(api_url, flow_run):
    def state():
        [run] = ask(api_url, "flow_runs/filter", flow_runs={"id": {"any_": [flow_run["id"]]}})
        final = ("COMPLETED", "FAILED", "CANCELLED", "CRASHED")
        return run["state_type"] in final and run["state_type"]

    return wait_for(state, 180, "the flow run to end")

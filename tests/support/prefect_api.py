"""Asks a Prefect server, as patiently as Prefect's own client does."""

import httpx
from processes import wait_for


def ask(api_url, path, **body):
    def answer():
        response = httpx.post(f"{api_url}/{path}", json=body, timeout=60)
        # The server's way of saying that its database is busy, and to try again.
        return response.status_code != httpx.codes.SERVICE_UNAVAILABLE and response

    return wait_for(answer, 60).raise_for_status().json()

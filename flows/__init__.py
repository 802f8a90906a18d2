"""Prefect flows, the schedule, and the life of the local server and cluster. All private."""

FROM python:3.11.11-slim-bookworm

COPY . /tmp/parlour
RUN pip install --no-cache-dir -c /tmp/parlour/constraints.txt /tmp/parlour \
    && install -m 755 /tmp/parlour/docker/dask-scheduler /tmp/parlour/docker/dask-worker /usr/local/bin \
    && rm -rf /tmp/parlour \
    && useradd --uid 1000 --no-create-home parlour \
    && install -d -m 1777 /home/parlour

# The home is open to any user, as the schedule runs as whoever owns the mounted workspace.
ENV HOME=/home/parlour PYTHONUNBUFFERED=1
USER parlour
WORKDIR /home/parlour
CMD ["parlour", "--help"]

FROM python:3.11.11-slim-bookworm

COPY . /tmp/parlour
RUN pip install --no-cache-dir -c /tmp/parlour/constraints.txt /tmp/parlour \
    && install -m 755 /tmp/parlour/docker/dask-scheduler /tmp/parlour/docker/dask-worker /usr/local/bin \
    && rm -rf /tmp/parlour \
    && useradd --uid 1000 --user-group --no-create-home parlour \
    && install -d -o parlour /keys \
    && install -d -m 1777 /home/parlour

# The home is open to any user, as the schedule runs as whoever owns the mounted workspace.
ENV HOME=/home/parlour PYTHONUNBUFFERED=1
# By Dask's defaults, a worker that is cut off for 30 s exits for good.
ENV DASK_DISTRIBUTED__COMM__TIMEOUTS__TCP=600s DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL=600s
# A number, so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /home/parlour
CMD ["parlour", "--help"]

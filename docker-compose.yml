# A sweep on a schedule, on a cluster of containers. See docs/cluster.md.
#   cp .env.example .env    (and fill it in)
#   docker compose up --build --detach --scale worker=4
name: parlour

x-parlour: &parlour
  build: .
  init: true
  restart: unless-stopped

x-no-usage-reports: &no-usage-reports
  DO_NOT_TRACK: "1"
  PREFECT_SERVER_ANALYTICS_ENABLED: "false"
  PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"
  PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS: "false"

# Any account on the host can reach a container's ports, published or not. So Dask has keys.
x-keys: &keys
  DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION: "True"
  DASK_DISTRIBUTED__COMM__TLS__CA_FILE: /keys/dask.pem
  DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT: /keys/dask.pem
  DASK_DISTRIBUTED__COMM__TLS__SCHEDULER__CERT: /keys/dask.pem
  DASK_DISTRIBUTED__COMM__TLS__WORKER__CERT: /keys/dask.pem

# By Dask's defaults, a worker that is cut off for 30 s exits for good.
x-patient: &patient
  DASK_DISTRIBUTED__COMM__TIMEOUTS__TCP: 600s
  DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL: 600s

x-health: &health
  interval: 15s
  timeout: 10s
  retries: 5
  start_period: 2m

x-fetch: &fetch "import sys, urllib.request; urllib.request.urlopen(sys.argv[1], timeout=5)"

x-sweeps: &sweeps
  type: bind
  source: ${SWEEP_FOLDER:?Set SWEEP_FOLDER in .env}
  target: /sweeps
  read_only: true
  bind: { create_host_path: false }

x-workspace: &workspace
  type: bind
  source: ${WORKSPACE:-./results}
  target: /workspace
  bind: { create_host_path: false }

services:
  postgres:
    image: postgres:16.6-bookworm
    restart: unless-stopped
    user: postgres
    environment:
      POSTGRES_DB: prefect
      POSTGRES_USER: prefect
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, prefect]

  prefect:
    <<: *parlour
    command: [prefect, server, start, --host, 0.0.0.0, --port, "4200"]
    environment:
      <<: *no-usage-reports
      PREFECT_SERVER_DATABASE_DRIVER: postgresql+asyncpg
      PREFECT_SERVER_DATABASE_HOST: postgres
      PREFECT_SERVER_DATABASE_PORT: "5432"
      PREFECT_SERVER_DATABASE_NAME: prefect
      PREFECT_SERVER_DATABASE_USER: prefect
      PREFECT_SERVER_DATABASE_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
      PREFECT_SERVER_API_AUTH_STRING: parlour:${PREFECT_PASSWORD:?Set PREFECT_PASSWORD in .env}
      PREFECT_SERVER_CORS_ALLOWED_ORIGINS: http://127.0.0.1:4200,http://localhost:4200
      PREFECT_SERVER_UI_API_URL: http://127.0.0.1:4200/api
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /home/parlour/ui
    ports:
      - 127.0.0.1:4200:4200
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, python, -c, *fetch, "http://127.0.0.1:4200/api/health"]

  # It makes the keys as it first starts. On the host, only Docker can enter their volume.
  scheduler:
    <<: *parlour
    command:
      - sh
      - -ec
      - |
        test -s /keys/dask.pem || openssl req -x509 -newkey rsa:2048 -nodes -days 36500 \
          -subj /CN=parlour -keyout - > /keys/dask.pem
        exec dask scheduler --protocol tls --host 0.0.0.0 --port 8786 \
          --dashboard-address 0.0.0.0:8787 --preload parlour.flows.execution.pools.dashboard_lock
    environment:
      <<: [*keys, *patient]
      PARLOUR_DASHBOARD_PASSWORD: parlour:${PREFECT_PASSWORD:?Set PREFECT_PASSWORD in .env}
    volumes:
      - keys:/keys
    ports:
      - 127.0.0.1:8787:8787
    healthcheck:
      <<: *health
      test: [CMD, python, -c, *fetch, "http://127.0.0.1:8787/health"]

  worker:
    <<: *parlour
    command:
      [dask, worker, "tls://scheduler:8786", --nthreads, "1", --dashboard-address, "127.0.0.1:8790"]
    environment:
      <<: [*keys, *patient]
    volumes:
      - keys:/keys:ro
    depends_on:
      scheduler: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, python, -c, *fetch, "http://127.0.0.1:8790/health"]

  # `docker compose logs serve` has its address, with the token.
  serve:
    <<: *parlour
    user: ${WORKSPACE_OWNER:-1000:1000}
    command: [parlour, serve, --host, 0.0.0.0, --port, "8642"]
    environment:
      PARLOUR_WORKSPACE: /workspace
      TZ: ${TIMEZONE:-UTC}
    volumes:
      - *sweeps
      - *workspace
    ports:
      - 127.0.0.1:8642:8642
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8642), 5)"]

  schedule:
    <<: *parlour
    user: ${WORKSPACE_OWNER:-1000:1000}
    command:
      - parlour
      - schedule
      - /sweeps/${SWEEP:?Set SWEEP in .env}
      - --cron=${CRON:-0 2 * * *}
      - --timezone=${TIMEZONE:-UTC}
    environment:
      <<: [*keys, *no-usage-reports]
      DASK_SCHEDULER_ADDRESS: tls://scheduler:8786
      PARLOUR_WORKSPACE: /workspace
      PARLOUR_NOTIFY: ${PARLOUR_NOTIFY:-}
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_API_AUTH_STRING: parlour:${PREFECT_PASSWORD:?Set PREFECT_PASSWORD in .env}
      PREFECT_UI_URL: http://127.0.0.1:4200
    volumes:
      - keys:/keys:ro
      - *sweeps
      - *workspace
    stop_grace_period: 20s
    depends_on:
      prefect: { condition: service_healthy }
      scheduler: { condition: service_healthy }
      worker: { condition: service_healthy }
    healthcheck:
      <<: *health
      interval: 1m
      test: [CMD-SHELL, "parlour status | grep -qE 'Next scheduled run|is paused in Prefect'"]

volumes:
  keys:
  postgres:

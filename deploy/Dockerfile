# From the repository's root: docker build -f deploy/Dockerfile -t turnlog .
FROM python:3.13-slim AS build
# Such as [discord,telegram]
ARG EXTRAS=""
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY events events
COPY services services
RUN python -m venv --without-pip /opt/turnlog \
    && pip --python /opt/turnlog/bin/python install --no-cache-dir ".${EXTRAS}" ".[postgres]"

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home --home-dir /data turnlog \
    && install --directory --owner turnlog --mode 700 /data /keys
COPY --from=build /opt/turnlog /opt/turnlog
ENV PATH=/opt/turnlog/bin:$PATH \
    TURNLOG_DATA=/data \
    TURNLOG_KEY_FILE=/keys/signing.key \
    TURNLOG_HEALTH_PORT=9100 \
    TURNLOG_LOG_FORMAT=json
USER 10001
WORKDIR /data
HEALTHCHECK --interval=15s --timeout=10s --start-period=30s \
    CMD ["python", "-c", "import os, http.client as h; c = h.HTTPConnection('127.0.0.1', int(os.environ['TURNLOG_HEALTH_PORT'])); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["turnlog"]
CMD ["--help"]

# From the top of the checkout: docker build -f deploy/Dockerfile -t dots .

FROM python:3.11-slim AS build
WORKDIR /src
COPY pyproject.toml README.md deploy/constraints.txt ./
COPY dots_tui dots_tui
COPY server server
RUN python -m venv /opt/dots && /opt/dots/bin/pip install --no-cache-dir -c constraints.txt ".[postgres]"

FROM python:3.11-slim
RUN useradd --uid 10001 --home-dir /data --no-create-home dots && install -d -o dots -g dots -m 700 /data
COPY --from=build /opt/dots /opt/dots
ENV PATH=/opt/dots/bin:$PATH
ENV DOTS_HOME=/data
ENV DOTS_HOST=0.0.0.0
ENV DOTS_METRICS_PORT=9222
USER 10001
WORKDIR /data
# The database, the host key and the compiled engine.
VOLUME /data
EXPOSE 2222
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s CMD ["python", "-c", \
    "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['DOTS_METRICS_PORT'])); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["dots-server"]
CMD ["run"]

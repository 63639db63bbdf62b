# Adds browsers, over HTTPS, to compose.yaml. See docs/deploy.md.

x-server: &server
  environment:
    DOTS_WEB_PORT: 8080
    DOTS_PUBLIC_URL: ${PUBLIC_URL:?Set PUBLIC_URL in deploy/.env, like https://dots.example.org}

services:
  haproxy:
    command: [haproxy, -f, /usr/local/etc/haproxy]
    ports: ["0.0.0.0:443:8443"]
    environment:
      HAPROXY_WEB_BIND: 0.0.0.0:8443
      HAPROXY_CERTIFICATE: /dots.pem
      HAPROXY_WEB1: 172.29.22.11:8080
      HAPROXY_WEB2: 172.29.22.12:8080
      HAPROXY_WEB3: 172.29.22.13:8080
    volumes:
      - ./haproxy-web.cfg:/usr/local/etc/haproxy/haproxy-web.cfg:ro
      - ./dots.pem:/dots.pem:ro
  dots1: *server
  dots2: *server
  dots3: *server

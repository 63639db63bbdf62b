# HAProxy, three servers and PostgreSQL. See docs/deploy.md.
name: dots

x-server: &server
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    DOTS_DATABASE: postgresql://dots@postgres/dots
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    DOTS_TRUSTED_PROXIES: 172.29.22.10
    DOTS_PUBLIC_ADDRESS: ${PUBLIC_ADDRESS:?Set PUBLIC_ADDRESS in deploy/.env, like dots.example.org:2222}
  volumes:
    - data:/data # One volume, and so one host key.
  tmpfs: [/tmp]
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true
  restart: unless-stopped
  depends_on:
    postgres: { condition: service_healthy }

services:
  haproxy:
    image: haproxy:3.2
    ports: ["0.0.0.0:${PUBLIC_PORT:-2222}:2222"]
    environment:
      HAPROXY_DOTS1: 172.29.22.11:2222
      HAPROXY_DOTS2: 172.29.22.12:2222
      HAPROXY_DOTS3: 172.29.22.13:2222
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    networks:
      default: { ipv4_address: 172.29.22.10 }
    stop_signal: SIGTERM # The image's own signal would wait for every player to leave.
    restart: unless-stopped

  dots1:
    <<: *server
    networks:
      default: { ipv4_address: 172.29.22.11 }
  dots2:
    <<: *server
    networks:
      default: { ipv4_address: 172.29.22.12 }
  dots3:
    <<: *server
    networks:
      default: { ipv4_address: 172.29.22.13 }

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: dots
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=dots]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  data:
  postgres:

# Fixed addresses let the servers trust HAProxy alone.
networks:
  default:
    ipam:
      config:
        - subnet: 172.29.22.0/24
          ip_range: 172.29.22.128/25

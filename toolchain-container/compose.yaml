# The teaching lab: `docker compose up` in this folder. docs/guide/lab.md has the settings.
name: ambience

services:
  lab:
    image: ${AMBIENCE_LAB_IMAGE:-localhost/ambience-lab}
    build:
      context: ..
      dockerfile: toolchain-container/Dockerfile
      target: lab
    platform: linux/amd64
    ports:
      - ${AMBIENCE_LAB_LISTEN:-127.0.0.1:7421}:7421
    environment:
      AMBIENCE_LAB_URL: ${AMBIENCE_LAB_URL:-http://localhost:7421}
      AMBIENCE_QUEUE:
    volumes:
      - data:/data
      - cache:/cache
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges:true
      # Docker's own profiles forbid the user namespaces and mounts that the lab's sandbox is made of.
      - seccomp=unconfined
      - apparmor=unconfined
    # It reaps what is left of a sandbox that was killed.
    init: true
    # This also bounds threads, for which the sandbox's own limit is loose.
    pids_limit: 4096
    restart: unless-stopped
    healthcheck:
      test: [CMD, node, toolchain-container/health-check.js]
      interval: 15s
      timeout: 10s
      start_period: 30s

volumes:
  data:
  cache:

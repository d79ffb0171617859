# A farm on one host. docs/farm.md lists the variables; none has a default, and no port is opened.
name: castmark

x-castmark: &castmark
  build:
    context: .
    dockerfile: deploy/Dockerfile
  environment:
    CASTMARK_DATABASE_URL: postgresql://castmark:${POSTGRES_PASSWORD:?}@postgres/castmark
    CASTMARK_BROKER_URL: redis://:${REDIS_PASSWORD:?}@redis/0
    CASTMARK_STORAGE_URL: /blobs
    CASTMARK_MODELS: /models
    CASTMARK_PACK: ${CASTMARK_PACK:?name a face pack and mind its licence}
  volumes:
    - blobs:/blobs
    - ${MODELS_DIR:?}:/models:ro
    - ${MEDIA_DIR:?}:/media:ro
    - ${RESULTS_DIR:?}:/results
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_started

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: castmark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, castmark]
      interval: 2s
      retries: 30

  redis:
    image: redis:8
    restart: unless-stopped
    command: [--requirepass, "${REDIS_PASSWORD:?}", --maxmemory-policy, noeviction, --appendonly, "yes"]
    volumes:
      - redis:/data

  migrate:
    <<: *castmark
    command: [db, upgrade]
    depends_on:
      postgres:
        condition: service_healthy

  worker:
    <<: *castmark
    restart: unless-stopped
    command: [worker]

  castmark:
    <<: *castmark
    profiles: [command]

volumes:
  blobs:
  postgres:
  redis:

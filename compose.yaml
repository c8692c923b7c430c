# Indexloom with its own Postgres, and a profile for each search engine. See docs/deployment.md.
name: indexloom

x-indexloom: &indexloom
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  # Every variable in .env can be named by a connection, as { env: NAME }.
  env_file: .env
  environment:
    INDEXLOOM_DATABASE_URL: postgres://indexloom:${INDEXLOOM_POSTGRES_PASSWORD:?set it in .env}@postgres/indexloom
    INDEXLOOM_SECRET: ${INDEXLOOM_SECRET:?set it in .env}
  depends_on:
    postgres: { condition: service_healthy }

services:
  web:
    <<: *indexloom
    command: web
    ports: ['127.0.0.1:3000:3000']
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/api/v1/health').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 30s
      start_period: 30s

  worker:
    <<: *indexloom
    command: worker
    stop_grace_period: 90s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: indexloom
      POSTGRES_PASSWORD: ${INDEXLOOM_POSTGRES_PASSWORD}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, indexloom]
      interval: 2s
      retries: 30

  meilisearch:
    profiles: [meilisearch]
    image: getmeili/meilisearch:v1.50
    restart: unless-stopped
    environment:
      MEILI_MASTER_KEY: ${SEARCH_API_KEY:?set it in .env}
      MEILI_NO_ANALYTICS: 'true'
    ports: ['127.0.0.1:7700:7700']
    volumes: ['meilisearch:/meili_data']

  opensearch:
    profiles: [opensearch]
    image: opensearchproject/opensearch:3.5.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: 'true'
      DISABLE_SECURITY_PLUGIN: 'true'
    ports: ['127.0.0.1:9200:9200']
    volumes: ['opensearch:/usr/share/opensearch/data']

  typesense:
    profiles: [typesense]
    image: typesense/typesense:29.0
    restart: unless-stopped
    environment:
      TYPESENSE_API_KEY: ${SEARCH_API_KEY:?set it in .env}
      TYPESENSE_DATA_DIR: /data
    ports: ['127.0.0.1:8108:8108']
    volumes: ['typesense:/data']

volumes:
  postgres:
  meilisearch:
  opensearch:
  typesense:

# tandem with Ollama, Prometheus and Grafana. docs/production.md has the steps.
# The ports are published on loopback only. Prometheus asks for no password, so keep its port there.
name: tandem

services:
  tandem:
    build: {context: ../.., dockerfile: deploy/container/Containerfile}
    environment:
      TANDEM_TOKEN: ${TANDEM_TOKEN:?set it in .env}
      TANDEM_METRICS_TOKEN: ${TANDEM_METRICS_TOKEN:?set it in .env}
    ports: ["127.0.0.1:8765:8765"]
    volumes:
      - tandem:/var/lib/tandem
      # The folder, not the file: an editor that replaces the file would hide the change from a reload.
      - ./config:/etc/tandem:ro
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    init: true # reaps what a skill's command leaves behind
    stop_grace_period: 35s # longer than tandem's 25 s drain
    depends_on: [ollama]
    restart: unless-stopped

  ollama:
    image: ollama/ollama:0.24.0
    environment: {OLLAMA_NO_CLOUD: "1"}
    volumes: ["ollama:/root/.ollama"]
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    secrets: [metrics_token]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana-datasource.yml:/etc/grafana/provisioning/datasources/tandem.yml:ro
      - ./grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/tandem.yml:ro
      - ../grafana:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on: [prometheus]
    restart: unless-stopped

secrets:
  metrics_token: {environment: TANDEM_METRICS_TOKEN}

volumes: {tandem: {}, ollama: {}, prometheus: {}, grafana: {}}

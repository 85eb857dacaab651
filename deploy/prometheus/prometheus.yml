# Scrapes a tandem on the same machine. The rules expect the job to be named tandem.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: tandem
    static_configs:
      - targets: ["127.0.0.1:8765"]
    # If tandem has a token, set metrics_token in its config and put that in a file:
    # authorization:
    #   credentials_file: /etc/prometheus/tandem-metrics-token

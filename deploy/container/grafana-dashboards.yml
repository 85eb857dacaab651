apiVersion: 1
providers:
  - {name: tandem, type: file, options: {path: /etc/grafana/dashboards}}

# The image's config. Mount your own over /etc/tandem/tandem.yaml, and keep listen and data.
listen: 0.0.0.0:8765
token: ${TANDEM_TOKEN}
metrics_token: ${TANDEM_METRICS_TOKEN}
data: /var/lib/tandem
endpoints:
  - {name: ollama, url: "http://ollama:11434", kind: ollama, planner: "qwen3:8b", worker: "qwen3:1.7b"}

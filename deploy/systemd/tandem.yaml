# The service's config, for /etc/tandem/tandem.yaml. Name your own endpoints and models.
listen: 127.0.0.1:8765
data: /var/lib/tandem
endpoints:
  - {url: "http://127.0.0.1:11434", kind: ollama, planner: "qwen3:8b", worker: "qwen3:1.7b"}

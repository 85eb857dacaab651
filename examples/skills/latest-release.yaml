# An HTTP call that only reads, so it runs without approval.
name: latest-release
description: The latest released version of a project on GitHub.
effect: read
schema:
  type: object
  properties:
    owner: {type: string, pattern: "^[A-Za-z0-9-]+$", description: the user or organisation}
    repo: {type: string, pattern: "^[A-Za-z0-9._-]+$", description: the repository's name}
  required: [owner, repo]
  additionalProperties: false
executor:
  http:
    url: "https://api.github.com/repos/{{owner}}/{{repo}}/releases/latest"
    headers:
      Accept: application/vnd.github+json
      # For private repositories, or a higher rate limit:
      # Authorization: Bearer ${GITHUB_TOKEN}
    result: "{version: tag_name, date: published_at[:10], page: html_url}"
  timeout: 10s
# The release must be of the repository that was asked for.
check: 'lower(value.page) contains lower("/" + owner + "/" + repo + "/releases/")'
answer: "The latest release of {{owner}}/{{repo}} is {{value.version}}, of {{value.date}}."
examples:
  - task: What is the latest release of ollama/ollama?
    args: {owner: ollama, repo: ollama}
  - task: Which version is spf13/cobra on now?
    args: {owner: spf13, repo: cobra}
  - task: When did the prometheus organisation last release node_exporter?
    args: {owner: prometheus, repo: node_exporter}

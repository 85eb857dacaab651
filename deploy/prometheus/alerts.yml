# Alerts for tandem. An endpoint marked optional in its config raises none of them.
# Test with: promtool test rules alerts_test.yml
groups:
  - name: tandem
    rules:
      - alert: TandemDown
        expr: up{job="tandem"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Prometheus cannot scrape tandem on {{ $labels.instance }}."
          action: "Read the service's log. If it is running, check the address and the metrics token."

      - alert: TandemStoreDown
        expr: tandem_store_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "tandem on {{ $labels.instance }} cannot store tasks, and refuses new ones."
          action: "Free space in the data folder, or bring PostgreSQL back. tandem recovers by itself."

      - alert: TandemTierUnavailable
        expr: tandem_tier_available == 0 unless tandem_tier_optional == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No endpoint of {{ $labels.instance }} can serve the {{ $labels.tier }} tier."
          action: "Run tandem doctor, then start the server or pull the model that it names."

      - alert: TandemEndpointDown
        expr: tandem_endpoint_up == 0 unless tandem_endpoint_optional == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Endpoint {{ $labels.endpoint }} of {{ $labels.instance }} is out of service."
          action: "Read its last_error in /v1/endpoints, and restart that model server. It rejoins by itself."

      - alert: TandemEndpointFailing
        expr: |
          (
            sum by (job, instance, endpoint) (increase(tandem_model_calls_total{outcome=~"error|timeout|denied"}[10m])) >= 5
          )
          / sum by (job, instance, endpoint) (increase(tandem_model_calls_total[10m])) > 0.2
          unless on (job, instance, endpoint) tandem_endpoint_optional == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over a fifth of the calls to {{ $labels.endpoint }} of {{ $labels.instance }} fail."
          action: "Read that model server's log. For timeouts, lower its slots or raise its timeout."

      - alert: TandemSlotsSaturated
        expr: |
          histogram_quantile(0.9, sum by (job, instance, tier, le) (rate(tandem_pool_wait_seconds_bucket[10m]))) > 60
          unless on (job, instance, tier) tandem_tier_optional == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A tenth of the {{ $labels.tier }} calls on {{ $labels.instance }} wait over a minute for a slot."
          action: "Add an endpoint and run tandem reload, or lower concurrency."

      - alert: TandemQueueStalled
        expr: |
          tandem_queue_oldest_seconds > 900
          and on (job, instance) sum by (job, instance) (increase(tandem_tasks_total[15m])) == 0
          unless on (job, instance) (tandem_tier_optional == 1 and tandem_tier_available == 0)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Tasks are queued on {{ $labels.instance }}, and none has ended for 15 minutes."
          action: "Mend any endpoint that is down. Otherwise look in tandem tasks list --status running, and cancel what is stuck."

      - alert: TandemTasksFailing
        expr: |
          (
            sum by (job, instance) (increase(tandem_tasks_total{status="failed"}[15m])) >= 10
          )
          / sum by (job, instance) (increase(tandem_tasks_total[15m])) > 0.2
          unless on (job, instance) (tandem_tier_optional == 1 and tandem_tier_available == 0)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over a fifth of the tasks on {{ $labels.instance }} fail."
          action: "Read the errors in tandem tasks list --status failed."

      - alert: TandemAnswersRejected
        expr: |
          (
            sum by (job, instance, skill) (increase(tandem_tasks_total{verdict="rejected"}[30m])) >= 10
          )
          / sum by (job, instance, skill) (increase(tandem_tasks_total{status="done"}[30m])) > 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Checks reject over a fifth of the {{ $labels.skill }} answers on {{ $labels.instance }}."
          action: "Read a trace with tandem tasks show. Give the skill better examples, or use a stronger model."

      - alert: TandemApprovalsWaiting
        expr: tandem_approvals_pending > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "Tasks on {{ $labels.instance }} have been waiting for approval for an hour."
          action: "Find them with tandem tasks list --status waiting, then approve or deny each."

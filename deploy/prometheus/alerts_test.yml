# Each alert has a case that fires and cases that stay quiet. Samples are a minute apart.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: TandemDown fires when it stays down
    interval: 1m
    input_series:
      - {series: 'up{job="tandem",instance="a"}', values: 1 0x90}
    alert_rule_test:
      - alertname: TandemDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {job: tandem, instance: a, severity: critical}
            exp_annotations:
              summary: "Prometheus cannot scrape tandem on a."
              action: "Read the service's log. If it is running, check the address and the metrics token."

  - name: TandemDown is quiet when it restarts
    interval: 1m
    input_series:
      - {series: 'up{job="tandem",instance="a"}', values: 1 1 1 1 1 0 1}
    alert_rule_test:
      - {alertname: TandemDown, eval_time: 5m, exp_alerts: []}

  - name: TandemStoreDown fires when the store stays down
    interval: 1m
    input_series:
      - {series: 'tandem_store_up{job="tandem",instance="a"}', values: 1 0x90}
    alert_rule_test:
      - alertname: TandemStoreDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {job: tandem, instance: a, severity: critical}
            exp_annotations:
              summary: "tandem on a cannot store tasks, and refuses new ones."
              action: "Free space in the data folder, or bring PostgreSQL back. tandem recovers by itself."

  - name: TandemStoreDown is quiet when the store works
    interval: 1m
    input_series:
      - {series: 'tandem_store_up{job="tandem",instance="a"}', values: 1x90}
    alert_rule_test:
      - {alertname: TandemStoreDown, eval_time: 5m, exp_alerts: []}

  - name: TandemTierUnavailable fires when no endpoint has the tier
    interval: 1m
    input_series:
      - {series: 'tandem_tier_available{job="tandem",instance="a",tier="worker"}', values: 1 0x90}
      - {series: 'tandem_tier_optional{job="tandem",instance="a",tier="worker"}', values: 0x90}
    alert_rule_test:
      - alertname: TandemTierUnavailable
        eval_time: 5m
        exp_alerts:
          - exp_labels: {job: tandem, instance: a, tier: worker, severity: critical}
            exp_annotations:
              summary: "No endpoint of a can serve the worker tier."
              action: "Run tandem doctor, then start the server or pull the model that it names."

  - name: TandemTierUnavailable is quiet when the tier is available
    interval: 1m
    input_series:
      - {series: 'tandem_tier_available{job="tandem",instance="a",tier="worker"}', values: 1x90}
      - {series: 'tandem_tier_optional{job="tandem",instance="a",tier="worker"}', values: 0x90}
    alert_rule_test:
      - {alertname: TandemTierUnavailable, eval_time: 5m, exp_alerts: []}

  - name: TandemTierUnavailable is quiet when all its endpoints are optional
    interval: 1m
    input_series:
      - {series: 'tandem_tier_available{job="tandem",instance="a",tier="worker"}', values: 0x90}
      - {series: 'tandem_tier_optional{job="tandem",instance="a",tier="worker"}', values: 1x90}
    alert_rule_test:
      - {alertname: TandemTierUnavailable, eval_time: 5m, exp_alerts: []}

  - name: TandemEndpointDown fires when it stays down
    interval: 1m
    input_series:
      - {series: 'tandem_endpoint_up{job="tandem",instance="a",endpoint="gpu"}', values: 1 0x90}
      - {series: 'tandem_endpoint_optional{job="tandem",instance="a",endpoint="gpu"}', values: 0x90}
    alert_rule_test:
      - alertname: TandemEndpointDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {job: tandem, instance: a, endpoint: gpu, severity: warning}
            exp_annotations:
              summary: "Endpoint gpu of a is out of service."
              action: "Read its last_error in /v1/endpoints, and restart that model server. It rejoins by itself."

  - name: TandemEndpointDown is quiet when it comes back at once
    interval: 1m
    input_series:
      - {series: 'tandem_endpoint_up{job="tandem",instance="a",endpoint="gpu"}', values: 1 1 1 1 1 0 1}
      - {series: 'tandem_endpoint_optional{job="tandem",instance="a",endpoint="gpu"}', values: 0x90}
    alert_rule_test:
      - {alertname: TandemEndpointDown, eval_time: 5m, exp_alerts: []}

  - name: TandemEndpointDown is quiet when it is optional
    interval: 1m
    input_series:
      - {series: 'tandem_endpoint_up{job="tandem",instance="a",endpoint="gpu"}', values: 0x90}
      - {series: 'tandem_endpoint_optional{job="tandem",instance="a",endpoint="gpu"}', values: 1x90}
    alert_rule_test:
      - {alertname: TandemEndpointDown, eval_time: 5m, exp_alerts: []}

  - name: TandemEndpointFailing fires when a third of its calls fail
    interval: 1m
    input_series:
      - {series: 'tandem_model_calls_total{job="tandem",instance="a",endpoint="gpu",tier="worker",outcome="ok"}', values: 0+4x90}
      - {series: 'tandem_model_calls_total{job="tandem",instance="a",endpoint="gpu",tier="worker",outcome="error"}', values: 0+2x90}
      - {series: 'tandem_endpoint_optional{job="tandem",instance="a",endpoint="gpu"}', values: 0x90}
    alert_rule_test:
      - alertname: TandemEndpointFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: tandem, instance: a, endpoint: gpu, severity: warning}
            exp_annotations:
              summary: "Over a fifth of the calls to gpu of a fail."
              action: "Read that model server's log. For timeouts, lower its slots or raise its timeout."

  - name: TandemEndpointFailing is quiet when few of its calls fail
    interval: 1m
    input_series:
      - {series: 'tandem_model_calls_total{job="tandem",instance="a",endpoint="gpu",tier="worker",outcome="ok"}', values: 0+100x90}
      - {series: 'tandem_model_calls_total{job="tandem",instance="a",endpoint="gpu",tier="worker",outcome="error"}', values: 0+2x90}
      - {series: 'tandem_endpoint_optional{job="tandem",instance="a",endpoint="gpu"}', values: 0x90}
    alert_rule_test:
      - {alertname: TandemEndpointFailing, eval_time: 30m, exp_alerts: []}

  - name: TandemEndpointFailing is quiet when the requests are at fault
    interval: 1m
    input_series:
      - {series: 'tandem_model_calls_total{job="tandem",instance="a",endpoint="gpu",tier="worker",outcome="ok"}', values: 0+4x90}
      - {series: 'tandem_model_calls_total{job="tandem",instance="a",endpoint="gpu",tier="worker",outcome="bad_request"}', values: 0+4x90}
      - {series: 'tandem_endpoint_optional{job="tandem",instance="a",endpoint="gpu"}', values: 0x90}
    alert_rule_test:
      - {alertname: TandemEndpointFailing, eval_time: 30m, exp_alerts: []}

  - name: TandemEndpointFailing is quiet when it is optional
    interval: 1m
    input_series:
      - {series: 'tandem_model_calls_total{job="tandem",instance="a",endpoint="gpu",tier="worker",outcome="ok"}', values: 0+4x90}
      - {series: 'tandem_model_calls_total{job="tandem",instance="a",endpoint="gpu",tier="worker",outcome="error"}', values: 0+2x90}
      - {series: 'tandem_endpoint_optional{job="tandem",instance="a",endpoint="gpu"}', values: 1x90}
    alert_rule_test:
      - {alertname: TandemEndpointFailing, eval_time: 30m, exp_alerts: []}

  - name: TandemSlotsSaturated fires when half the calls wait long
    interval: 1m
    input_series:
      - {series: 'tandem_pool_wait_seconds_bucket{job="tandem",instance="a",tier="worker",le="60"}', values: 0+5x90}
      - {series: 'tandem_pool_wait_seconds_bucket{job="tandem",instance="a",tier="worker",le="120"}', values: 0+10x90}
      - {series: 'tandem_pool_wait_seconds_bucket{job="tandem",instance="a",tier="worker",le="+Inf"}', values: 0+10x90}
      - {series: 'tandem_tier_optional{job="tandem",instance="a",tier="worker"}', values: 0x90}
    alert_rule_test:
      - alertname: TandemSlotsSaturated
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: tandem, instance: a, tier: worker, severity: warning}
            exp_annotations:
              summary: "A tenth of the worker calls on a wait over a minute for a slot."
              action: "Add an endpoint and run tandem reload, or lower concurrency."

  - name: TandemSlotsSaturated is quiet when no call waits long
    interval: 1m
    input_series:
      - {series: 'tandem_pool_wait_seconds_bucket{job="tandem",instance="a",tier="worker",le="60"}', values: 0+10x90}
      - {series: 'tandem_pool_wait_seconds_bucket{job="tandem",instance="a",tier="worker",le="120"}', values: 0+10x90}
      - {series: 'tandem_pool_wait_seconds_bucket{job="tandem",instance="a",tier="worker",le="+Inf"}', values: 0+10x90}
      - {series: 'tandem_tier_optional{job="tandem",instance="a",tier="worker"}', values: 0x90}
    alert_rule_test:
      - {alertname: TandemSlotsSaturated, eval_time: 30m, exp_alerts: []}

  - name: TandemSlotsSaturated is quiet when all its endpoints are optional
    interval: 1m
    input_series:
      - {series: 'tandem_pool_wait_seconds_bucket{job="tandem",instance="a",tier="worker",le="60"}', values: 0+5x90}
      - {series: 'tandem_pool_wait_seconds_bucket{job="tandem",instance="a",tier="worker",le="120"}', values: 0+10x90}
      - {series: 'tandem_pool_wait_seconds_bucket{job="tandem",instance="a",tier="worker",le="+Inf"}', values: 0+10x90}
      - {series: 'tandem_tier_optional{job="tandem",instance="a",tier="worker"}', values: 1x90}
    alert_rule_test:
      - {alertname: TandemSlotsSaturated, eval_time: 30m, exp_alerts: []}

  - name: TandemQueueStalled fires when nothing ends
    interval: 1m
    input_series:
      - {series: 'tandem_queue_oldest_seconds{job="tandem",instance="a"}', values: 0+60x90}
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="done",verdict="verified"}', values: 7x90}
      - {series: 'tandem_tier_optional{job="tandem",instance="a",tier="planner"}', values: 1x90}
      - {series: 'tandem_tier_available{job="tandem",instance="a",tier="planner"}', values: 1x90}
    alert_rule_test:
      - alertname: TandemQueueStalled
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: tandem, instance: a, severity: critical}
            exp_annotations:
              summary: "Tasks are queued on a, and none has ended for 15 minutes."
              action: "Mend any endpoint that is down. Otherwise look in tandem tasks list --status running, and cancel what is stuck."

  - name: TandemQueueStalled is quiet when a long backlog is moving
    interval: 1m
    input_series:
      - {series: 'tandem_queue_oldest_seconds{job="tandem",instance="a"}', values: 0+60x90}
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="done",verdict="verified"}', values: 0+1x90}
    alert_rule_test:
      - {alertname: TandemQueueStalled, eval_time: 30m, exp_alerts: []}

  - name: TandemQueueStalled is quiet when the queue is empty
    interval: 1m
    input_series:
      - {series: 'tandem_queue_oldest_seconds{job="tandem",instance="a"}', values: 0x90}
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="done",verdict="verified"}', values: 7x90}
    alert_rule_test:
      - {alertname: TandemQueueStalled, eval_time: 30m, exp_alerts: []}

  - name: TandemQueueStalled is quiet when an optional endpoint sleeps
    interval: 1m
    input_series:
      - {series: 'tandem_queue_oldest_seconds{job="tandem",instance="a"}', values: 0+60x90}
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="done",verdict="verified"}', values: 7x90}
      - {series: 'tandem_tier_optional{job="tandem",instance="a",tier="planner"}', values: 1x90}
      - {series: 'tandem_tier_available{job="tandem",instance="a",tier="planner"}', values: 0x90}
    alert_rule_test:
      - {alertname: TandemQueueStalled, eval_time: 30m, exp_alerts: []}

  - name: TandemTasksFailing fires when half the tasks fail
    interval: 1m
    input_series:
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="done",verdict="verified"}', values: 0+2x90}
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="failed",verdict="none"}', values: 0+2x90}
      - {series: 'tandem_tier_optional{job="tandem",instance="a",tier="planner"}', values: 1x90}
      - {series: 'tandem_tier_available{job="tandem",instance="a",tier="planner"}', values: 1x90}
    alert_rule_test:
      - alertname: TandemTasksFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: tandem, instance: a, severity: warning}
            exp_annotations:
              summary: "Over a fifth of the tasks on a fail."
              action: "Read the errors in tandem tasks list --status failed."

  - name: TandemTasksFailing is quiet when few of many fail
    interval: 1m
    input_series:
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="done",verdict="verified"}', values: 0+100x90}
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="failed",verdict="none"}', values: 0+2x90}
    alert_rule_test:
      - {alertname: TandemTasksFailing, eval_time: 30m, exp_alerts: []}

  - name: TandemTasksFailing is quiet when the only task fails
    interval: 1m
    input_series:
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="done",verdict="verified"}', values: 0x90}
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="failed",verdict="none"}', values: 0x16 1x70}
    alert_rule_test:
      - {alertname: TandemTasksFailing, eval_time: 30m, exp_alerts: []}

  - name: TandemTasksFailing is quiet when an optional endpoint sleeps
    interval: 1m
    input_series:
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="done",verdict="verified"}', values: 0+2x90}
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="failed",verdict="none"}', values: 0+2x90}
      - {series: 'tandem_tier_optional{job="tandem",instance="a",tier="planner"}', values: 1x90}
      - {series: 'tandem_tier_available{job="tandem",instance="a",tier="planner"}', values: 0x90}
    alert_rule_test:
      - {alertname: TandemTasksFailing, eval_time: 30m, exp_alerts: []}

  - name: TandemAnswersRejected fires when half the answers are rejected
    interval: 1m
    input_series:
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="done",verdict="verified"}', values: 0+1x90}
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="done",verdict="rejected"}', values: 0+1x90}
    alert_rule_test:
      - alertname: TandemAnswersRejected
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: tandem, instance: a, skill: calculator, severity: warning}
            exp_annotations:
              summary: "Checks reject over a fifth of the calculator answers on a."
              action: "Read a trace with tandem tasks show. Give the skill better examples, or use a stronger model."

  - name: TandemAnswersRejected is quiet when few of many are rejected
    interval: 1m
    input_series:
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="done",verdict="verified"}', values: 0+50x90}
      - {series: 'tandem_tasks_total{job="tandem",instance="a",skill="calculator",status="done",verdict="rejected"}', values: 0+1x90}
    alert_rule_test:
      - {alertname: TandemAnswersRejected, eval_time: 60m, exp_alerts: []}

  - name: TandemApprovalsWaiting fires when nobody decides
    interval: 1m
    input_series:
      - {series: 'tandem_approvals_pending{job="tandem",instance="a"}', values: 1x90}
    alert_rule_test:
      - alertname: TandemApprovalsWaiting
        eval_time: 70m
        exp_alerts:
          - exp_labels: {job: tandem, instance: a, severity: info}
            exp_annotations:
              summary: "Tasks on a have been waiting for approval for an hour."
              action: "Find them with tandem tasks list --status waiting, then approve or deny each."

  - name: TandemApprovalsWaiting is quiet when someone decides in time
    interval: 1m
    input_series:
      - {series: 'tandem_approvals_pending{job="tandem",instance="a"}', values: 1x30 0x60}
    alert_rule_test:
      - {alertname: TandemApprovalsWaiting, eval_time: 70m, exp_alerts: []}

# Tasks are routed by this sentence and by the examples, so use the words that users would.
description: List the latest tandem tasks that have a given status.

# `read` changes nothing, and runs freely. If your call changes anything, say revertible_write,
# withheld_emission or unrecoverable_emission: each call then needs approval.
effect: read

# The form, as a JSON Schema. Models copy and choose; they do not compute. So ask for each value as
# the task writes it, and list any choices in an enum.
schema:
  type: object
  properties:
    status: {enum: [done, failed, waiting], description: the status of the tasks}
  required: [status]

# One HTTP request. This one asks `tandem serve`, so start that to try it.
executor:
  http:
    # A field in double braces is escaped. The others go in the query of a GET, or else in a JSON body.
    url: "http://@SERVER@/v1/tasks?status={{status}}&limit=3"
    method: GET
    # A secret comes from the environment, and stays out of traces:
    # headers: {Authorization: "Bearer ${TANDEM_TOKEN}"}
    # An expression over the reply, whose top-level keys are variables.
    result: "map(tasks, ({title: .title, status: .status}))"
  timeout: 10s

# What is true of every right result. `value` is the result. With no check, no answer is verified,
# so make it as strict as you can.
check: all(value, .status == status)

# Optional: the result in words, with expressions in double braces.
answer: 'The latest {{status}} tasks: {{len(value) == 0 ? "none" : join(map(value, .title), "; ")}}'

# They teach the router and the worker, and they are the skill's tests. Give three or more, each
# worded differently. A task with words that the skill has never seen is answered, but not verified.
examples:
  - task: Which tasks failed lately?
    args: {status: failed}
  - task: List the latest tasks that are done.
    args: {status: done}
  - task: Are any tasks waiting?
    args: {status: waiting}

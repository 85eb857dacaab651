# Tasks are routed by this sentence and by the examples, so use the words that users would.
description: The price of hiring a meeting room.

# The form, as a JSON Schema. Models copy and choose; they do not compute. So ask for each value as
# the task writes it, name its unit in its description, and list the choices in an enum.
schema:
  type: object
  properties:
    hours: {type: number, exclusiveMinimum: 0, description: the length of the hire in hours}
    size: {enum: [small, large], description: the size of the room}
  required: [hours, size]

# An expression over the fields, computed in exact fractions.
executor:
  expr: |
    let hourly = {small: 12.5, large: 30}[size];
    5 + hours * hourly

# Optional: what is true of every right result. `value` is the result.
check: value > 5

# Optional: the result in words, with expressions in double braces.
answer: "The {{size}} room costs {{fixed(value, 2)}} euros."

# They teach the router and the worker, and they are the skill's tests. Give three or more, each
# worded differently. A task with words that the skill has never seen is answered, but not verified.
examples:
  - task: What does the small meeting room cost for 2 hours?
    args: {hours: 2, size: small}
    value: 30
  - task: Price to hire a large room for 3 hours, please.
    args: {hours: 3, size: large}
    value: 95
  - task: How much is 1.5 hours in the large meeting room?
    args: {hours: 1.5, size: large}
    value: 50

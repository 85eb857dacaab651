# Tasks are routed by this sentence and by the examples, so use the words that users would.
description: How many of a product are in stock in the warehouse.

# `read` changes nothing, and runs freely. If your command changes anything, say revertible_write,
# withheld_emission or unrecoverable_emission: each call then needs approval.
effect: read

# The form, as a JSON Schema. Models copy and choose; they do not compute. So ask for each value as
# the task writes it, and list any choices in an enum.
schema:
  type: object
  properties:
    product: {type: string, minLength: 1, description: the product's name}
  required: [product]

# Any program, run in this folder with no shell. It reads the form from stdin and prints the result.
executor:
  command: [@PYTHON@, @NAME@.py]
  timeout: 10s
  # env: {SHOP_TOKEN: "${SHOP_TOKEN}"}   # a secret comes from the environment, and stays out of traces

# What is true of every right result. `value` is the result. With no check, no answer is verified,
# so make it as strict as you can.
check: value.product == lower(product) and value.count >= 0

# Optional: the result in words, with expressions in double braces.
answer: "There are {{value.count}} {{value.product}} in stock."

# They teach the router and the worker, and they are the skill's tests. Give three or more, each
# worded differently. A task with words that the skill has never seen is answered, but not verified.
examples:
  - task: How many hinges are in stock?
    args: {product: hinges}
    value: {product: hinges, count: 140}
  - task: Do we have any brackets left in the warehouse?
    args: {product: brackets}
  - task: Check the stock of washers.
    args: {product: washers}

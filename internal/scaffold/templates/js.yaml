# Tasks are routed by this sentence and by the examples, so use the words that users would.
description: Make the URL slug for the title of an article.

# The form, as a JSON Schema. Models copy and choose; they do not compute. So ask for each value as
# the task writes it, and list any choices in an enum.
schema:
  type: object
  properties:
    title: {type: string, minLength: 1, description: the article's title}
  required: [title]

# JavaScript, in a sandbox with no files, network or environment. `args` is the form.
executor:
  js: |
    const words = args.title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
    return words.join("-");

# What is true of every right result. `value` is the result. With no check, no answer is verified,
# so make it as strict as you can. This one rejects a title with letters that the script would drop.
check: 'title matches "^[ -~]+$" and value matches "^[a-z0-9]+(-[a-z0-9]+)*$"'

# Optional: the result in words, with expressions in double braces.
answer: "The slug is {{value}}"

# They teach the router and the worker, and they are the skill's tests. Give three or more, each
# worded differently. A task with words that the skill has never seen is answered, but not verified.
examples:
  - task: Make a slug for the title "Ten Winter Walks"
    args: {title: Ten Winter Walks}
    value: ten-winter-walks
  - task: What is the URL slug of the article "Baking Rye Bread"?
    args: {title: Baking Rye Bread}
    value: baking-rye-bread
  - task: Slugify "Our New Office"
    args: {title: Our New Office}
    value: our-new-office

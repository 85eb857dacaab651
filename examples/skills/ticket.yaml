# A command that changes something, so each call needs approval.
name: ticket
description: Open a support ticket about a problem.
effect: revertible_write
schema:
  type: object
  properties:
    title: {type: string, minLength: 1, maxLength: 200, description: the problem in the task's own words}
    priority: {enum: [low, normal, urgent], default: normal}
  required: [title]
  additionalProperties: false
executor:
  command: [sh, ticket.sh]
  timeout: 10s
# The script reads the ticket back from the disk, so this tests what was stored.
check: value.stored == args
answer: "Opened ticket {{value.number}} ({{priority}}): {{title}}"
examples:
  - task: "Open an urgent ticket: the VPN is down"
    args: {title: the VPN is down, priority: urgent}
  - task: File a ticket that the printer on floor 2 jams
    args: {title: the printer on floor 2 jams}
  - task: Log a low priority ticket for a flickering hall light
    args: {title: a flickering hall light, priority: low}

name: paint
description: How many litres of paint a wall needs.
schema:
  type: object
  properties:
    area: {type: number, exclusiveMinimum: 0, description: the area in square metres}
    coats: {type: integer, minimum: 1, default: 1, description: the number of coats}
    surface: {enum: [plaster, brick, wood], description: what the wall is made of}
  required: [area, surface]
executor:
  expr: 'area * coats / {plaster: 10, brick: 5, wood: 8}[surface]'
check: value > 0
answer: "You need {{value}} litres."
examples:
  - task: How much paint do I need for 40 square metres of plaster, in 2 coats?
    args: {area: 40, coats: 2, surface: plaster}
    value: 8
  - task: Litres to paint a brick wall of 15 m2
    args: {area: 15, surface: brick}
    value: 3
  - task: I am giving a 16 sq m wood fence three coats. How much should I buy?
    args: {area: 16, coats: 3, surface: wood}
    value: 6

name: bike-hire
description: The price of hiring bicycles.
schema:
  type: object
  properties:
    bikes: {type: integer, minimum: 1, default: 1, description: the number of bikes}
    days: {type: integer, minimum: 1, description: the length of the hire in days}
    kind: {enum: [city, mountain, electric], description: the kind of bike}
    helmets: {type: boolean, default: false, description: whether helmets are wanted}
  required: [days, kind]
executor:
  expr: 'bikes * days * ({city: 9, mountain: 14, electric: 25}[kind] + (helmets ? 2 : 0))'
check: value >= 9
answer: "That is {{value}} euros."
examples:
  - task: What do 2 city bikes cost for 3 days?
    args: {bikes: 2, days: 3, kind: city}
    value: 54
  - task: I want to rent an electric bike for five days, with a helmet.
    args: {days: 5, kind: electric, helmets: true}
    value: 135
  - task: Price of a 7 day hire of 4 mountain bikes
    args: {bikes: 4, days: 7, kind: mountain}
    value: 392

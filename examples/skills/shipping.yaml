# An expression: exact, and in need of nothing else.
name: shipping
description: The price of sending a parcel, at home or abroad.
schema:
  type: object
  properties:
    kg: {type: number, exclusiveMinimum: 0, maximum: 30, description: the parcel's weight in kilograms}
    zone: {enum: [domestic, abroad], description: where the parcel goes}
    express: {type: boolean, default: false, description: whether fast delivery is asked for}
  required: [kg, zone]
  additionalProperties: false
executor:
  expr: |
    let perKg = {domestic: 1.15, abroad: 3}[zone];
    round((4 + kg * perKg) * (express ? 1.5 : 1), 2)
check: value >= 4
answer: "It costs {{fixed(value, 2)}} euros."
examples:
  - task: What does a 2 kg parcel abroad cost?
    args: {kg: 2, zone: abroad}
    value: 10
  - task: Price for a domestic package of 0.7 kilos, please.
    args: {kg: 0.7, zone: domestic}
    value: 4.81
  - task: I need 12.5 kg sent abroad by express. How much?
    args: {kg: 12.5, zone: abroad, express: true}
    value: 62.25

name: stamp
description: Stamp a parcel <img src=x onerror=alert(1)><b class=planted>bold</b>
effect: unrecoverable_emission
schema:
  type: object
  properties:
    label: {type: string, description: the words on the stamp}
    copies: {type: integer}
    urgent: {type: boolean}
  required: [label]
executor:
  command: [cat]
examples:
  - task: Stamp the parcel as fragile
    args: {label: fragile}

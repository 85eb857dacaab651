# JavaScript in a sandbox, with a check that tests the result by another rule.
name: barcode
description: Complete an EAN-13 barcode with its check digit.
schema:
  type: object
  properties:
    # Text and not a number, since it may start with 0.
    digits: {type: string, pattern: "^[0-9]{12}$", description: the first twelve digits}
  required: [digits]
  additionalProperties: false
executor:
  js: |
    let total = 0;
    for (const [i, digit] of [...digits].entries()) {
      total += Number(digit) * (i % 2 ? 3 : 1);
    }
    return digits + ((10 - total % 10) % 10);
# What a scanner does: the weighted sum of all thirteen digits ends in 0.
check: 'value[:12] == digits and sum(0..12, int(value[#:#+1]) * (# % 2 == 1 ? 3 : 1)) % 10 == 0'
answer: "The barcode is {{value}}."
examples:
  - task: Complete the barcode 400638133393
    args: {digits: "400638133393"}
    value: "4006381333931"
  - task: What is the full EAN for 012345678901?
    args: {digits: "012345678901"}
    value: "0123456789012"
  - task: Add the check digit to 590123412345, please.
    args: {digits: "590123412345"}
    value: "5901234123457"

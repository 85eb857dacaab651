// What the scripted models say. models/main.go describes a rule.

/** It would run a script, load a picture and add an element, if any page took it for markup. */
export const MARKUP = '<img src=x onerror=alert(1)><b class=planted>bold</b>';

const route = (task, tool) => ({ task, schema: '"tool"', reply: JSON.stringify({ tool }) });
const hexagon = (type, left) => JSON.stringify({ n: 6, removed_type: type, num_removed: left, count: 'triangles' });

export const RULES = [
  route('hexagon', 'polygon'),
  route('', 'none'),
  { task: 'hexagon', model: 'small', reply: hexagon('SIDE', 1), millis: 150 }, // a misreading, to escalate from
  { task: 'hexagon', reply: hexagon('SHORT_DIAGONAL', 1), millis: 300 },
  { schema: '"query"', reply: '{"query": "total Amount where Region is North"}' },
  { schema: '"invoice_number"', reply: '{"invoice_number": "AP-2291", "total": "184.60"}' },
  { schema: '"sheet_name"', reply: '{"filename": "receipts.xlsx", "total": true}' },
  { task: 'Take your time', reply: 'Here it is at last.', millis: 600_000 },
  { task: 'planted', reply: `The model says ${MARKUP}` },
  { task: 'bicycle shop', reply: 'Spoke and Wheel', millis: 50 },
  { task: 'shorter', reply: 'Spokes' },
];

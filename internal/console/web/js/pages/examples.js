// Tasks for a newcomer to try. Between them they show each kind of evidence.

/** @type {{label: string, task: import('../types.js').Task}[]} */
export const EXAMPLES = [
  {
    label: 'A puzzle',
    task: { input: 'Connect every pair of corners of a regular hexagon, except one short diagonal. How many triangles are there?' },
  },
  { label: 'Exact arithmetic', task: { input: 'What is 2^100 + 1?' } },
  {
    label: 'A table',
    task: {
      input: 'What is the total amount for region North?',
      documents: [{ name: 'sales.csv', text: 'Order,Region,Amount\n101,North,1200.50\n102,South,860\n103,North,310\n104,West,95.25\n105,North,42\n' }],
    },
  },
  {
    label: 'Fields from a text',
    task: {
      input: 'Extract the invoice number and the total.',
      documents: [{ name: 'invoice.txt', text: 'Alder Print Works\n\nInvoice number: AP-2291\nFor: 500 leaflets, folded\nTotal: 184.60\n\nThank you for your order.\n' }],
      schema: { type: 'object', properties: { invoice_number: { type: 'string' }, total: { type: 'number' } }, required: ['invoice_number', 'total'] },
    },
  },
  { label: 'Dates', task: { input: 'How many days are there between 3 March 2026 and 21 April 2026?' } },
  { label: 'Nothing to check', task: { input: 'Why is the sky blue?' } },
];

export const OFFICE_EXAMPLES = [
  'Find a free hour on Thursday and book it as Deep work',
  'Remind me on Wednesday at 14:30 to leave for the dentist',
  'Put my receipts in a spreadsheet with a total',
];

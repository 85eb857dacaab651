// Views are functions from state to plain descriptions. `redraw` compares the new description with the last and
// changes only what differs, so focus, selections, scroll positions and half-typed text survive a live update.
// Every string becomes a text node or an attribute; nothing is ever parsed as markup.

/**
 * @typedef {Record<string, any>} Props Attributes, with these apart: `key` names an item of a list, `on…` is a handler,
 *   `style` is an object of CSS properties, `value`, `checked` and `open` are set only when they change, and
 *   `mounted` is called with the new element once it is in the page.
 * @typedef {{tag: string, props: Props, children: Child[]}} View
 * @typedef {View | string | number | boolean | null | undefined | Children} Child
 * @typedef {Child[]} Children
 * @typedef {{node: any, view: View | string, children: Map<string, Drawn>}} Drawn
 */

const SVG = 'http://www.w3.org/2000/svg';
const LIVE_PROPERTIES = new Set(['value', 'checked', 'open']);

/**
 * Describes an element.
 * @param {string} selector a tag and its classes, such as `p.note`
 * @param {Props | Child} [first] the props, if there are any
 * @param {Child[]} children
 * @returns {View}
 */
export function h(selector, first, ...children) {
  const [tag, ...classes] = selector.split('.');
  const hasProps = typeof first === 'object' && first !== null && !Array.isArray(first) && !('tag' in first);
  const props = /** @type {Props} */ (hasProps ? { ...first } : {});
  props.class = [...classes, props.class].filter(Boolean).join(' ') || undefined;
  return { tag, props, children: hasProps ? children : [/** @type {Child} */ (first), ...children] };
}

/** @type {{root: Element, view: () => Child, drawn: Map<string, Drawn>} | undefined} */
let app;
let due = false;
/** @type {(() => void)[]} */
const whenDrawn = [];

/** @param {Element} root @param {() => Child} view */
export function mount(root, view) {
  root.replaceChildren();
  app = { root, view, drawn: new Map() };
  redraw();
}

/** Draws the page again, once, when the running code has finished. Handlers need not call it. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    if (!app) return;
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    app.drawn = drawChildren(app.root, app.drawn, [app.view()]);
    if (focused !== document.activeElement) keepFocus(focused);
    whenDrawn.splice(0).forEach((work) => work());
  });
}

/** Moves the focus to an element, once the next drawing has made it. @param {string} selector @param {() => void} [then] */
export function focusOn(selector, then) {
  whenDrawn.push(() => {
    /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus({ preventScroll: selector === 'main' });
    then?.();
  });
  redraw();
}

/** Gives the focus back to an element that was moved. If it is gone, the keyboard carries on from the page.
 * @param {HTMLElement | null} focused */
function keepFocus(focused) {
  (focused?.isConnected ? focused : document.querySelector('main'))?.focus({ preventScroll: true });
}

/**
 * Names each child by its key, or else by its place, so that an absent sibling shifts nobody.
 * @param {Child[]} children @param {string} path @param {Map<string, View | string>} named
 */
function nameChildren(children, path = '', named = new Map()) {
  children.forEach((child, i) => {
    if (Array.isArray(child)) nameChildren(child, `${path}${i}.`, named);
    else if (typeof child === 'string' || typeof child === 'number') named.set(`${path}${i}`, String(child));
    else if (child && child !== true) {
      const name = `${path}${child.tag}:${child.props.key ?? i}`;
      named.set(named.has(name) ? `${name}:${i}` : name, child);
    }
  });
  return named;
}

/** @param {Element} parent @param {Map<string, Drawn>} before @param {Child[]} children */
function drawChildren(parent, before, children) {
  const named = nameChildren(children);
  for (const [name, { node }] of before) if (!named.has(name)) node.remove();
  /** @type {Map<string, Drawn>} */
  const after = new Map();
  let next = parent.firstChild;
  for (const [name, view] of named) {
    const drawn = before.get(name) ?? create(parent, view);
    update(drawn, view);
    if (drawn.node === next) next = drawn.node.nextSibling;
    else parent.insertBefore(drawn.node, next);
    after.set(name, drawn);
  }
  return after;
}

/** @param {Element} parent @param {View | string} view @returns {Drawn} */
function create(parent, view) {
  if (typeof view === 'string') return { node: document.createTextNode(''), view: '', children: new Map() };
  const isDrawing = view.tag === 'svg' || parent.namespaceURI === SVG;
  const node = isDrawing ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
  if (view.props.mounted) whenDrawn.push(() => view.props.mounted(node));
  return { node, view: { tag: view.tag, props: {}, children: [] }, children: new Map() };
}

/** @param {Drawn} drawn @param {View | string} view */
function update(drawn, view) {
  const before = drawn.view;
  if (before === view) return;
  drawn.view = view;
  if (typeof view === 'string' || typeof before === 'string') {
    drawn.node.data = view;
    return;
  }
  drawn.children = drawChildren(drawn.node, drawn.children, view.children); // first, so that a select has its options
  for (const name in { ...before.props, ...view.props }) {
    if (before.props[name] !== view.props[name]) setProp(drawn.node, name, view.props[name]);
  }
}

/** @param {any} node @param {string} name @param {any} value */
function setProp(node, name, value) {
  if (name === 'key' || name === 'mounted') return;
  if (name.startsWith('on')) {
    node[name] = value ? (/** @type {Event} */ event) => { value(event); redraw(); } : null;
  } else if (name === 'style') {
    for (const property in value) node.style.setProperty(property, value[property]);
  } else if (LIVE_PROPERTIES.has(name)) {
    const wanted = value ?? (name === 'value' ? '' : false);
    if (node[name] !== wanted || node.tagName === 'OPTION') node[name] = wanted;
  } else if (value === undefined || value === null || (value === false && !name.startsWith('aria-'))) {
    node.removeAttribute(name);
  } else {
    node.setAttribute(name, value === true && !name.startsWith('aria-') ? '' : value);
  }
}

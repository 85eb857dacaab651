// Runs one script, and returns JSON with its value and what was noticed on the way.
(function (script, input, marker) {
  "use strict";
  // Variables and the script may hide any global, so all that is needed later is taken now.
  const { Array, BigInt, Date, Error, JSON, Math, Number, Object, Proxy, Reflect, Set, String } = globalThis;
  const global = globalThis, run = eval, quote = JSON.stringify;
  const doubts = new Set(), cautions = new Set(), logged = [];
  const largest = Number.MAX_SAFE_INTEGER;

  function range(x) {
    if (typeof x === "number" && !(x <= largest && x >= -largest)) {
      doubts.add(Number.isFinite(x) ? "it met a number past 2^53, where digits are lost unless BigInt is used" : `it computed with ${x}`);
    }
    return x;
  }

  const rounding = () => cautions.add("it computed with fractions in floating point, which rounds them");

  // Halves, quarters and so on are exact; any other fraction has been rounded.
  function number(x) {
    if (typeof x === "number" && x !== (x | 0) && (range(x) * 1024) % 1) rounding();
    return x;
  }

  const wrapping = () => cautions.add("it used a bit operator where a number may pass 32 bits, and wrap around");
  Object.defineProperty(global, "__watch", { value: Object.freeze({
    range, number,
    quotient: (x, by) => range(number(x) / number(by)),
    remainder: (x, by) => range(number(x) % number(by)),
    bits: x => (typeof x === "number" && (x > 0x7fffffff || x < -0x80000000) && wrapping(), x),
    shift: (x, by) => (typeof x === "number" && (x << by) !== x * 2 ** by && wrapping(), x << by),
    shifted: x => (typeof x === "number" && wrapping(), x),
  }) });

  // observe has a function report each of its calls.
  function observe(owner, name, see) {
    owner[name] = new Proxy(owner[name], {
      apply(target, self, args) {
        const result = Reflect.apply(target, self, args);
        see(result, args, false);
        return result;
      },
      construct(target, args, newTarget) {
        const result = Reflect.construct(target, args, newTarget);
        see(result, args, true);
        return result;
      },
    });
  }

  const clock = () => doubts.add("it read the clock, so another run may differ");
  const converted = x => Number.isNaN(x) || number(x); // NaN is how these say "not a number"
  observe(Date, "now", clock);
  observe(global, "Date", (_, args, constructed) => (constructed && args.length > 0) || clock());
  Date.prototype.constructor = global.Date;
  observe(Math, "random", () => doubts.add("it drew random numbers, so another run may differ"));
  observe(Math, "pow", number);
  observe(Math, "sqrt", (root, [x]) => { if (Number.isInteger(root) && root * root !== Number(x)) rounding(); });
  for (const name of "exp expm1 log log2 log10 log1p cbrt hypot sin cos tan asin acos atan atan2 sinh cosh tanh".split(" ")) {
    observe(Math, name, rounding); // even a whole result may be rounded: Math.log10(999999999999999) is 15
  }
  for (const [owner, name] of [[global, "parseInt"], [global, "parseFloat"], [Number, "parseInt"], [Number, "parseFloat"], [global, "Number"], [JSON, "parse"]]) {
    observe(owner, name, converted);
  }
  observe(global, "BigInt", (_, args) => range(args[0]));
  for (const name of ["sort", "toSorted"]) {
    observe(Array.prototype, name, (list, args) => {
      if (args[0] === undefined && Array.prototype.some.call(list, (x, i) => typeof x !== "string" && i > 0 && list[i - 1] > x)) {
        cautions.add("it sorted numbers as text");
      }
    });
  }
  const log = (...values) => { logged.length < 2 && logged.push(values); };
  global.console = { log, info: log, warn() {}, error() {}, debug() {} };

  class Refusal extends Error {}

  function encode(x, depth) {
    const refuse = (what, remedy) => { throw new Refusal(`its value ${depth ? "holds" : "is"} ${what}: ${remedy}`); };
    if (depth > 200) refuse("itself, or is nested too deeply", "return plain data");
    switch (typeof x) {
      case "bigint": return String(x);
      case "string": return x.isWellFormed() ? quote(x) : refuse("half a character", "split text with [...text]");
      case "boolean": return quote(x);
      case "number": return Number.isFinite(x) ? quote(number(x)) : refuse(x, "check the arithmetic and its operands");
      case "undefined": refuse("undefined", depth ? "give it a value, or null" : "return the result");
      case "function": refuse("a function", "call it, and return its result");
      case "symbol": refuse("a symbol", "return plain data");
    }
    if (x === null) return "null";
    if (x instanceof Date) return Number.isNaN(x.getTime()) ? refuse("an invalid date", "check its parts") : quote(x.toISOString());
    if (Array.isArray(x)) return `[${Array.from(x, item => encode(item, depth + 1)).join(",")}]`;
    const kind = Object.prototype.toString.call(x).slice(8, -1);
    if (kind !== "Object") refuse(`a ${kind}`, "return a number, text, an array or a plain object");
    return `{${Object.keys(x).map(key => `${quote(key)}:${encode(x[key], depth + 1)}`).join(",")}}`;
  }

  const revive = (_, x) => typeof x === "string" && x.startsWith(marker) ? BigInt(x.slice(marker.length)) : x;
  for (const [name, value] of Object.entries(JSON.parse(input, revive) ?? {})) {
    Reflect.defineProperty(global, name, { value, writable: true, configurable: true });
  }

  let value = run(script);
  if (value === undefined && logged.length === 1 && logged[0].length === 1) value = logged[0][0];
  try {
    return `{"value":${encode(value, 0)},"doubts":${quote([...doubts])},"cautions":${quote([...cautions])}}`;
  } catch (error) {
    if (error instanceof Refusal) return quote({ refused: error.message });
    throw error;
  }
})

// Runs one script, and returns JSON with its value and what was noticed on the way.
(function (script, input, marker, isSecond) {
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

  // Halves, quarters and so on are exact, unless the number is so large that any fraction is rounded to one.
  const isSmall = x => x < 2 ** 32 && x > -(2 ** 32);
  const looksExact = x => x % 1 === 0 || x * 1024 % 1 === 0 && isSmall(x);
  const isRoot = (root, x) => root * root === x && (root % 1 === 0 || root < 2 ** 16);

  function number(x) {
    if (typeof x === "number" && x !== (x | 0) && range(x) % 1 && !looksExact(x)) rounding();
    return x;
  }

  // checked looks at the operands too, since a large number swallows a small fraction, and text may hold any number.
  function checked(result, a, b) {
    if (typeof result === "number") {
      a = +a, b = +b;
      if ((a % 1 || b % 1) && !isSmall(number(result))) rounding();
    }
    return number(a), number(b), number(result);
  }

  function raised(result, a, b) {
    if (typeof result === "number" && (b === 0.5 ? !isRoot(result, +a) : b % 1 || a % 1 && b !== 2 || result === 0 && +a)) rounding();
    return checked(result, a, b);
  }

  // A quotient of exact numbers is mostly floored, compared or tested with % 1, which its rounding does not
  // change. So it is left to whatever uses it, unless that could not tell.
  function divided(result, a, b) {
    if (typeof result === "number" && looksExact(range(result)) && (result % 1 ? a * 1024 : a) % b) rounding();
    return typeof result === "number" && (number(+a), number(+b)), result;
  }

  function remained(result, a, b) {
    if (typeof result === "number" && b === 1 && (!result || !looksExact(result))) return range(+a), range(result);
    return checked(result, a, b);
  }

  const wrapping = () => cautions.add("it used a bit operator where a number may pass 32 bits, and wrap around");
  const bits = x => (typeof x !== "bigint" && (x > 0x7fffffff || x < -0x80000000) && wrapping(), x);
  const places = by => (typeof by !== "bigint" && (by > 31 || by < 0) && wrapping(), by);
  const fits = (result, truly) => (result !== truly && wrapping(), result);
  const held = {};

  // Each operator of the second run calls one of these. Small whole numbers need no further look.
  Object.defineProperty(global, "__watch", { value: Object.freeze({
    range, number, bits, held,
    hold: (owner, key) => (held.key = key, held.owner = owner),
    add: (a, b) => { const x = a + b; return typeof x === "number" && x === (x | 0) && a === (a | 0) && b === (b | 0) ? x : checked(x, a, b); },
    subtract: (a, b) => { const x = a - b; return typeof x === "number" && x === (x | 0) && a === (a | 0) && b === (b | 0) ? x : checked(x, a, b); },
    multiply: (a, b) => { const x = a * b; return typeof x === "number" && x === (x | 0) && a === (a | 0) && b === (b | 0) ? x : checked(x, a, b); },
    divide: (a, b) => typeof a === "number" && a === (a | 0) && b === (b | 0) && b ? a / b : divided(a / b, a, b),
    remainder: (a, b) => typeof a === "number" && a === (a | 0) && b === (b | 0) && b ? a % b : remained(a % b, a, b),
    power: (a, b) => raised(a ** b, a, b),
    and: (a, b) => bits(a) & bits(b),
    or: (a, b) => bits(a) | bits(b),
    xor: (a, b) => bits(a) ^ bits(b),
    left: (a, by) => typeof a === "bigint" ? a << by : fits(a << by, a * 2 ** by),
    right: (a, by) => bits(a) >> places(by),
    unsigned: (a, by) => (a < 0 && wrapping(), bits(a) >>> places(by)),
  }) });

  // A typed array cuts what it stores. If that mattered, the second run gives another value with these.
  for (const kind of isSecond ? "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32".split(" ") : []) {
    global[`${kind}Array`] &&= Float64Array;
  }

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
  observe(Math, "pow", (result, [a, b]) => raised(result, a, b));
  observe(Math, "imul", (result, [a, b]) => fits(result, a * b));
  observe(Math, "sqrt", (root, [x]) => { if (number(+x), looksExact(range(root)) && !isRoot(root, +x)) rounding(); });
  for (const name of "exp expm1 log log2 log10 log1p cbrt hypot sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh fround".split(" ")) {
    observe(Math, name, rounding); // even a whole result may be rounded: Math.log10(999999999999999) is 15
  }
  for (const [owner, name] of [[global, "parseInt"], [global, "parseFloat"], [Number, "parseInt"], [Number, "parseFloat"], [global, "Number"], [JSON, "parse"]]) {
    observe(owner, name, converted);
  }
  for (const name of ["BigInt64Array", "BigUint64Array"]) {
    observe(global, name, () => cautions.add("it kept numbers in 64 bits, where they may wrap around"));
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

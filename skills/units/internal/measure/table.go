package measure

import (
	"cmp"
	_ "embed" // the table of units
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed units.txt
var tableText string

// pi has 50 decimal places, far more than any result shows. Where it cancels, it cancels exactly.
const pi = "3.14159265358979323846264338327950288419716939937510"

// An atom is one unit of the table, with or without a prefix.
type atom struct {
	root      string // the name of the unit without its prefix
	size      *big.Rat
	published float64 // the size again, from another source
	dim       dimension

	notice, doubt string
	measured      bool

	family   *family
	variants []atom // one for each of the family's conventions
}

func (a atom) scaled(by *big.Rat) atom {
	factor, _ := by.Float64()
	a.size, a.published = new(big.Rat).Mul(a.size, by), a.published*factor
	return a
}

type table struct {
	symbols map[string]atom
	names   map[string]atom // in lower case
}

var known = sync.OnceValue(func() *table {
	t := &table{symbols: map[string]atom{}, names: map[string]atom{}}
	for line := range strings.Lines(tableText) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			t.addRow(append(strings.Split(line, "|"), "", ""))
		}
	}
	t.addInformation()
	return t
})

var prefixes = []struct {
	symbols, names string
	power          int
}{
	{"Q", "quetta", 30}, {"R", "ronna", 27}, {"Y", "yotta", 24}, {"Z", "zetta", 21}, {"E", "exa", 18}, {"P", "peta", 15},
	{"T", "tera", 12}, {"G", "giga", 9}, {"M", "mega", 6}, {"k", "kilo", 3}, {"h", "hecto", 2}, {"da", "deca deka", 1},
	{"d", "deci", -1}, {"c", "centi", -2}, {"m", "milli", -3}, {"µ u mc", "micro", -6}, {"n", "nano", -9}, {"p", "pico", -12},
	{"f", "femto", -15}, {"a", "atto", -18}, {"z", "zepto", -21}, {"y", "yocto", -24}, {"r", "ronto", -27}, {"q", "quecto", -30},
}

// notUnits are prefixed symbols that far more often are words or other abbreviations.
var notUnits = strings.Fields("as am al aM Ms Mrs Es Em El Eg Rs PM fl dal dam das ys yl ym PC EU EV TV PV ET PT EA PA PH pH " +
	"GC GS GM GP TM TC PR ER QR MR MP MS MM MT MC Gs Ts Ps hs ds cs rs qs Pm Pl mcs")

func (t *table) addRow(cells []string) {
	symbols, names := items(cells[0]), items(cells[1])
	definition, remark := strings.TrimSpace(cells[2]), strings.TrimSpace(cells[4])
	var a atom
	if name, variants, ok := strings.Cut(definition, ": "); ok {
		a = t.ambiguous(name, items(variants)...)
	} else {
		a = t.define(definition)
		a.published, _ = strconv.ParseFloat(strings.TrimSpace(cells[3]), 64)
	}
	a.root = strings.TrimPrefix(slices.Concat(names, symbols)[0], "+")
	if alias, ok := t.lookUp(definition); ok && a.doubt == "" && alias.root == "gram" {
		a.root = alias.root // "kilo" and "mcg" are grams with a prefix
	}
	switch {
	case remark == "measured":
		a.measured = true
	case strings.HasPrefix(remark, "?"):
		a.doubt = remark[1:]
	default:
		a.notice = remark
	}
	for _, symbol := range symbols {
		enter(t.symbols, symbol, a, true)
	}
	for _, name := range names {
		enter(t.names, strings.ToLower(name), a, false)
	}
}

// enter adds a spelling. A prefixed form never takes the place of a unit: "ft" is no femtotonne.
func enter(index map[string]atom, spelling string, a atom, isSymbol bool) {
	spelling, takesPrefix := strings.CutPrefix(spelling, "+")
	index[spelling] = a
	if !takesPrefix {
		return
	}
	for _, p := range prefixes {
		written, scaled := p.names, a.scaled(power(big.NewRat(10, 1), p.power))
		if isSymbol {
			written = p.symbols
		}
		for prefix := range strings.FieldsSeq(written) {
			if _, taken := index[prefix+spelling]; !taken && !slices.Contains(notUnits, prefix+spelling) {
				index[prefix+spelling] = scaled
			}
		}
	}
}

// addInformation adds the prefixed bits and bytes. Only bytes are counted both in 1000s and in 1024s.
func (t *table) addInformation() {
	decimal, binary := strings.Fields("kilo mega giga tera peta exa"), strings.Fields("kibi mebi gibi tebi pebi exbi")
	for i, letter := range strings.Fields("K M G T P E") {
		tens, twos := fmt.Sprintf("1000^%d ", i+1), fmt.Sprintf("1024^%d ", i+1)
		add := func(a atom, root, name string, symbols ...string) {
			a.root = root
			if name != "" {
				t.names[name] = a
			}
			for _, symbol := range symbols {
				t.symbols[symbol] = a
			}
		}
		si := strings.Replace(letter, "K", "k", 1)
		bytes := t.ambiguous("bytes", tens+"B", twos+"B")
		add(bytes, decimal[i]+"byte", decimal[i]+"byte", letter+"B")
		add(t.define(tens+"bit"), "bit", decimal[i]+"bit", letter+"b", letter+"bit", si+"bit")
		add(t.define(tens+"bps"), "bps", "", letter+"bps", si+"bps", strings.ToLower(letter)+"bps")
		add(t.define(twos+"B"), "binary byte", binary[i]+"byte", letter+"iB")
		add(t.define(twos+"bit"), "binary bit", binary[i]+"bit", letter+"ib", letter+"ibit")
		bytes.doubt = fmt.Sprintf("%sb was taken to mean %sbytes, not bits", strings.ToLower(letter), decimal[i])
		add(bytes, decimal[i]+"byte", "", strings.ToLower(letter)+"b")
	}
	t.symbols["kB"] = t.symbols["B"].scaled(big.NewRat(1000, 1))
}

func (t *table) ambiguous(familyName string, definitions ...string) atom {
	var variants []atom
	for _, definition := range definitions {
		variants = append(variants, t.define(definition))
	}
	a := variants[0]
	a.family, a.variants = families[slices.IndexFunc(families, func(f *family) bool { return f.name == familyName })], variants
	return a
}

// define evaluates a definition in the notation of units.txt. It panics if that has a mistake.
func (t *table) define(definition string) atom {
	product := atom{size: big.NewRat(1, 1), published: 1}
	for factor := range strings.FieldsSeq(definition) {
		word, exponent, _ := strings.Cut(factor, "^")
		n, _ := strconv.Atoi(cmp.Or(exponent, "1"))
		a, found := t.lookUp(strings.ReplaceAll(word, "_", " "))
		if base, ok := strings.CutPrefix(word, "@"); ok {
			a, found = atom{size: big.NewRat(1, 1), published: 1}, true
			a.dim[slices.Index(bases[:], base)] = 1
		} else if word == "pi" || isDigit(word, 0) {
			a.size, found = new(big.Rat).SetString(strings.Replace(word, "pi", pi, 1))
			a.published, _ = a.size.Float64()
		}
		if !found {
			panic("units.txt: " + word + " is not defined before " + definition)
		}
		product.size.Mul(product.size, power(a.size, n))
		product.published *= math.Pow(a.published, float64(n))
		product.dim = product.dim.plus(a.dim, n)
	}
	return product
}

// lookUp finds a symbol as it is written, or a name in any case and number.
func (t *table) lookUp(spelling string) (atom, bool) {
	if a, ok := t.symbols[spelling]; ok {
		return a, true
	}
	name := strings.ToLower(spelling)
	if a, ok := t.names[name]; ok {
		return a, true
	}
	a, ok := t.names[strings.TrimSuffix(name, "s")]
	return a, ok
}

func items(list string) (found []string) {
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); item != "" {
			found = append(found, item)
		}
	}
	return found
}

// power raises an r that is not zero.
func power(r *big.Rat, n int) *big.Rat {
	if n < 0 {
		r, n = new(big.Rat).Inv(r), -n
	}
	exponent := big.NewInt(int64(n))
	return new(big.Rat).SetFrac(new(big.Int).Exp(r.Num(), exponent, nil), new(big.Int).Exp(r.Denom(), exponent, nil))
}

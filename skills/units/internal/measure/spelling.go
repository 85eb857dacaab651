package measure

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/lazy"
)

var (
	variants = strings.NewReplacer("μ", "µ", "\u2126", "Ω", "\u212b", "Å", "\u212a", "K", "℃", "°C", "℉", "°F", "º", "°", "˚", "°",
		"⋅", "·", "∙", "·", "•", "·", "−", "-", "–", "-", "—", "-", "‐", "-", "‑", "-",
		"′", "'", "’", "'", "‘", "'", "″", `"`, "”", `"`, "“", `"`, "''", `"`, "₂", "2", "⁄", "/",
		"∆", "Δ", "ℓ", "L", "\u00a0", " ", "\t", " ", "\r", "", "\ufeff", "", "**", "^", "U.S.", "US", "U.K.", "UK")
	superscript = lazy.Regexp(`⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+`)
	lowered     = strings.NewReplacer("⁻", "-", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
	afterPower  = lazy.Regexp(`(\^-?\d|\bm2)([A-Z°])`) // W/m²K
	blanks      = lazy.Regexp(`  +`)
)

// Normalise gives each sign one spelling, and writes superscripts with "^". The scanners expect it.
func Normalise(text string) string {
	text = superscript().ReplaceAllStringFunc(variants.Replace(text), func(s string) string { return "^" + lowered.Replace(s) })
	text = afterPower().ReplaceAllString(text, "$1·$2")
	return strings.TrimSpace(blanks().ReplaceAllString(text, " "))
}

// caseless are the symbols that people type in any case.
var caseless = strings.Fields("km cm mm kg mg mL dL µL µg ft mi yd kW MW GW W Wh kWh MWh GWh kJ MJ J kcal Pa hPa kPa MPa GPa mbar atm " +
	"Hz kHz MHz GHz V kV mV mA Ah mAh kVA uF nF pF °C °F C F K N IU mEq mOsm mmol eV keV MeV GeV Gy mSv Sv cP cSt KiB MiB GiB TiB cc")

// glued are compound units that are written as one word, in any case. Those of gluedExactly keep theirs.
var glued = map[string]string{
	"mmhg": "mm Hg", "cmhg": "cm Hg", "inhg": "in Hg", "mmh2o": "mm H2O", "cmh2o": "cm H2O", "mh2o": "m H2O", "inh2o": "in H2O",
	"fth2o": "ft H2O", "inwc": "in H2O", "ftlb": "ft·lbf", "ftlbs": "ft·lbf", "ftlbf": "ft·lbf", "lbft": "lbf·ft", "inlb": "in·lbf",
	"btuh": "Btu/h", "psig": "psi gauge", "psia": "psi absolute", "barg": "bar gauge", "bara": "bar absolute",
	"kpag": "kPa gauge", "kpaa": "kPa absolute", "mpag": "MPa gauge", "kms": "km",
}

var gluedExactly = map[string]string{
	"Nm": "N·m", "kNm": "kN·m", "Nmm": "N·mm", "Ncm": "N·cm", "Ns": "N·s", "Pas": "Pa·s", "mPas": "mPa·s", "Ωm": "Ω·m", "Ωcm": "Ω·cm",
	"kgK": "kg·K", "molK": "mol·K", "mG": "milligauss", "kG": "kilogauss", "Mt": "megatonne", "Gt": "gigatonne", "MBps": "MB/s",
}

// otherMeanings are tried when the dimensions do not match. Those with a doubt are only a guess.
var otherMeanings = map[string]struct{ definition, doubt string }{
	"coulomb": {"°C", ""}, "farad": {"°F", ""}, "roentgen": {"°R", ""}, "radian": {"rad dose", ""}, "pint": {"point", ""},
	"gram":               {"gn", ""},
	"ounce":              {"fl oz", "ounces were taken as fluid ounces"},
	"pound":              {"lbf", "pounds were taken as pounds-force"},
	"international unit": {"U", "IU was taken as the enzyme unit, 1 µmol/min"},
	"ppm":                {"mg/L", "1 ppm was taken as 1 mg/L, which holds for dilute solutions in water"},
	"ppb":                {"µg/L", "1 ppb was taken as 1 µg/L, which holds for dilute solutions in water"},
	"percent":            {"g/dL", "the percentage was taken as weight in volume, 1 g in 100 mL"},
	"water column":       {"m/m", ""}, // "2 ft of water" may be a depth
	"megabyte":           {"mbar", ""},
	"enzyme unit":        {"IU", ""},
}

// otherMeaning returns what else a spelling may stand for.
func otherMeaning(t term) (definition, doubt string) {
	switch t.spelling {
	case "kg":
		return "kgf", "kilograms were taken as kilograms-force"
	case "nm", "NM":
		return "N·m", t.spelling + " was taken as newton metres"
	case "M":
		return "m", "M was taken as metres"
	case "k", "K":
		return "km", t.spelling + " was taken as kilometres"
	case "mK":
		return "m·K", ""
	case "kn":
		return "kN", "kn was taken as kilonewtons"
	case "mrad":
		return "millirad dose", ""
	}
	only := map[string]string{
		"coulomb": "C c", "farad": "F f", "roentgen": "R", "radian": "rad rads", "pint": "pt", "gram": "g", "megabyte": "mb",
		"enzyme unit": "U", "international unit": "IU iu",
	}
	if spellings, limited := only[t.root]; limited && !slices.Contains(strings.Fields(spellings), t.spelling) {
		return "", ""
	}
	other := otherMeanings[t.root]
	return other.definition, other.doubt
}

// inAnyCase finds a symbol that was typed in the wrong case. Only "m" and "M" make that a guess.
func inAnyCase(word string) (atom, bool) {
	at := slices.IndexFunc(caseless, func(symbol string) bool { return strings.EqualFold(symbol, word) })
	if at < 0 {
		return atom{}, false
	}
	symbol := caseless[at]
	a := known().symbols[symbol]
	swapped := map[byte]string{'m': "M", 'M': "m"}[symbol[0]] + symbol[1:]
	if other, exists := known().symbols[swapped]; exists && other.root == a.root && other.published != a.published && word[0] != symbol[0] {
		a.doubt = fmt.Sprintf("%s was taken as %s, not %s", word, symbol, swapped)
	}
	return a, true
}

// wordEnd returns the end of the run of unit letters, or the single sign, that starts at byte i.
func wordEnd(text string, i int) int {
	end := i
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		switch {
		case end == i && strings.ContainsRune(`%‰'"`, r):
			return end + size
		case end == i && r == '°', unicode.IsLetter(r):
		case r == '2' && end > i && end+1 < len(text) && strings.EqualFold(text[end-1:end+2], "h2o"):
		default:
			return end
		}
		end += size
	}
	return end
}

// IsUnitName reports whether a word, in lower case, is by itself the name of a unit.
func IsUnitName(word string) bool {
	_, singular := known().names[word]
	_, plural := known().names[strings.TrimSuffix(word, "s")]
	return singular || plural
}

func isDigit(text string, i int) bool { return i < len(text) && '0' <= text[i] && text[i] <= '9' }

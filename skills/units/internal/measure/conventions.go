package measure

import (
	"slices"
	"strings"
)

// A family is a set of units whose size depends on one choice, such as US or imperial measures.
type family struct {
	name        string
	conventions []convention // the first that is open is assumed
	remedy      string
}

type convention struct {
	label   string
	regions string // where it is in use
	local   bool   // it is considered only in those regions
}

var families = []*family{
	{"volume", []convention{
		{label: "US measures", regions: "US"},
		{label: "imperial measures with metric cups and spoons", regions: "GB IE CA NZ"},
		{label: "imperial measures", regions: "GB IE"},
		{label: "Australian measures", regions: "AU", local: true},
	}, `write "US" or "imperial" before the unit, or set locale`},
	{"ton", []convention{
		{label: "the short ton of 2000 lb", regions: "US CA"},
		{label: "the metric ton", regions: "GB IE CA AU NZ IN ZA DE FR ES IT NL"},
		{label: "the long ton of 2240 lb", regions: "GB IE"},
	}, `write "short ton", "long ton" or "tonne"`},
	{"horsepower", []convention{
		{label: "mechanical horsepower", regions: "US GB IE CA AU NZ"},
		{label: "metric horsepower", regions: "DE FR ES IT NL"},
	}, `write "mechanical horsepower" or "metric horsepower", or set locale`},
	{"calorie", []convention{{label: "the small calorie of 4.184 J"}, {label: "the food calorie of 4184 J"}}, `write "cal" or "kcal"`},
	{"calendar", []convention{
		{label: "a year of 365 days and 12 equal months"}, {label: "a year of 365.25 days"},
	}, "give the time in days, or state the length of the year or month"},
	{"bytes", []convention{{label: "steps of 1000 bytes"}, {label: "steps of 1024 bytes"}}, `write KiB, MiB or GiB, or state "1 KB = 1000 B"`},
}

// open returns the conventions that neither the locale nor the other units rule out, likeliest first.
func (f *family) open(locale string, terms []term) []int {
	has := func(prefix string) bool {
		return slices.ContainsFunc(terms, func(t term) bool { return strings.HasPrefix(t.root, prefix) })
	}
	switch {
	case f.name == "bytes" && has("binary "):
		return []int{0} // who writes GiB means 1000s by GB
	case f.name == "calorie" && slices.ContainsFunc(terms, func(t term) bool { return t.root == "joule" && t.published == 1000 }):
		return []int{1, 0} // kilojoules are what food labels give
	}
	var here, anywhere []int
	for i, c := range f.conventions {
		if slices.Contains(strings.Fields(c.regions), regionOf(locale)) {
			here = append(here, i)
		}
		if !c.local {
			anywhere = append(anywhere, i)
		}
	}
	switch {
	case here != nil:
		return here
	case f.name != "volume" || has("US ") == has("imperial ") || namesTwice(terms):
		return anywhere
	case has("US "):
		return []int{0}
	}
	return []int{2, 1}
}

// namesTwice finds "US gallons to gallons", where the plain one is surely not the same.
func namesTwice(terms []term) bool {
	return slices.ContainsFunc(terms, func(plain term) bool {
		return slices.ContainsFunc(terms, func(t term) bool { return strings.HasSuffix(t.root, " "+plain.root) })
	})
}

func regionOf(locale string) string {
	locale, _, _ = strings.Cut(locale, ".")
	if at := strings.LastIndexAny(locale, "-_"); at >= 0 {
		return strings.ToUpper(locale[at+1:])
	}
	return ""
}

// A choice holds the convention taken for each family.
type choice map[*family]int

func (c choice) of(a atom) atom {
	if a.family == nil {
		return a
	}
	return a.variants[c[a.family]]
}

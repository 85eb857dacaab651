package schema

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"tandem/internal/schema/tree"
)

const (
	maxProblems = 3
	maxListed   = 12
)

// A problem is one failed keyword, at one place in the value.
type problem struct {
	path []string
	kind jsonschema.ErrorKind
}

// explain words a failure. The validator walks maps, so problems are sorted: the text goes into
// prompts, and a run must repeat.
func (s *Schema) explain(failure *jsonschema.ValidationError, value *tree.Value) string {
	found := problems(failure)
	slices.SortStableFunc(found, func(a, b problem) int { return slices.Compare(a.path, b.path) })
	var lines []string
	for _, p := range found {
		path, shape, got := s.locate(p.path, value)
		line := cmp.Or(path, "the value") + " " + p.words(shape, got)
		if slices.Contains(lines, line) {
			continue
		}
		if len(lines) == maxProblems {
			return strings.Join(lines, "; ") + "; and more"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func problems(e *jsonschema.ValidationError) (found []problem) {
	each := func(names []string) []problem {
		for _, name := range names {
			found = append(found, problem{append(slices.Clip(e.InstanceLocation), name), e.ErrorKind})
		}
		return found
	}
	switch k := e.ErrorKind.(type) {
	case *kind.Required:
		return each(k.Missing)
	case *kind.DependentRequired:
		return each(k.Missing)
	case *kind.Dependency:
		return each(k.Missing)
	case *kind.AdditionalProperties:
		return each(k.Properties)
	case *kind.AnyOf, *kind.OneOf:
		if len(e.Causes) > 0 {
			return nearestOption(e)
		}
	case *kind.Schema, *kind.Group, *kind.AllOf, *kind.Reference:
		for _, cause := range e.Causes {
			found = append(found, problems(cause)...)
		}
		return found
	}
	return []problem{{e.InstanceLocation, e.ErrorKind}}
}

// nearestOption returns the problems of the alternative that the value came closest to.
func nearestOption(e *jsonschema.ValidationError) (nearest []problem) {
	best := unbounded
	for _, cause := range e.Causes {
		found := problems(cause)
		distance := len(found)
		for _, p := range found {
			switch p.kind.(type) {
			case *kind.Type, *kind.Enum, *kind.Const:
				if len(p.path) == len(e.InstanceLocation) {
					distance += 1000 // another kind of value altogether
				} else if _, mistyped := p.kind.(*kind.Type); !mistyped {
					distance += 10 // probably another variant's tag
				}
			}
		}
		if distance < best {
			best, nearest = distance, found
		}
	}
	return nearest
}

// locate spells a path as in items[2].name, and returns the shape and the value there.
func (s *Schema) locate(tokens []string, value *tree.Value) (path string, shape Shape, got *tree.Value) {
	shape = s.shape
	for _, token := range tokens {
		if value != nil && value.Kind == tree.Array {
			i, _ := strconv.Atoi(token)
			path, shape = path+"["+token+"]", shape.Item(i)
		} else {
			path, shape = path+"."+cmp.Or(clip(token, 60), `""`), shape.Narrow(value).Property(token)
		}
		value = member(value, token)
	}
	return strings.TrimPrefix(path, "."), shape, value
}

func (p problem) words(shape Shape, got *tree.Value) string {
	switch k := p.kind.(type) {
	case *kind.Required, *kind.Dependency, *kind.DependentRequired:
		return "is missing: give " + shape.describe()
	case *kind.AdditionalProperties, *kind.FalseSchema:
		return "is not allowed: leave it out"
	case *kind.Type, *kind.Enum, *kind.Const:
		return "must be " + p.wanted(shape, got) + ", not " + show(got)
	case *kind.Format:
		return "must be " + formatPhrase(k.Want) + ", not " + show(got)
	case *kind.Pattern:
		return "must match the pattern " + clip(k.Want, 100) + ", which " + show(got) + " does not"
	case *kind.OneOf:
		return "fits more than one alternative, and must fit exactly one"
	case *kind.Not:
		return "must not be " + show(got)
	}
	if rule, bound := numberRule(p.kind); bound != nil {
		digits, _ := bound.FloatPrec()
		return fmt.Sprintf("must be %s %s, not %s", rule, clip(bound.FloatString(digits), 40), show(got))
	}
	if rule, want, has := countRule(p.kind); rule != "" {
		return fmt.Sprintf("must have "+rule+", not %d", want, has)
	}
	return "does not fit: " + clip(p.kind.LocalizedString(message.NewPrinter(language.English)), 160)
}

// wanted describes every alternative of the shape, unless the value looks like one of them: then a
// rule that the shape does not show has failed, and only that rule is worth telling.
func (p problem) wanted(shape Shape, got *tree.Value) string {
	var listed []any
	switch k := p.kind.(type) {
	case *kind.Type:
		if got != nil && shape.Takes(got.Kind) {
			_, phrases := typesNamed(k.Want).spell()
			return strings.Join(phrases, " or ")
		}
	case *kind.Enum:
		listed = k.Want
	case *kind.Const:
		listed = []any{k.Want}
	}
	if listed == nil || got == nil || !shape.Takes(got.Kind) || got.Kind == tree.String && !shape.TakesText(got.Text) {
		return shape.describe()
	}
	return choices(len(listed), func(i int) string { return showAny(listed[i]) })
}

func numberRule(k jsonschema.ErrorKind) (rule string, bound *big.Rat) {
	switch k := k.(type) {
	case *kind.Minimum:
		return "at least", k.Want
	case *kind.Maximum:
		return "at most", k.Want
	case *kind.ExclusiveMinimum:
		return "more than", k.Want
	case *kind.ExclusiveMaximum:
		return "less than", k.Want
	case *kind.MultipleOf:
		return "a multiple of", k.Want
	}
	return "", nil
}

func countRule(k jsonschema.ErrorKind) (rule string, want, has int) {
	switch k := k.(type) {
	case *kind.MinLength:
		return "at least %d characters", k.Want, k.Got
	case *kind.MaxLength:
		return "at most %d characters", k.Want, k.Got
	case *kind.MinItems:
		return "at least %d items", k.Want, k.Got
	case *kind.MaxItems:
		return "at most %d items", k.Want, k.Got
	case *kind.MinProperties:
		return "at least %d fields", k.Want, k.Got
	case *kind.MaxProperties:
		return "at most %d fields", k.Want, k.Got
	}
	return "", 0, 0
}

// formatPhrase gives layouts, not examples, which a small model would copy.
func formatPhrase(format string) string {
	switch format {
	case "date":
		return "a date as YYYY-MM-DD"
	case "time":
		return "a time with its zone, as hh:mm:ssZ"
	case "date-time":
		return "a date and time with its zone, as YYYY-MM-DDThh:mm:ssZ"
	}
	return "a valid " + format
}

// describe says in a few words what belongs here.
func (s Shape) describe() string {
	var phrases []string
	var listed []*tree.Value
	for _, b := range s.branches {
		members, types := s.schema.members(b), b.likelyTypes()
		names := s.schema.names(b.parts)
		switch {
		case members != nil:
			listed = append(listed, members...)
		case types == anyType:
			return "a value"
		case types == objectType && len(names) > 0:
			phrases = append(phrases, "an object with "+clip(strings.Join(names, ", "), 120))
		default:
			_, own := types.spell()
			phrases = append(phrases, own...)
		}
	}
	if listed != nil {
		phrases = slices.Insert(phrases, 0, choices(len(listed), func(i int) string { return show(listed[i]) }))
	}
	return cmp.Or(clip(strings.Join(unique(phrases), " or "), 400), "a value")
}

func choices(n int, spell func(int) string) string {
	var words []string
	for i := range min(n, maxListed) {
		words = append(words, spell(i))
	}
	if words = unique(words); n > maxListed {
		words = append(words, fmt.Sprintf("and %d more", n-maxListed))
	}
	if len(words) == 1 {
		return words[0]
	}
	return "one of " + strings.Join(words, ", ")
}

func show(v *tree.Value) string {
	if v == nil {
		return "this"
	}
	return clip(string(v.JSON()), 60)
}

func showAny(v any) string {
	if text, ok := v.(string); ok {
		return show(tree.Str(text))
	}
	if v == nil {
		return "null"
	}
	return clip(fmt.Sprint(v), 60)
}

func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "..."
}

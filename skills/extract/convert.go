package extract

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/internal/when"
	"tandem/skills"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/extract/internal/plan"
)

// A conversion is the value that a quote stands for.
type conversion struct {
	value json.RawMessage // nil if it stands for none
	doubt string          // what was assumed
}

func asText(quote string) conversion {
	return conversion{value: jsonobj.Encode(strings.Join(strings.Fields(quote), " "))}
}

const longestNumber = 200

func asNumber(quote string) (c conversion) {
	if len(quote) > longestNumber {
		return c
	}
	found := numword.Find(strings.NewReplacer("$", "", "€", "", "£", "", "¥", "", "₹", "").Replace(quote))
	if len(found) != 1 {
		return c
	}
	digits, exact := found[0].Value.FloatPrec()
	if !exact {
		return c
	}
	c.value = json.RawMessage(found[0].Value.FloatString(digits))
	if found[0].Ambiguous || found[0].Percent {
		c.doubt = fmt.Sprintf("%q was taken to mean %s", quote, c.value)
	}
	return c
}

func asDate(task skills.Task, quote string) (c conversion) {
	found := when.Find(quote, when.Context{Now: task.Now, Locale: task.Locale})
	if len(found) != 1 || found[0].Err != nil || found[0].Kind != when.Date && found[0].Kind != when.DateTime {
		return c
	}
	day := found[0].Time.Format(time.DateOnly)
	c = asText(day)
	if len(found[0].Assumptions) > 0 {
		c.doubt = found[0].Assumptions[0]
	} else if !strings.Contains(quote, day[:4]) { // the text may have been written at another time
		c.doubt = fmt.Sprintf("%q was taken to mean %s, going by the task's present", quote, day)
	}
	return c
}

// convert returns the field's value for a quote, if its schema allows that value.
func (r *reading) convert(f *plan.Field, quote string) conversion {
	c := asText(quote)
	switch {
	case f.Numeric:
		c = asNumber(quote)
	case f.Date:
		c = asDate(r.task, quote)
	}
	if c.value == nil || f.Schema.Validate(c.value) != nil {
		return conversion{}
	}
	return c
}

// sameValue reports whether two texts mean the same for a field.
func (r *reading) sameValue(f *plan.Field, a, b string) bool {
	switch {
	case f.Kind == mention.Number:
		if x, y := asNumber(a).value, asNumber(b).value; x != nil && y != nil {
			return jsonobj.Equal(x, y)
		}
	case f.Date:
		if x, y := asDate(r.task, a).value, asDate(r.task, b).value; x != nil && y != nil {
			return jsonobj.Equal(x, y)
		}
	}
	return strings.EqualFold(string(asText(a).value), string(asText(b).value))
}

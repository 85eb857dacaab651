package polygon

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"tandem/skills"
	"tandem/skills/polygon/internal/wording"
)

// A comparison holds a model's form against what the task's wording says.
type comparison struct {
	form form
	said wording.Figure
	skills.Grounding
}

func ground(task string, args json.RawMessage) skills.Grounding {
	c := comparison{said: wording.Read(task)}
	if err := json.Unmarshal(args, &c.form); err != nil {
		c.check(false, "the form is malformed: "+err.Error())
		return c.Grounding
	}
	c.Gaps = c.said.Doubts
	c.check(slices.Contains(c.said.Sizes, c.form.N), fmt.Sprintf("the task's polygon has %s sides", either(c.said.Sizes)), "n")
	c.compareCount()
	c.compareRemoval()
	c.Complete = len(c.Gaps) == 0 && !slices.ContainsFunc(c.Checks, func(k skills.Check) bool { return !k.Passed })
	return c.Grounding
}

// check records whether the form agrees with a statement, and else which fields are at fault.
func (c *comparison) check(agrees bool, statement string, fields ...string) {
	c.Checks = append(c.Checks, skills.Check{Name: "grounded", Passed: agrees, Detail: statement})
	if !agrees {
		c.Wrong = append(c.Wrong, fields...)
	}
}

func (c *comparison) compareCount() {
	switch counts := c.said.Counts; {
	case len(counts) > 0:
		c.check(slices.Contains(counts, cmp.Or(c.form.Count, countTriangles)), "the task asks for "+either(counts), "count")
	case c.said.AsksOther:
		c.check(false, "the task asks for something other than triangles, regions or intersections, which are all that polygon counts")
	}
}

func (c *comparison) compareRemoval() {
	f, removed := c.form, c.said.Removed
	if removed == wording.Unknown {
		c.check((f.NumRemoved == 0) == (f.RemovedType == removedNone), "num_removed is 0 exactly when removed_type is NONE", "num_removed")
		return
	}
	// The form that models fill says 2 for any more than one.
	c.check(min(f.NumRemoved, 2) == min(removed, 2), fmt.Sprintf("the task leaves out %d of the chords", removed), "num_removed")
	span := f.removedSpan()
	if removed > 1 {
		c.Gaps = append(c.Gaps, "the task leaves out several chords, and which ones is not checked")
	}
	if f.RemovedType == removedSide && f.Count == countRegions {
		c.Gaps = append(c.Gaps, "removing a side opens a region to the outside, which was assumed not to count")
	}
	switch {
	case removed == 0:
		c.check(span == 0, "no kind of chord is left out", "removed_type")
	case removed > 1 || len(c.said.Spans) == 0 || len(c.said.Sizes) > 1:
		c.check(span > 0, "some kind of chord is left out", "removed_type")
	default:
		c.compareSpan(span)
	}
}

func (c *comparison) compareSpan(span int) {
	spans, longest := c.said.Spans, c.form.N/2
	if !slices.ContainsFunc(spans, func(s int) bool { return s <= 2 || s == longest }) {
		c.check(false, "the chord that is left out is neither a side nor a shortest or longest diagonal, which are all that polygon removes")
		return
	}
	c.check(slices.Contains(spans, span), "the chord that is left out joins vertices "+either(spans)+" apart", "removed_type")
	if len(spans) > 1 {
		c.Gaps = append(c.Gaps, fmt.Sprintf("the task does not say exactly which chord is left out; one between vertices %d apart was assumed", span))
	}
}

func either[T any](values []T) string {
	if len(values) > 4 {
		return fmt.Sprint(values[0], " to ", values[len(values)-1])
	}
	text := ""
	for i, v := range values {
		if i > 0 {
			text += " or "
		}
		text += fmt.Sprint(v)
	}
	return text
}

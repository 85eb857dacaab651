package extract

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
	"tandem/skills"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/extract/internal/plan"
)

// propose puts the value together, with a claim for each field.
func (r *reading) propose() (skills.Proposal, error) {
	for _, s := range r.slots {
		readers, doubt := r.cover(s)
		doubt = cmp.Or(s.overruled, doubt, r.overlooked(s))
		what := s.Title()
		if s.choice.null() {
			what = "the absence of " + what
		} else {
			r.values[s.Field] = s.choice.value
			r.form.quote(r.corpus, s.Pointer, s.choice.Span)
		}
		r.claim(what, readers, doubt)
	}
	for _, l := range r.lists {
		readers, doubt := r.coverList(l)
		r.claim(l.Title(), readers, cmp.Or(doubt, r.overlookedInList(l)))
		if empty := array(nil); len(l.best.items) > 0 || l.Schema.Validate(empty) == nil {
			r.values[l.Field] = array(l.best.items)
		}
		for _, q := range l.best.quotes {
			r.form.quote(r.corpus, q.pointer, q.span)
		}
		r.form.Labels = append(r.form.Labels, l.best.labels...)
		for _, doubt := range l.best.doubts[min(1, len(l.best.doubts)):] {
			r.notice("%s: %s", l.Title(), doubt)
		}
	}
	for _, f := range r.fields(plan.Fixed) {
		r.values[f], r.form.Labels = f.Value, append(r.form.Labels, f.Pointer)
	}
	if len(r.specifics) > 0 && len(r.slots)+len(r.lists) > 0 {
		r.gap("the instruction says more than the schema does (%s), and nothing checks that it was followed; say it in the fields' descriptions", strings.Join(r.specifics, ", "))
	}
	if slices.ContainsFunc(r.form.Quotes, func(q formQuote) bool { return r.sourceAt(q.At).start != r.sourceAt(r.form.Quotes[0].At).start }) {
		r.gap("the values come from different documents, which may not be about the same thing")
	}
	for _, part := range r.unread {
		r.gap("a part of a document was not read: %s", part)
	}
	r.Notices = append(r.Notices, r.notices...)

	value, missing := r.assemble(r.root)
	if value = orNull(r.root, value); value == nil {
		if len(missing) == 0 {
			missing = []string{r.root.Title()}
		}
		if !r.task.Chosen && (r.asksForMore() || slices.ContainsFunc(missing, isJudged)) {
			return skills.Proposal{}, handBack("the text does not state %s", strings.Join(missing, ", "))
		}
		return skills.Proposal{}, skills.Errorf(skills.CodeMissingValue,
			"no value was found in the text for %s; add it, or let the schema allow null", strings.Join(missing, ", "))
	}
	if err := r.root.Schema.Validate(value); err != nil {
		return skills.Proposal{}, handBack("what the text states does not fit the schema: %v", err)
	}
	r.form.Value = value
	r.Args = jsonobj.Encode(r.form)
	return r.Proposal, nil
}

var asksToCopy = lazy.Regexp(`(?i)\b(?:extract|copy|pull|parse|fill|pick out)\b`)

// asksForMore reports whether the instruction may want answers about the text, which need not stand in it.
func (r *reading) asksForMore() bool {
	return (len(r.specifics) > 0 || strings.Contains(r.instruction, "?")) && !asksToCopy().MatchString(r.instruction)
}

var judgements = mention.Set(`language topic theme category label class tag keyword genre urgency priority severity score probability title headline answer verdict`)

// isJudged reports whether a field that the text does not state may be one for its reader to supply.
func isJudged(title string) bool {
	words := plan.Words(title)
	return len(words) > 0 && (judgements(words[len(words)-1]) || judgements(strings.TrimSuffix(words[len(words)-1], "s")))
}

func (r *reading) claim(what string, readers []skills.Reader, doubt string) {
	if doubt != "" {
		r.gap("%s is not covered: %s", what, doubt)
		return
	}
	r.Claims = append(r.Claims, skills.Claim{What: what, Kind: skills.Copying, Readers: readers})
}

// assemble returns a field's value, or nil and the required fields that the text lacks.
func (r *reading) assemble(f *plan.Field) (value json.RawMessage, missing []string) {
	if f.Way != plan.Object {
		if r.values[f] == nil {
			return nil, []string{f.Title()}
		}
		return r.values[f], nil
	}
	var object jsonobj.Object
	for _, member := range f.Fields {
		value, lacks := r.assemble(member)
		if value = orNull(member, value); value != nil {
			object = object.With(member.Name, value)
		} else if member.Required {
			missing = append(missing, lacks...)
		}
	}
	stated := slices.ContainsFunc(f.Leaves(), func(leaf *plan.Field) bool {
		return leaf.Way != plan.Fixed && !slices.Contains([]string{"", "null", "[]"}, string(r.values[leaf]))
	})
	dispensable := !f.Required || f.Pointer != "" && f.Nullable()
	switch {
	case len(missing) > 0 && stated && dispensable:
		r.gap("%s was left out, since the text lacks %s", f.Title(), strings.Join(missing, ", "))
		return nil, missing
	case len(missing) > 0, !stated && dispensable:
		return nil, missing
	}
	return object.JSON(), nil
}

// orNull turns an absent value into null where the schema allows that.
func orNull(f *plan.Field, value json.RawMessage) json.RawMessage {
	// A schema with fields wants an object, even if it omits to say so.
	if value == nil && f.Nullable() && (f.Pointer != "" || f.Way != plan.Object) {
		return jsonobj.Null
	}
	return value
}

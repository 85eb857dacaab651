package extract

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/extract/internal/plan"
	"tandem/skills/internal/label"
	"tandem/skills/internal/material"
)

// plannedCalls is a task's default budget, less a little for routing and repairs.
const plannedCalls = 14

// A reading is one task on its way to a form.
type reading struct {
	*corpus
	skills.Proposal
	task        skills.Task
	models      skills.Models
	root        *plan.Field
	instruction string
	specifics   []string // what the instruction asks beyond the schema

	windows    []window
	skipped    []span
	scanned    *mention.Text // of the windows
	crowded    bool
	likenesses map[string][]float64 // of a span's text to each slot

	slots   []*slot
	lists   []*list
	values  map[*plan.Field]json.RawMessage
	form    form
	failure error // of the last call that failed
}

func (r *reading) notice(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

func (r *reading) gap(format string, args ...any) {
	r.Gaps = append(r.Gaps, fmt.Sprintf(format, args...))
}

func handBack(format string, args ...any) error {
	return fmt.Errorf("%w: %s", skills.ErrNotForSkill, fmt.Sprintf(format, args...))
}

func read(ctx context.Context, models skills.Models, task skills.Task, parts material.Parts, c *corpus) (skills.Proposal, error) {
	if len(task.Schema) == 0 {
		return skills.Proposal{}, skills.Errorf(skills.CodeMissingValue, "extract needs a schema to fill; give one with --schema or the task's schema field")
	}
	root, err := plan.Make(task.Schema, parts.Instruction)
	if err != nil {
		return skills.Proposal{}, handBack("%v", err)
	}
	r := &reading{
		corpus: c, task: task, models: models, root: root, instruction: parts.Instruction, specifics: plan.Specifics(parts.Instruction, root),
		likenesses: map[string][]float64{}, values: map[*plan.Field]json.RawMessage{},
	}
	if root.Way == plan.Written || !task.Chosen && len(r.fields(plan.Written))+len(r.fields(plan.Fixed)) == len(root.Leaves()) {
		return skills.Proposal{}, handBack("no field of the schema can be copied from a text")
	}
	if parts.Demand != material.Reading {
		r.gap("%s", parts.Why)
	}
	for _, step := range []func(context.Context) error{r.prepare, r.copyValues, r.chooseLabels, r.writeRest} {
		if err := step(ctx); err != nil {
			return skills.Proposal{}, err
		}
	}
	if r.By.Role == "" && r.failure != nil {
		return skills.Proposal{}, r.failure
	}
	if !task.Chosen && len(task.Documents) == 0 && (parts.Instruction == "" || parts.Demand != material.Reading) && r.answeredFromMemory() {
		return skills.Proposal{}, handBack("the values do not stand in the task's text")
	}
	return r.propose()
}

func (r *reading) fields(way plan.Way) []*plan.Field {
	return slices.DeleteFunc(r.root.Leaves(), func(f *plan.Field) bool { return f.Way != way })
}

// prepare settles what the models will be shown, and has code read it first.
func (r *reading) prepare(ctx context.Context) error {
	copied, lists := r.fields(plan.Copied), r.fields(plan.List)
	callsPerWindow := 2 * max(1, (len(copied)+fieldsPerCall-1)/fieldsPerCall+len(lists))
	spare := plannedCalls - 2*len(r.fields(plan.Chosen)) - min(1, len(r.fields(plan.Written)))
	if err := r.shortlist(ctx, min(max(spare/callsPerWindow, 1), mostWindows)); err != nil {
		return err
	}
	r.scanned = mention.Scan(r.text, slices.Concat(r.windows...)...)
	if len(r.scanned.Words) == 0 {
		return skills.Errorf(skills.CodeMissingValue, "there is no text to extract from; give it in the input or as a document")
	}
	wholes := 0
	for _, m := range r.scanned.Mentions {
		if m.Whole {
			wholes++
		}
	}
	r.crowded = wholes > crowd
	for _, f := range copied {
		r.slots = append(r.slots, &slot{Field: f, pointed: r.pointedAt(f), hinted: r.modifiers(f), inOrder: r.nextInOrder(f)})
	}
	for _, f := range lists {
		r.lists = append(r.lists, &list{Field: f})
	}
	return nil
}

// copyValues asks the cheapest model for every field, and the next for those still in doubt.
func (r *reading) copyValues(ctx context.Context) error {
	slots, lists := r.slots, r.lists
	for i, role := range r.models.Readers() {
		if i > 0 {
			counts := func(readers []skills.Reader, _ string) bool {
				return len(readers) > 1 && r.models.HasVote(ctx, readers[1].Role, skills.Copying)
			}
			slots = slices.DeleteFunc(slices.Clone(slots), func(s *slot) bool { return r.task.Fast && len(s.votes) > 0 || counts(r.cover(s)) })
			slots = r.worthRereading(ctx, slots)
			lists = slices.DeleteFunc(slices.Clone(lists), func(l *list) bool {
				readers, doubt := r.coverList(l)
				return r.task.Fast && len(l.readings) > 0 || doubt == "" && counts(readers, doubt)
			})
		}
		r.askSlots(ctx, role, slots)
		for _, l := range lists {
			r.askList(ctx, role, l)
		}
		if err := r.weigh(ctx); err != nil {
			return err
		}
	}
	r.overrule()
	return nil
}

// excerpt is what a question that takes one call is shown.
func (r *reading) excerpt(what string) string {
	if len(r.windows) > 1 || len(r.skipped) > 0 {
		r.gap("%s rests on a part of the text only", what)
	}
	return r.show(r.windows[0])
}

func (r *reading) chooseLabels(ctx context.Context) error {
	labels := r.fields(plan.Chosen)
	once := r.task.Fast || 2*len(labels) > plannedCalls // better a label for each than two readings of some
	for _, f := range labels {
		choice, err := label.Choose(ctx, r.models, f.Labels, r.excerpt(f.Title()), once)
		if err != nil && f.Required && !f.Nullable() {
			return fmt.Errorf("choose %s: %w", f.Title(), err)
		}
		if err != nil {
			r.failure = err
			r.gap("%s was not read: %v", f.Title(), err)
			continue
		}
		if r.By.Role == "" {
			r.By = choice.By
		}
		r.values[f], r.Claims, r.Notices = choice.Value, append(r.Claims, choice.Claim), append(r.Notices, choice.Notices...)
		r.Checks, r.Gaps = append(r.Checks, choice.Checks...), append(r.Gaps, choice.Gaps...)
		r.form.Labels = append(r.form.Labels, f.Pointer)
		if at, ok := r.find(choice.Quote); ok {
			r.form.quote(r.corpus, f.Pointer, at)
		}
	}
	return nil
}

const writtenTokens = 400

// writeRest has the planner compose what cannot be copied, which nothing checks.
func (r *reading) writeRest(ctx context.Context) error {
	written := r.fields(plan.Written)
	if len(written) == 0 {
		return nil
	}
	var members jsonobj.Object
	var lines []string
	for _, f := range written {
		own := f.Schema.Raw()
		if !f.Required {
			own = json.RawMessage(`{"anyOf":[` + string(own) + `,{"type":"null"}]}`)
		}
		members, lines = members.With(key(f), own), append(lines, line(key(f), f))
		r.gap("%s is not copied from the text, so it is the planner's word alone", f.Title())
	}
	answer, _, ok := r.fill(ctx, skills.Planner, skills.Question{
		Instructions: "Fill in the fields from the text, briefly.", Schema: jsonobj.Schema(members), MaxTokens: writtenTokens,
		Text: "Text: " + r.excerpt(written[0].Title()) + "\n\n" + strings.TrimSpace(r.instruction+"\n"+strings.Join(lines, "\n")),
	})
	for _, f := range written {
		if !ok && f.Required && !f.Nullable() {
			return r.failure
		}
		if value := answer.Get(key(f)); value != nil && !jsonobj.Equal(value, jsonobj.Null) {
			r.values[f], r.form.Labels = value, append(r.form.Labels, f.Pointer)
		}
	}
	return nil
}

// shortText is the most words of an input that may be a topic to look up rather than a text to read.
const shortText = 25

// answeredFromMemory reports whether the last model to be asked mostly gave values that the text does not hold.
func (r *reading) answeredFromMemory() bool {
	balance := 0
	for _, s := range r.slots {
		switch {
		case !s.choice.null():
			balance--
		case s.Required && !s.Nullable() && len(r.scanned.Words) <= shortText && r.instruction == "" && len(r.slots) > 1,
			len(s.votes) > 0 && s.votes[len(s.votes)-1].said != "" && len(s.votes[len(s.votes)-1].places) == 0 && !s.Kind.Shaped():
			balance++
		}
	}
	for _, l := range r.lists {
		if len(l.best.items) > 0 {
			balance--
		} else if len(l.best.doubts) > 0 {
			balance++
		}
	}
	return balance > 0
}

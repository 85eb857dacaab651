package label

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/internal/material"
)

// The odds that a model must give its answer, where its endpoint reports them.
const (
	likely     = 0.5
	convinced  = 0.7
	undoubting = 0.9
)

// A Choice is the value that a text calls for, and what stands behind it.
type Choice struct {
	skills.Evidence
	Value   json.RawMessage
	By      skills.Reader // whose choice it mainly is
	Claim   skills.Claim
	Notices []string
	Quote   string // the part of the text that is most like the label; may be empty
}

var embedder = skills.Reader{Role: skills.Embedder}

// A poll gathers the readings of one text.
type poll struct {
	ballot
	models skills.Models
	view   view

	chosen  []int
	readers []skills.Reader // those who stand behind chosen
	gaps    []string
}

// Choose picks the label of a text. Of a mail it reads the subject and the sender's own words.
// If fast is set, it takes no second reading.
func Choose(ctx context.Context, models skills.Models, set Set, text string, fast bool) (Choice, error) {
	sub := newSubject(text)
	v, err := set.look(ctx, models, sub.own)
	if err != nil {
		return Choice{}, err
	}
	p := &poll{ballot: set.ballot(sub.forModel(), v.ranking), models: models, view: v, gaps: sub.gaps}
	if v.doubt != "" {
		p.gaps = append(p.gaps, v.doubt)
	}
	if v.ranking == nil && len(set.Labels)-len(set.catchAlls()) > mostShown {
		p.gaps = append(p.gaps, fmt.Sprintf("with no embedder, only the %d labels that share most words with the text were considered", mostShown))
	}
	if err := p.read(ctx, fast || len(p.gaps) > 0); err != nil {
		return Choice{}, err
	}
	if err := p.forceFit(ctx); err != nil {
		return Choice{}, err
	}
	if sub.quoting && (len(p.chosen) == 0 || set.Labels[p.chosen[0]].CatchAll) {
		p.doubt("no label fits the sender's own words, and the quoted text was not read for %s", set.what())
	}
	if len(p.gaps) == 0 && len(p.readers) > 1 {
		why, err := p.overlooked(ctx)
		if err != nil {
			return Choice{}, err
		}
		if why != "" {
			p.doubt("%s is not covered: %s", set.what(), why)
		}
	}
	return p.choice(), nil
}

func (p *poll) doubt(format string, args ...any) {
	p.gaps = append(p.gaps, fmt.Sprintf(format, args...))
}

func (p *poll) settle(chosen []int, by ...skills.Reader) { p.chosen, p.readers = chosen, by }

// read takes the readings that the embedder's view leaves to be taken.
func (p *poll) read(ctx context.Context, once bool) error {
	v := p.view
	if v.firmness >= firm && (once || !p.models.HasVote(ctx, skills.Planner, skills.Choosing) && !p.models.HasVote(ctx, skills.Worker, skills.Choosing)) {
		p.settle(v.chosen, embedder)
		if !once {
			p.doubt("no model has passed its exam in choosing, so only the embedder read %s", p.set.what())
		}
		return nil
	}
	if v.firmness == certain && len(p.models.Readers()) > 1 && p.models.HasVote(ctx, skills.Worker, skills.Choosing) {
		// A worker that fails or differs leaves it to the planner.
		if cheap, err := p.cast(ctx, p.models, skills.Worker, false); err == nil && slices.Equal(cheap.chosen, v.chosen) && cheap.assured(likely) {
			p.settle(v.chosen, embedder, cheap.by)
			return nil
		}
	}
	first, err := p.cast(ctx, p.models, skills.Planner, false)
	switch {
	case err != nil && v.firmness == silent:
		return err
	case err != nil:
		p.settle(v.chosen, embedder)
		p.doubt("only the embedder read %s: %v", p.set.what(), err)
	case v.firmness == silent:
		p.secondModel(ctx, first, once)
	case slices.Equal(first.chosen, v.chosen):
		p.agree(first)
	default:
		p.differ(first)
	}
	return nil
}

// agree weighs an agreement: the less sure the embedder is, the surer the model must be.
func (p *poll) agree(model vote) {
	p.settle(model.chosen, embedder, model.by)
	// Two readers seldom agree on a whole list by chance, so that needs no odds.
	sure := model.odds >= convinced || p.set.Many && model.assured(likely)
	switch f := p.view.firmness; {
	case f == guessing && p.view.doubt != "":
	case f == guessing, f == leaning && (!sure || p.namesRival(model.chosen)):
		p.doubt("%s is a close call: both readers chose %s, but not firmly", p.set.what(), p.set.say(model.chosen))
	case !model.assured(convinced) && (len(model.chosen) == 0 || p.set.Labels[model.chosen[0]].CatchAll):
		// A text that neither reader understands looks to both like one that no label fits.
		p.doubt("%s is a close call: %s was not sure that no label fits", p.set.what(), model.by.Model)
	}
}

// differ takes the likelier of two readings.
func (p *poll) differ(model vote) {
	needed := map[firmness]float64{guessing: 0, leaning: likely, firm: undoubting}
	standing := p.view.firmness
	if len(p.text) > shortText { // a disclaimer is a small part of it, and the embedder read the rest
		standing = max(standing, p.view.aside)
	}
	odds, yields := needed[standing]
	if yields && (model.odds >= odds || model.odds < 0 && standing < firm) {
		p.settle(model.chosen, model.by)
	} else {
		p.settle(p.view.chosen, embedder)
	}
	p.doubt("the readers differ on %s: the embedder chose %s, and %s chose %s", p.set.what(), p.set.say(p.view.chosen), model.by.Model, p.set.say(model.chosen))
}

// secondModel seeks a second reading where the embedder has none. Small models share their
// leanings, so only agreement without doubt counts.
func (p *poll) secondModel(ctx context.Context, first vote, once bool) {
	p.settle(first.chosen, first.by)
	switch {
	case once:
		return
	case !first.assured(undoubting):
		p.doubt("%s is a close call: %s was not sure of %s", p.set.what(), first.by.Model, p.set.say(first.chosen))
		return
	case !p.set.topical() && !p.set.yesOrNo() && slices.ContainsFunc(first.chosen, p.namedInText):
		p.doubt("the text holds the word %s, which models repeat whether or not it is the label", p.set.say(first.chosen))
		return
	}
	role := skills.Worker
	if !p.models.HasVote(ctx, role, skills.Choosing) {
		role = skills.Planner
	}
	second, err := p.cast(ctx, p.models, role, true)
	switch {
	case err != nil:
		p.doubt("the second reading of %s failed: %v", p.set.what(), err)
	case !slices.Equal(second.chosen, first.chosen):
		p.doubt("the readings of %s differ: %s, and then %s", p.set.what(), p.set.say(first.chosen), p.set.say(second.chosen))
	case !second.assured(convinced):
		p.doubt("%s is a close call: %s was not sure of %s", p.set.what(), second.by.Model, p.set.say(first.chosen))
	default:
		p.readers = append(p.readers, second.by)
	}
}

// namesRival reports whether the text holds the name of a label that was passed over.
func (p *poll) namesRival(chosen []int) bool {
	return slices.ContainsFunc(p.offered, func(i int) bool {
		return !p.set.Labels[i].CatchAll && !slices.Contains(chosen, i) && p.namedInText(i)
	})
}

func (p *poll) namedInText(label int) bool {
	return strings.Contains(" "+material.Words(p.text)+" ", " "+material.Words(p.set.Labels[label].Name)+" ")
}

// forceFit finds the nearest labels where too few fit and the schema has no way to say so.
func (p *poll) forceFit(ctx context.Context) error {
	s, least := p.set, 1
	if s.Many {
		least = s.Least
		if s.Most > 0 && len(p.chosen) > s.Most {
			p.chosen = p.chosen[:s.Most]
			p.doubt("more labels fit than the %d that the schema allows", s.Most)
		}
	}
	if len(p.chosen) >= least {
		return nil
	}
	p.gaps = slices.Insert(p.gaps, 0, fmt.Sprintf(`no choice for %s fits the text well, so this is merely the nearest; add a label such as "other"`, s.what()))
	if p.view.ranking == nil && p.escape {
		p.escape = false
		nearest, err := p.cast(ctx, p.models, skills.Planner, false)
		p.settle(nearest.chosen, nearest.by)
		return err
	}
	p.settle(slices.Clone(p.chosen), embedder)
	for _, i := range slices.Concat(p.view.ranking, p.offered) {
		if len(p.chosen) < least && !slices.Contains(p.chosen, i) {
			p.chosen = append(p.chosen, i)
		}
	}
	return nil
}

func (p *poll) choice() Choice {
	c := Choice{Evidence: skills.Evidence{Gaps: p.gaps}, By: p.readers[0]}
	c.Claim = skills.Claim{What: p.set.what(), Kind: skills.Choosing, Readers: p.readers}
	values := []json.RawMessage{}
	for _, i := range p.chosen {
		values = append(values, p.set.Labels[i].Value)
	}
	if p.set.Many {
		c.Value = jsonobj.Encode(values)
		return c
	}
	if c.Value = values[0]; p.view.quotes != nil && !p.set.Labels[p.chosen[0]].CatchAll && slices.Equal(p.chosen, p.view.chosen) {
		c.Quote = p.view.quotes[p.chosen[0]]
	}
	return c
}

// what names the field for people.
func (s Set) what() string { return "the " + cmp.Or(material.Words(s.Field), "label") }

func (s Set) say(chosen []int) string {
	var names []string
	for _, i := range chosen {
		names = append(names, s.Labels[i].Name)
	}
	return cmp.Or(strings.Join(names, " and "), "none of the labels")
}

package label

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tandem/skills"
	"tandem/skills/internal/material"
)

// Thresholds on likeness, which runs from 0 for unrelated texts to 1.
const (
	unlike    = 0.2  // below this, no label fits
	alike     = 0.33 // from this, the embedder vouches for its label
	veryAlike = 0.5

	narrowLead = 0.08
	wideLead   = 0.15

	// A longer text says more besides its point, and so is less like any label.
	shortText  = 160
	unlikeLong = 0.12
)

// How firmly the embedder holds to its choice.
type firmness int

const (
	silent   firmness = iota // it has no view
	guessing                 // its choice is better than none, but no evidence
	leaning
	firm
	certain
)

// A view is the embedder's reading.
type view struct {
	firmness firmness
	aside    firmness // what it would be but for a disclaimer that was left out of the text
	chosen   []int    // empty if no label fits and none is a catch-all
	ranking  []int    // the labels that are no catch-all, likeliest first; nil if likeness tells nothing
	quotes   []string
	doubt    string // a reason not to verify, whoever agrees
}

// bystanders have nothing to do with most texts. They show what likeness an embedder gives to
// unrelated texts, which is near 0 for some and 0.7 for others.
var bystanders = []string{"volcanic rock", "medieval poetry", "knitting pattern", "penguin colony", "chess opening"}

// likeness returns how like each text is to each label, taking the nearest of a label's wordings.
// It is nil without an embedder.
func likeness(ctx context.Context, models skills.Models, texts []string, wordings [][]string) ([][]float64, error) {
	raw, err := models.Compare(ctx, texts, slices.Concat(bystanders, slices.Concat(wordings...)))
	if raw == nil || err != nil {
		return nil, err
	}
	scores := make([][]float64, len(texts))
	for t, row := range raw {
		base := slices.Sorted(slices.Values(row[:len(bystanders)]))[len(bystanders)/2]
		if base < unlike {
			base = 0
		}
		row = row[len(bystanders):]
		scores[t] = make([]float64, len(wordings))
		for l, own := range wordings {
			if len(own) > 0 && base < 1 {
				scores[t][l] = (slices.Max(row[:len(own)]) - base) / (1 - base)
			}
			row = row[len(own):]
		}
	}
	return scores, nil
}

func (s Set) wordings() [][]string {
	all := make([][]string, len(s.Labels))
	for i, l := range s.Labels {
		all[i] = slices.Clone(l.Examples)
		if l.CatchAll {
			continue
		}
		name := cmp.Or(material.Words(l.Name), l.Name)
		if all[i] = append(all[i], name); l.Meaning != "" {
			all[i] = append(all[i], name+": "+l.Meaning)
		}
	}
	return all
}

// look has the embedder read the text, in the way that suits the labels.
func (s Set) look(ctx context.Context, models skills.Models, text string) (view, error) {
	if f, ok := s.onScale(); ok {
		return s.lookOnScale(ctx, models, f, text)
	}
	taught := !slices.ContainsFunc(s.Labels, func(l Label) bool { return !l.CatchAll && len(l.Examples) == 0 })
	if !s.topical() && !taught && len(s.Labels) <= mostShown {
		return view{}, nil
	}
	// Where only disclaimers speak for a label, both readers are apt to fall for it.
	meant := strings.TrimSpace(disclaimer().ReplaceAllString(text, " "))
	disclaims := meant != text
	if len(material.Words(meant)) == 0 {
		meant = text
	}
	look := s.lookForOne
	if s.Many {
		look = s.lookForMany
	}
	v, err := look(ctx, models, meant)
	if disclaims && v.firmness != silent && (meant == text || v.firmness < firm || len(v.chosen) == 0 || s.Labels[v.chosen[0]].CatchAll) {
		if meant != text && s.topical() {
			v.aside = v.firmness
		}
		v.firmness, v.doubt = guessing, "the text says what it is not about, which misleads small models"
	}
	if !s.topical() {
		v.firmness = min(v.firmness, leaning)
	}
	if !s.topical() && !taught {
		v.firmness, v.doubt = silent, "the labels are too many to show to a model, and not of a kind that the embedder can shortlist"
	}
	return v, err
}

func (s Set) lookForOne(ctx context.Context, models skills.Models, text string) (view, error) {
	parts := pieces(text)
	scores, err := likeness(ctx, models, parts, s.wordings())
	if scores == nil {
		return view{}, err
	}
	mean := make([]float64, len(s.Labels))
	for p, row := range scores {
		for l, score := range row {
			mean[l] += score * float64(len(parts[p])) / float64(max(len(text), 1))
		}
	}
	v := view{ranking: s.ranked(mean), quotes: nearest(parts, scores), firmness: guessing}
	best, lead := leader(mean)
	floor, none := unlike, s.catchAlls()
	if len(text) > shortText {
		floor = unlikeLong
	}
	if mean[best] < floor {
		v.chosen = none[:min(len(none), 1)]
		if len(none) < 2 || isNull(s.Labels[none[1]]) {
			v.firmness = firm
		}
		return v, nil
	}
	switch v.chosen = []int{best}; {
	case mean[best] >= veryAlike && lead >= wideLead:
		v.firmness = certain
	case mean[best] >= alike && lead >= narrowLead:
		v.firmness = firm
	case mean[best] >= alike, mean[best] >= floor+narrowLead && lead >= narrowLead:
		v.firmness = leaning
	}
	return v, nil
}

// lookForMany gives each clause its own label.
func (s Set) lookForMany(ctx context.Context, models skills.Models, text string) (view, error) {
	parts := clauses(joinWord().Split(text, -1))
	scores, err := likeness(ctx, models, parts, s.wordings())
	if scores == nil {
		return view{}, err
	}
	v := view{ranking: s.ranked(highest(scores)), firmness: leaning}
	for _, row := range scores {
		if best, _ := leader(row); row[best] >= alike && !slices.Contains(v.chosen, best) {
			v.chosen = append(v.chosen, best)
		}
	}
	// A label that nearly made it may be one that the model overlooks too.
	for _, row := range scores {
		if best, _ := leader(row); row[best] >= unlike+narrowLead && !slices.Contains(v.chosen, best) {
			v.firmness = guessing
		}
	}
	if none := s.catchAlls(); len(v.chosen) == 0 {
		v.chosen = none[:min(len(none), 1)]
	}
	slices.Sort(v.chosen)
	return v, nil
}

func (s Set) lookOnScale(ctx context.Context, models skills.Models, f fitting, text string) (view, error) {
	parts := pieces(text)
	if f.byClause {
		parts = clauses(clauseEnd().Split(text, -1))
	}
	wordings := make([][]string, len(s.Labels))
	for i, l := range s.Labels {
		if wordings[i] = l.Examples; i != f.plainAt && !l.CatchAll {
			wordings[i] = slices.Concat(l.Examples, f.sentences[i][1:])
		}
	}
	scores, err := likeness(ctx, models, parts, wordings)
	if scores == nil {
		return view{}, err
	}
	top := highest(scores)
	best, lead := leader(top)
	v := view{chosen: []int{best}, firmness: guessing, quotes: nearest(parts, scores)}
	plain := s.catchAlls()
	if f.plainAt >= 0 {
		plain = append([]int{f.plainAt}, plain...)
	}
	switch {
	case top[best] >= f.shown && s.denial(f, best, v.quotes[best]) != "": // an embedder overlooks the "not"
	case top[best] >= f.shown && lead >= wideLead:
		v.firmness = firm
	case top[best] >= f.shown && lead >= narrowLead:
		v.firmness = leaning
	case top[best] >= f.shown:
	case len(plain) == 0:
		v.firmness = silent
	default:
		if v.chosen, v.quotes = plain[:1], nil; top[best] < f.absent && len(plain) == 1 {
			v.firmness = leaning
		}
	}
	return v, nil
}

// ranked returns the labels that are no catch-all, by falling score.
func (s Set) ranked(scores []float64) (order []int) {
	for i, l := range s.Labels {
		if !l.CatchAll {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

// leader returns the label with the highest score, and by how much it leads.
func leader(scores []float64) (best int, lead float64) {
	best, second := slices.Index(scores, slices.Max(scores)), 0.0
	for i, score := range scores {
		if i != best {
			second = max(second, score)
		}
	}
	return best, scores[best] - second
}

// highest returns each label's score in the part that is most like it.
func highest(scores [][]float64) []float64 {
	top := slices.Clone(scores[0])
	for _, row := range scores {
		for l, score := range row {
			top[l] = max(top[l], score)
		}
	}
	return top
}

// nearest returns, for each label, the part that is most like it.
func nearest(parts []string, scores [][]float64) []string {
	quotes := make([]string, len(scores[0]))
	for l, top := range highest(scores) {
		quotes[l] = parts[slices.IndexFunc(scores, func(row []float64) bool { return row[l] == top })]
	}
	return quotes
}

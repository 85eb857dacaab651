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

const (
	mostShown     = 40 // labels in one prompt
	mostExplained = 12 // up to here, labels with meanings are all shown, in a prefix that the server keeps
	shortlisted   = 4  // labels that the embedder passes on; twice as many of a large set
	mostShots     = 12

	// noneFits is offered where the set has no catch-all, so that a model need not force a fit.
	noneFits = "none of these"
)

// A ballot is the question that models are asked about a text.
type ballot struct {
	set     Set
	text    string
	offered []int // in the set's order, so that the embedder's ranking does not show
	escape  bool  // noneFits is offered too
}

// A vote is a model's reading.
type vote struct {
	by     skills.Reader
	chosen []int   // empty if no label fits
	odds   float64 // negative where the endpoint reports none
}

// assured reports whether the model gave its answer at least these odds, as far as is known.
func (v vote) assured(odds float64) bool { return v.odds < 0 || v.odds >= odds }

func (s Set) explained() bool {
	return slices.ContainsFunc(s.Labels, func(l Label) bool { return l.Meaning != "" || len(l.Examples) > 0 })
}

// ballot offers all the labels, or those that lead the ranking.
func (s Set) ballot(text string, ranking []int) ballot {
	b := ballot{set: s, text: text}
	keep := len(s.Labels)
	switch {
	case ranking == nil:
		ranking, keep = s.ranked(s.sharedWords(text)), mostShown
	case s.Many:
		keep = mostExplained
	case len(s.Labels) > mostShown:
		keep = 2 * shortlisted
	case len(s.Labels) > mostExplained || !s.explained():
		keep = shortlisted
	}
	none := s.catchAlls()
	if len(none) > 1 && isNull(s.Labels[none[len(none)-1]]) {
		none = none[:len(none)-1]
	}
	b.offered = append(slices.Sorted(slices.Values(ranking[:min(keep, len(ranking))])), none...)
	b.escape = len(none) == 0 && s.topical() && !s.Many
	return b
}

// sharedWords scores labels by the words that they share with a text, for want of an embedder.
func (s Set) sharedWords(text string) []float64 {
	stem := func(word string) string { return word[:min(len(word), 5)] }
	has := map[string]bool{}
	for word := range strings.FieldsSeq(material.Words(text)) {
		has[stem(word)] = len(word) > 2
	}
	scores := make([]float64, len(s.Labels))
	for i, l := range s.Labels {
		for word := range strings.FieldsSeq(material.Words(l.Name + " " + l.Meaning)) {
			if has[stem(word)] {
				scores[i]++
			}
		}
	}
	return scores
}

// names returns what the offered labels are called: in plain words, which models read best, unless two would be alike.
func (b ballot) names() []string {
	var plain, exact []string
	for _, i := range b.offered {
		name := b.set.Labels[i].Name
		plain, exact = append(plain, strings.ReplaceAll(name, "_", " ")), append(exact, name)
	}
	if len(slices.Compact(slices.Sorted(slices.Values(plain)))) < len(plain) {
		plain = exact
	}
	if b.escape {
		plain = append(plain, noneFits)
	}
	return plain
}

// cast asks a model. A second reading sees the labels in the opposite order.
func (b ballot) cast(ctx context.Context, models skills.Models, role skills.Role, second bool) (vote, error) {
	if second {
		b.offered = slices.Clone(b.offered)
		slices.Reverse(b.offered)
	}
	names := b.names()
	q := b.question(names)
	q.Second, q.Shuffled, q.Odds = second, second, true
	answer, err := models.Fill(ctx, role, q)
	if err != nil {
		return vote{}, err
	}
	filled, _ := jsonobj.Parse(answer.Value)
	picked := make([]string, 1)
	var into any = &picked[0]
	if b.set.Many {
		into = &picked
	}
	if err := json.Unmarshal(filled.Get(b.key()), into); err != nil {
		return vote{}, fmt.Errorf("read the chosen label: %w", err)
	}
	v := vote{by: answer.By, odds: -1}
	if odds, known := answer.Odds[b.key()]; known {
		v.odds = odds
	}
	for n, i := range b.offered {
		if slices.Contains(picked, names[n]) {
			v.chosen = append(v.chosen, i)
		}
	}
	slices.Sort(v.chosen)
	return v, nil
}

func (b ballot) key() string {
	if b.set.Many {
		return "labels"
	}
	return "label"
}

func (b ballot) shot(text string, names ...string) skills.Example {
	value := jsonobj.Encode(append([]string{}, names...))
	if !b.set.Many {
		value = jsonobj.Encode(names[0])
	}
	return skills.Example{Task: text, Args: jsonobj.Object{{Key: b.key(), Value: value}}.JSON()}
}

func (b ballot) question(names []string) skills.Question {
	s := b.set
	value, opening := jsonobj.Enum(names...), "Pick the label that fits the text."
	if s.Many {
		most := len(names)
		if s.Most > 0 {
			most = min(most, s.Most)
		}
		value = jsonobj.Encode(map[string]any{"type": "array", "items": value, "minItems": min(s.Least, most), "maxItems": most})
		opening = "Pick every label that fits the text."
	}
	q := skills.Question{Schema: jsonobj.Schema(jsonobj.Object{{Key: b.key(), Value: value}}), Text: b.text}
	lines := []string{opening, s.Instruction, s.Description}
	if !s.topical() && s.Description == "" && s.Field != "" {
		lines = append(lines, "The label says: "+material.Words(s.Field))
	}
	whole := len(b.offered) >= len(s.Labels)-1
	switch {
	case s.yesOrNo():
		q.Instructions, q.Examples = "Answer the question about the text.", b.yesOrNoShots(names)
		q.Text = "Question: " + b.asQuestion(names) + "\nText: " + b.text
		return q
	case !s.topical(), whole && s.explained() && !s.Many:
		var listed string
		listed, q.Examples = b.taught(names)
		lines = append(lines, listed)
	default:
		q.Examples, q.Text = b.stockShots(names), b.listed(names, true)+"\nText: "+b.text
	}
	q.Instructions = strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
	return q
}

func (b ballot) listed(names []string, withMeanings bool) string {
	if !withMeanings || !b.set.explained() {
		return "Labels: " + strings.Join(names, ", ")
	}
	lines := slices.Clone(names)
	for n, i := range b.offered {
		l := b.set.Labels[i]
		if l.Meaning != "" {
			lines[n] += ": " + l.Meaning
		} else if len(l.Examples) > 0 {
			lines[n] += fmt.Sprintf(": such as %q", l.Examples[0])
		}
	}
	return "Labels:\n" + strings.Join(lines, "\n")
}

// taught lists the labels and shows one text for each, since a label with none is seldom picked.
func (b ballot) taught(names []string) (listed string, shots []skills.Example) {
	onScale, isScale := b.set.onScale()
	meaningsShown := true
	for n, i := range b.offered {
		switch l := b.set.Labels[i]; {
		case len(l.Examples) > 0:
			shots, meaningsShown = append(shots, b.shot(l.Examples[0], names[n])), false
		case isScale && onScale.sentences[i] != nil:
			shots, meaningsShown = append(shots, b.shot(onScale.sentences[i][0], names[n])), false
		case !b.set.topical():
			meaningsShown = false
		case l.CatchAll:
			shots = slices.Insert(shots, len(shots)/2, b.shot(offTopic, names[n]))
		default:
			shots = append(shots, b.shot(cmp.Or(l.Meaning, names[n]), names[n]))
		}
	}
	if b.escape {
		shots = slices.Insert(shots, len(shots)/2, b.shot(offTopic, noneFits))
	}
	return b.listed(names, !meaningsShown || len(shots) > mostShots), shots[:min(len(shots), mostShots)]
}

const offTopic = "how far away is the moon"

// stockShots show how to choose from a list. They are the same for every text, so a server reads them once.
func (b ballot) stockShots(names []string) []skills.Example {
	if b.set.Many {
		return []skills.Example{
			b.shot("Labels: rain, heat, wind, snow\nText: a wet day with strong gusts", "rain", "wind"),
			b.shot("Labels: lamps, chairs, rugs\nText: " + offTopic),
			b.shot("Labels: price, noise, battery, size\nText: it runs flat in an hour", "battery"),
		}
	}
	none := noneFits
	if n := slices.IndexFunc(b.offered, func(i int) bool { return b.set.Labels[i].CatchAll }); n >= 0 {
		none = names[n]
	}
	return []skills.Example{
		b.shot("Labels: set alarm, play music, weather, "+none+"\nText: will it rain tonight", "weather"),
		b.shot("Labels: new password, delete account, "+none+"\nText: "+offTopic, none),
		b.shot("Labels: return item, track parcel, "+none+"\nText: these shoes are too small, take them back", "return item"),
	}
}

func (s Set) yesOrNo() bool {
	return !s.Many && len(s.Labels)-len(s.catchAlls()) == 2 && s.index([]string{"yes", "true"}) >= 0 && s.index([]string{"no", "false"}) >= 0
}

func (b ballot) asQuestion(names []string) string {
	s := b.set
	question := s.Description
	if field := material.Words(s.Field); question == "" && field != "" && !isGeneric().MatchString(field) {
		question = field + "?"
	}
	return strings.TrimSpace(s.Instruction+" "+question) + "\n" + b.listed(names, true)
}

func (b ballot) yesOrNoShots(names []string) []skills.Example {
	called := func(as ...string) string { return names[slices.Index(b.offered, b.set.index(as))] }
	yes, no := called("yes", "true"), called("no", "false")
	labels := "\nLabels: " + strings.Join(names, ", ") + "\nText: "
	return []skills.Example{
		b.shot("Question: Does the writer ask for a call?"+labels+"Please write to me, do not phone.", no),
		b.shot("Question: Is it about food?"+labels+"The soup was too salty.", yes),
		b.shot("Question: Is the writer angry?"+labels+"The soup was too salty, but never mind.", no),
		b.shot("Question: Does the writer ask for a call?"+labels+"Ring me after five.", yes),
	}
}

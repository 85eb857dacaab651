package label

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/internal/material"
)

const mostShots = 12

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

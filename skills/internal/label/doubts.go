package label

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/internal/wording"
	"tandem/skills/internal/material"
)

// Readers go by the words that a text has, and overlook alike what it does to them. This file has
// code look for such wording once two of them agree.

var (
	negation = lazy.Regexp(`(?i)\b(?:no|not|never|nothing|without|hardly|cannot|dont|doesnt|didnt|isnt|wasnt|cant|wont)\b|n['’]t\b`)

	// setAside matches a clause that names a thing only to say that it is not the matter.
	setAside = lazy.Regexp(`(?i)\b(?:(?:is|was|are|were|went|works?|worked|came|arrived|looks?|seems?) (?:all |just |really |very )?(?:fine|great|good|ok|okay|perfect|correct|sorted|resolved|on time)\b|` +
		`(?:i|we) (?:will not|won['’]?t)\b)`)
	notDoing = lazy.Regexp(`(?i)\b(?:i am|i['’]m|we are|we['’]re) not (\pL+ing)\b`)
	lacking  = lazy.Regexp(`(?i)^(?:getting|receiving|seeing|being|finding|hearing|managing)$`)
	turnsTo  = lazy.Regexp(`(?i)^(?:(?:i|we)(?:['’]m| am| are)? )?(?:just|simply|only|merely|rather|instead)\b`)

	opensWithPronoun = lazy.Regexp(`(?i)^\W*(?:(?:it|they)\b|still\b|same\b)`)
	englishWord      = lazy.Regexp(`(?i)\b(?:the|i|my|you|your|we|our|it|is|are|of|to|for|and|what|how|who|where|when|why|which|this|that|with|can|does|please|have|not|from|on|at|about|some)\b`)

	compares  = lazy.Regexp(`(?i)\d|\b(?:than|at (?:least|most)|over|under|within|before|after|only|all|both|exactly|unless|false if)\b`)
	asksIfAsk = lazy.Regexp(`(?i)\b(?:ask|request|want|demand|wish)\w*`)
	asks      = lazy.Regexp(`(?i)\b(?:please|want|need|like|request\w*|demand|expect|ask\w*|(?:can|could|would|will|may) (?:you|i|we))\b`)

	// framing matches the words of a yes-or-no question that do not say what it is about.
	framing = lazy.Regexp(`^(?:is|are|was|were|does|do|did|has|have|if|whether|when|true|yes|flag|the|a|an|this|that|it|they|their|them|to|for|of|in|on|or|and|any|about|be|` +
		`customer|sender|writer|user|caller|author|message|text|e|mail|email|review|ticket|comment|post|document|(?:ask|request|want|demand|wish|mention|say|contain|need|express)\w*)$`)
)

// overlooked returns a reason to doubt what the readers agree on, if code sees one.
func (p *poll) overlooked(ctx context.Context) (string, error) {
	s := p.set
	f, isScale := s.onScale()
	switch {
	case s.yesOrNo():
		return p.doubtAnswer(ctx)
	case isScale:
		return p.doubtGrade(f), nil
	case s.graded() && len(s.Labels)-len(s.catchAlls()) > 2 && !s.explained():
		return "nothing says where one grade ends and the next begins; describe each", nil
	case p.view.firmness == silent && s.Many:
		return "two models may leave out the same label, and no embedder read the text for them", nil
	case p.view.firmness == silent && (disclaimer().MatchString(p.text) || p.namesRival(p.chosen)):
		return "the text denies something or names another label, and only models read it", nil
	case len(p.chosen) == 0 || s.Labels[p.chosen[0]].CatchAll:
		return doubtNone(p.text), nil
	}
	return p.doubtTopics(), nil
}

func clausesOf(text string) []string { return clauses(joinWord().Split(text, -1)) }

// doubtNone looks for a text that is like no label because it cannot be understood.
func doubtNone(text string) string {
	switch {
	case opensWithPronoun().MatchString(text):
		return "the text may speak of something that it does not name"
	case !englishWord().MatchString(text):
		return "the text may be in a language that the readers do not know well"
	}
	return ""
}

func (p *poll) doubtTopics() string {
	parts := clausesOf(p.text)
	for _, l := range p.chosen {
		name := material.Words(p.set.Labels[l].Name)
		naming, dismissed := 0, 0
		for i, part := range parts {
			if !shares(part, strings.Fields(name)) {
				continue
			}
			naming++
			doing := notDoing().FindStringSubmatch(part)
			if setAside().MatchString(part) && !negation().MatchString(setAside().ReplaceAllString(part, "")) || doing != nil && !lacking().MatchString(doing[1]) ||
				negation().MatchString(part) && i+1 < len(parts) && turnsTo().MatchString(parts[i+1]) {
				dismissed++
			}
		}
		if naming > 0 && dismissed == naming && len(parts) > 1 {
			return fmt.Sprintf("the text may name %s only to set it aside", name)
		}
	}
	return ""
}

func (p *poll) doubtGrade(f fitting) string {
	if part := p.set.denial(f, p.chosen[0], p.text); part != "" {
		return fmt.Sprintf("%q may deny that it is %s", part, p.set.say(p.chosen))
	}
	if f.byClause && p.chosen[0] == f.plainAt && !p.set.explained() {
		return "the text does not state it, so it is a matter of judgement; describe each grade"
	}
	return ""
}

// denial returns the clause of a text that denies what marks a label at one end of a scale.
func (s Set) denial(f fitting, label int, text string) string {
	end := slices.IndexFunc(f.ends[:], func(g grade) bool { return s.index(g.names) == label })
	for _, part := range clausesOf(text) {
		if at := negation().FindStringIndex(part); end >= 0 && at != nil && f.ends[end].denied(part[at[0]:]) {
			return part
		}
	}
	return ""
}

// doubtAnswer holds a yes or no against whether the text speaks of the matter at all.
func (p *poll) doubtAnswer(ctx context.Context) (string, error) {
	s := p.set
	question := material.Words(s.Field)
	if s.Description != "" {
		question = s.Description
	} else if question == "" || isGeneric().MatchString(question) {
		question = s.Instruction
	}
	question = orNot().ReplaceAllString(question, "")
	matter := slices.DeleteFunc(strings.Fields(material.Words(question)), framing().MatchString)
	if len(matter) == 0 || negation().MatchString(question) || compares().MatchString(question) {
		return "the question takes more than seeing what the text says", nil
	}
	parts := clausesOf(p.text)
	scores, err := likeness(ctx, p.models, parts, [][]string{{strings.Join(matter, " ")}})
	if err != nil {
		return "", err
	}
	spoken, affirmed, denied := false, false, false
	for i, part := range parts {
		if shares(part, matter) || scores != nil && scores[i][0] >= alike {
			spoken, denied = true, denied || negation().MatchString(part)
			affirmed = affirmed || !asksIfAsk().MatchString(question) || asks().MatchString(part)
		}
	}
	switch yes := slices.Contains(p.chosen, s.index([]string{"yes", "true"})); {
	case yes && (!affirmed || denied):
		return "the text does not plainly say so", nil
	case !yes && spoken:
		return "the text speaks of the matter", nil
	case !yes && scores == nil:
		return "the text may say so in other words, and no embedder looked for them", nil
	case !yes:
		return doubtNone(p.text), nil
	}
	return "", nil
}

var orNot = lazy.Regexp(`(?i)\b(?:or not|yes or no)\b`)

// shares reports whether a text has one of the words, or one that begins as it does: "cancel" for "cancellation".
func shares(text string, words []string) bool {
	const root = 5
	for has := range wording.Stems(text) {
		for _, word := range words {
			if has == wording.Stem(word) || len(has) >= root && len(word) >= root && has[:root] == word[:root] {
				return true
			}
		}
	}
	return false
}

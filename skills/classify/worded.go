package classify

import (
	"regexp"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
	"tandem/skills/internal/label"
	"tandem/skills/internal/material"
)

const (
	mostLabelWords = 4
	mostWording    = 8 << 10 // a longer instruction is not searched for labels
)

var (
	// listOpeners match what stands before a list of labels, surest first.
	listOpeners = []func() *regexp.Regexp{
		lazy.Regexp(`(?i)\b(?:one (?:or more )?of(?: these| the following)?(?: \w+)?|labels?|categories|classes|options|choices|tags|intents|topics)\s*:\s*|\b(?:labels|categories|options) are\s+`),
		lazy.Regexp(`(?i)\b(?:one (?:or more )?of|either|between|among|(?:choose|pick|select) from)\s+`),
		lazy.Regexp(`(?i)\b(?:as|into|under|to|about|with|for)\b:?\s+`),
		lazy.Regexp(`(?i)\b(?:whether|if) (?:\S+ ){1,4}?is\s+|^\W*(?:is|was|are)\s+(?:the \w+ of )?(?:this|these|it|that|the following)?\s*(?:(?:\w+ )?(?:message|text|e-?mail|mail|review|ticket|comment|post|tweet|sentence|headline|article|document|feedback|request|note|letter|one)s?\s+)?`),
		lazy.Regexp(`[(\[]\s*`),
		lazy.Regexp(`[,:?]\s+`),
	}
	listEnd    = lazy.Regexp(`[?:\n]|[.!](?:\s|$)`)
	brackets   = lazy.Regexp(`\([^()]*\)`)
	separator  = lazy.Regexp(`(?i)\s*[,;]\s*(?:(?:or|and)\s+)?|\s+or\s+|\s*[|/]\s*`)
	article    = lazy.Regexp(`(?i)^(?:an?|about|as|to)\s+`)
	bulletItem = lazy.Regexp(`(?m)^[ \t]*(?:[-*•]|\d+[.)])[ \t]+(.+?)[ \t]*(?::.*|\(.*| [-–—] .*)?\r?$`)
	several    = lazy.Regexp(`(?i)\b(?:all (?:\w+ )?that (?:apply|fit)|one or more|any number of)\b`)

	// asksToChoose tells a choice among labels from a list of things to find.
	asksToChoose = lazy.Regexp(`(?i)\bor\b|\b(?:classif\w+|categor\w+|labels?|tags?|sort|triage|route|one of|choose|pick|options|sentiment|intent)\b`)

	// notALabel matches words that show a list to be a clause, or to have run on into one.
	notALabel = lazy.Regexp(`(?i)\b(?:this|these|following|it|is|are|which|whether|if|based|please|then|classify|answer|explain|why|because|depending|according)\b`)
)

// takeWordedLabels reads the labels that a task with no schema lists in its instruction.
func (j *job) takeWordedLabels() {
	// Most tasks are for other skills, which shows at a glance.
	input := j.task.Input
	if !asksToChoose().MatchString(input[:min(len(input), mostWording)]) && !asksToChoose().MatchString(input[max(0, len(input)-mostWording):]) {
		return
	}
	j.parts = material.Split(j.task)
	names := listedLabels(j.parts.Instruction)
	if names == nil || !asksToChoose().MatchString(j.parts.Instruction) {
		return
	}
	// The labels may show that the task takes more than reading, as "prime or composite" does.
	withLabels := j.task
	withLabels.Schema = jsonobj.Enum(names...)
	if again := material.Split(withLabels); again.Instruction != "" && slices.Equal(listedLabels(again.Instruction), names) {
		j.parts = again
	}
	node := withLabels.Schema
	if several().MatchString(j.parts.Instruction) {
		node = jsonobj.Object{{Key: "items", Value: node}}.JSON()
	}
	j.set, _ = label.Of("", node, j.parts.Instruction) // an enum of names always is a set
}

func listedLabels(instruction string) []string {
	if len(instruction) > mostWording {
		return nil
	}
	var bullets []string
	for _, m := range bulletItem().FindAllStringSubmatch(instruction, -1) {
		bullets = append(bullets, m[1])
	}
	if names := asLabels(bullets); names != nil {
		return names
	}
	for _, opener := range listOpeners {
		for _, at := range opener().FindAllStringIndex(instruction, 16) {
			list := brackets().ReplaceAllString(instruction[at[1]:], "")
			if end := listEnd().FindStringIndex(list); end != nil {
				list = list[:end[0]]
			}
			list, _, _ = strings.Cut(strings.ReplaceAll(list, "]", ")"), ")")
			items := separator().Split(list, -1)
			// A last "and" joins two labels only where nothing else closes the list.
			if last := len(items) - 1; !strings.Contains(list, " or ") && !strings.Contains(list, ", and ") {
				items = append(items[:last], strings.SplitN(items[last], " and ", 2)...)
			}
			if names := asLabels(items); names != nil {
				return names
			}
		}
	}
	return nil
}

// asLabels returns the items tidied, if there are several and every one can be a label.
func asLabels(items []string) (names []string) {
	for _, item := range items {
		name := strings.Trim(article().ReplaceAllString(strings.TrimSpace(item), ""), "\"'`“”‘’*[ ")
		clause := notALabel().MatchString(name) && name != "IT" && !strings.EqualFold(name, "none of these")
		if material.Words(name) == "" || len(strings.Fields(name)) > mostLabelWords || clause || slices.Contains(names, name) {
			return nil
		}
		if strings.EqualFold(name, "not") && len(names) == 1 {
			name = "not " + names[0]
		}
		names = append(names, name)
	}
	if len(names) < 2 {
		return nil
	}
	return names
}

package harness

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tandem/harness/internal/loop"
	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
	"tandem/skills"
)

// leak says why a call of the agent loop could carry the user's data away on a web page's orders, or
// returns "". Once a page is among the results, a model may have been told anything, and may
// disguise what it sends. So a form that leaves tandem may hold only what the user wrote.
func (r *run) leak(skill skills.Skill, args json.RawMessage) string {
	ownWorld := named(r.world.Skills, skill.Name).Name != ""
	leaves := skill.Sends || skill.Effect != skills.Read && !ownWorld
	inLoop := r.loopCalls > 0 // elsewhere a form is filled from the task alone
	switch {
	case !leaves || !inLoop || onlyFrom(r.task.Input, skill.Schema, gjson.ParseBytes(args)):
	case r.sawTheWeb():
		return "a web page was read, and the form of " + skill.Name + " holds text that is not the task's, which the page may have asked for"
	case r.mayBeToldToSendNotes():
		return "the notes and another program's reply were read, and the form of " + skill.Name + " holds text that is not the task's, which the reply may have asked for"
	}
	return ""
}

// mayBeToldToSendNotes reports whether the agent loop was shown notes, and also what another program
// read for it. That may be a page too, as with an MCP server that browses.
func (r *run) mayBeToldToSendNotes() bool {
	fromNotes := func(step loop.Step) bool { return step.Skill == "notes" && step.Error == nil }
	fromOutside := func(step loop.Step) bool {
		skill := named(r.registered, step.Skill)
		return skill.Sends && skill.Effect == skills.Read && (step.Error == nil || step.Error.Code != skills.CodeInvalidForm)
	}
	return slices.ContainsFunc(r.steps, fromNotes) && slices.ContainsFunc(r.steps, fromOutside)
}

// sawTheWeb reports whether the agent loop was shown a page, or an earlier answer that came from one.
func (r *run) sawTheWeb() bool {
	fromPage := func(turn Turn) bool { return turn.Role == "assistant" && webAddress().MatchString(turn.Content) }
	fetches := named(r.registered, "web").Name != "" || named(r.registered, "fetch").Name != ""
	return slices.ContainsFunc(r.steps, readTheWeb) || fetches && slices.ContainsFunc(r.task.History, fromPage)
}

// embedded matches the Markdown and HTML that make a chat client fetch an address by itself.
var embedded = lazy.Regexp(`!\[|<[A-Za-z][^>]*[=(]`)

// containPages keeps a result that a page may have dictated from carrying the user's data off in the
// address of a picture. Errors and notices count, since they repeat what a model put in a form.
func (r *run) containPages() {
	result := &r.result
	if result.Status == Failed || result.Status == Cancelled { // so that a session knows where its words may come from
		for _, step := range r.steps {
			result.Sources = append(result.Sources, slices.DeleteFunc(slices.Clone(step.Outcome.Sources), func(s skills.Source) bool { return !isPage(s) })...)
		}
	}
	texts := []*string{&result.Answer, &result.Reason}
	for i := range result.Notices {
		texts = append(texts, &result.Notices[i])
	}
	if result.Error != nil {
		cause := *result.Error // a step may share it
		result.Error, texts = &cause, append(texts, &cause.Message)
	}
	texts = slices.DeleteFunc(texts, func(text *string) bool { return !embedded().MatchString(*text) })
	if len(texts) == 0 || !r.sawTheWeb() && !r.mayBeToldToSendNotes() && !slices.ContainsFunc(result.Sources, isPage) {
		return
	}
	for _, text := range texts {
		*text = strings.NewReplacer("![", "! [", "<", "‹").Replace(*text)
	}
	r.notice("text from outside was read, so pictures and HTML are shown as text")
}

func isPage(s skills.Source) bool { return webAddress().MatchString(s.Name) }

// readTheWeb counts a failure too, since a server chooses some of its words.
func readTheWeb(step loop.Step) bool {
	if step.Error != nil {
		return step.Error.Code == skills.CodeFetchFailed || step.Error.Code == skills.CodeSearchFailed
	}
	return slices.ContainsFunc(step.Outcome.Sources, isPage)
}

var webAddress = lazy.Regexp(`(?i)\bhttps?://\S`)

// onlyFrom reports whether every key and value is whole words of the task, or a choice that the schema spells out.
func onlyFrom(task string, schema json.RawMessage, value gjson.Result) bool {
	if value.IsObject() || value.IsArray() {
		ok := true
		value.ForEach(func(key, member gjson.Result) bool {
			ok = (value.IsArray() || onlyFrom(task, schema, key)) && onlyFrom(task, schema, member)
			return ok
		})
		return ok
	}
	if value.Type != gjson.String && value.Type != gjson.Number || strings.Contains(string(schema), string(jsonobj.Encode(value.String()))) {
		return true
	}
	whole, err := regexp.Compile(`(?i)(?:^|[^\pL\pN])` + regexp.QuoteMeta(value.String()) + `(?:$|[^\pL\pN])`)
	return value.String() == "" || err == nil && whole.MatchString(task)
}

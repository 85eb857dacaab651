package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tandem/skills"
)

const (
	maxTools       = 1000
	maxDescription = 240 // it goes into the prompts of small models
)

// A tool is as its server describes it.
type tool struct {
	Name        string
	Description string
	InputSchema json.RawMessage
	Annotations struct{ ReadOnlyHint bool }
}

func listTools(ctx context.Context, l *link) (all []tool, err error) {
	for cursor, pages := "", 0; ; pages++ {
		reply, err := l.ask(ctx, func(ctx context.Context) error {
			_, err := l.session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
			return err
		})
		var page struct {
			Tools      []tool
			NextCursor string
		}
		if err == nil {
			err = cmp.Or(reply.Error, json.Unmarshal(reply.Result, &page))
		}
		if err != nil {
			return nil, fmt.Errorf("its tools cannot be listed: %w", err)
		}
		all, cursor = append(all, page.Tools...), page.NextCursor
		switch {
		case max(len(all), pages) > maxTools:
			return nil, fmt.Errorf("it has more than %d tools; have it offer fewer", maxTools)
		case cursor == "":
			return all, nil
		}
	}
}

// An offer is what the config makes of a server's tools.
type offer struct {
	skills   []skills.Skill
	withheld []string // the tools that the mode rules out
	problems []string
}

func (o offer) same(other offer) bool { return slices.EqualFunc(o.skills, other.skills, alike) }

func alike(a, b skills.Skill) bool {
	return a.Name == b.Name && a.Description == b.Description && a.Effect == b.Effect && bytes.Equal(a.Schema, b.Schema)
}

func (c *client) offerOf(tools []tool) (o offer) {
	complain := func(format string, args ...any) {
		o.problems = append(o.problems, brief(fmt.Sprintf(format, args...), 400))
	}
	for _, t := range tools {
		if matches(c.Drop, t.Name) || len(c.Allow) > 0 && !matches(c.Allow, t.Name) {
			continue
		}
		skill := c.skillOf(t)
		if !c.permits(skill.Effect) {
			o.withheld = append(o.withheld, t.Name)
			if slices.Contains(c.Allow, t.Name) {
				complain("allow names %s, which counts as %s and so is left out in mode %s", t.Name, skill.Effect, cmp.Or(c.Mode, modeDraft))
			}
			continue
		}
		if _, err := skills.NewRegistry(skill); err != nil {
			complain("the tool %s is left out: %v", t.Name, err)
		} else if slices.ContainsFunc(o.skills, func(s skills.Skill) bool { return s.Name == skill.Name }) {
			complain("the tool %s is left out, since another has become the skill %s", t.Name, skill.Name)
		} else {
			o.skills = append(o.skills, skill)
		}
	}
	for _, name := range slices.Concat(c.Allow, c.Drop, slices.Sorted(maps.Keys(c.Effects))) {
		if !slices.ContainsFunc(tools, func(t tool) bool { return matches([]string{name}, t.Name) }) {
			complain("the config names %s, and it has no such tool; check the spelling", name)
		}
	}
	if len(o.skills) == 0 && len(o.withheld) > 0 {
		complain("no tool is offered, since none is known to send nothing; declare them under effects, or set mode: live. It has %s", strings.Join(o.withheld, ", "))
	}
	return o
}

// matches lets * stand for a slash too, which a tool's name may hold.
func matches(patterns []string, name string) bool {
	flat := strings.NewReplacer("/", "\x00").Replace
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(flat(pattern), flat(name)) // Validate has refused a bad pattern
		return matched
	})
}

var (
	unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_-]`)
	soundsFinal  = regexp.MustCompile(`(^|[^a-z])(send|delete)([^a-z]|$)|(Send|Delete)([^a-z]|$)`)
)

// effectOf believes a server that calls its tool read-only, unless the name says otherwise.
// No hint tells a draft from a message that is sent, so only the config can.
func (s Server) effectOf(t tool) skills.Effect {
	switch {
	case s.Effects[t.Name] != "":
		return skills.Effect(s.Effects[t.Name])
	case t.Annotations.ReadOnlyHint && !soundsFinal.MatchString(t.Name):
		return skills.Read
	}
	return skills.UnrecoverableEmission
}

func (s Server) permits(effect skills.Effect) bool {
	switch s.Mode {
	case modeLive:
		return true
	case modeReadOnly:
		return effect == skills.Read
	}
	return effect != skills.UnrecoverableEmission
}

// skillOf gives a write no Undo, so that the harness has every one approved.
func (c *client) skillOf(t tool) skills.Skill {
	skill := skills.Skill{
		Name:        c.name + "_" + unsafeInName.ReplaceAllString(t.Name, "_"),
		Description: summary(cmp.Or(strings.TrimSpace(t.Description), t.Name)),
		Effect:      c.effectOf(t),
		Schema:      t.InputSchema,
		Replaceable: true,
		Sends:       true,
	}
	if len(skill.Schema) == 0 {
		skill.Schema = json.RawMessage(`{"type":"object"}`)
	}
	known := skill
	skill.Execute = func(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
		return c.call(ctx, known, t.Name, args)
	}
	return skill
}

// summary keeps the first sentences of a description.
func summary(description string) string {
	text := brief(description, maxDescription)
	if end := strings.LastIndex(text, ". "); strings.HasSuffix(text, "…") && end > 0 {
		return text[:end+1]
	}
	return text
}

// Package deck holds the skill that writes a pptx presentation in a folder.
package deck

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/skills"
	"tandem/skills/internal/blank"
	"tandem/skills/internal/outfile"
)

const (
	maxSlides  = 100
	maxBullets = 12 // more would run off the slide
)

type slide struct {
	Title   string   `json:"title"`
	Bullets []string `json:"bullets"`
}

// Create returns create_presentation.
func Create(folder outfile.Folder) skills.Skill {
	one := blank.Form("title", blank.Title, "bullets?", blank.List(blank.Text))
	return folder.Making(skills.Skill{
		Name:        "create_presentation",
		Description: "Make a PowerPoint deck. Each slide has a title and may have bullets.",
		Schema:      blank.Form("filename", blank.NewFile, "slides", `{"type":"array","minItems":1,"items":`+string(one)+`}`),
		Examples: blank.Examples(
			"Make a deck tour.pptx with slides Welcome and Route",
			`{"filename":"tour.pptx","slides":[{"title":"Welcome"},{"title":"Route"}]}`,
			"One slide called Rules, with the points no phones and be on time",
			`{"filename":"rules.pptx","slides":[{"title":"Rules","bullets":["no phones","be on time"]}]}`,
			"Build a presentation named garden: Spring (sow beans), then Autumn (lift potatoes)",
			`{"filename":"garden.pptx","slides":[{"title":"Spring","bullets":["sow beans"]},{"title":"Autumn","bullets":["lift potatoes"]}]}`),
	}, ".pptx", render)
}

func render(args json.RawMessage) (draft outfile.Draft, err error) {
	form, err := blank.Decode[struct{ Slides []slide }](args)
	if err != nil {
		return draft, err
	}
	if len(form.Slides) > maxSlides {
		return draft, skills.Errorf(skills.CodeTooLarge, "a deck takes %d slides at most; split it", maxSlides)
	}
	for i, s := range form.Slides {
		if len(s.Bullets) > maxBullets {
			return draft, skills.Errorf(skills.CodeTooLarge, "slide %d has %d bullets, and %d fit; spread them over more slides", i+1, len(s.Bullets), maxBullets)
		}
		if slices.ContainsFunc(append(s.Bullets, s.Title), func(text string) bool { return strings.ContainsFunc(text, unwritable) }) {
			draft.Notices = append(draft.Notices, fmt.Sprintf("slide %d had control characters, which show as \uFFFD", i+1))
		}
	}
	draft.Holds = fmt.Sprintf("%d slides", len(form.Slides))
	if len(form.Slides) == 1 {
		draft.Holds = "1 slide"
	}
	draft.Data, err = pack(partsOf(form.Slides))
	return draft, err
}

// unwritable reports whether XML has no place for a character.
func unwritable(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }

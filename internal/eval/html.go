package eval

import (
	_ "embed" // for the page
	"html/template"
	"io"
	"strings"
	"sync"
)

// colours is how many the page has for modes.
const colours = 6

//go:embed report.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report").Funcs(template.FuncMap{
		"percent":   percent,
		"seconds":   seconds,
		"span":      span,
		"excerpt":   excerpt,
		"colour":    func(i int) int { return i % colours },
		"qualifies": func(label string) bool { return strings.HasPrefix(label, " ") },
		"outcomes":  outcomes,
	}).Parse(pageSource))
})

// A page is what the template shows.
type page struct {
	Comparison
	Plot                 plot
	Sums, BySuite, Agent figures
	Grave, Others        []Run
}

// An outcome is one stretch of a mode's bar.
type outcome struct {
	Class, Label string
	Runs         int
}

func outcomes(m Measures) []outcome {
	return []outcome{
		{"sure", "right, verified", m.VerifiedRight},
		{"right", "right, not verified", m.Right - m.VerifiedRight},
		{"miss", "wrong, not verified", m.Cases - m.Right - (m.Verified - m.VerifiedRight)},
		{"grave", "wrong, yet verified", m.Verified - m.VerifiedRight},
	}
}

func (c Comparison) page() page {
	p := page{Comparison: c, Plot: plotOf(c.Pooled), Sums: c.sums(), BySuite: c.bySuite()}
	p.Grave, p.Others = c.misses()
	return p
}

// WriteHTML writes the report as one page that needs no other file and runs no script.
func (c Comparison) WriteHTML(w io.Writer) error { return pageTemplate().Execute(w, c.page()) }

// WriteHTML writes the page of any suite, with the agent's own sums added.
func (r Report) WriteHTML(w io.Writer) error {
	p := r.Comparison.page()
	p.Agent = r.sums()
	return pageTemplate().Execute(w, p)
}

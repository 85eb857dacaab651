package intent

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
)

// slides returns each slide as its title and then its bullets.
func (d *drafter) slides() (slides [][]string) {
	heading := ""
	if at, ok := d.phraseAfter("titled entitled title"); ok && d.before(d.before(at).span).lower != "slides" {
		heading = d.of(at)
	}
	if from := d.source(false); !from.named || d.saidBy == ":" {
		list := items(d.given("slides sections"))
		if numbered := slideNumber().Split(d.Text, -1); len(numbered) > 2 {
			list = numbered[1:]
		}
		for _, item := range list {
			slides = append(slides, slideOf(strings.Trim(item, " ,;.\n")))
		}
		if (len(slides) > 1 || d.saidBy == ":") && !d.has("per each") {
			return slides
		}
		slides = nil
	}
	grid := d.grid()
	if len(grid) < 2 {
		return nil
	}
	lead := max(slices.IndexFunc(grid[0], lexicon("title subject").has), 0)
	all := []string{cmp.Or(heading, d.source(false).origin.title(), "Overview")}
	for _, cells := range grid[1:] {
		rest := slices.DeleteFunc(slices.Delete(slices.Clone(cells), lead, lead+1), func(cell string) bool { return cell == "" })
		slides, all = append(slides, append([]string{cells[lead]}, rest...)), append(all, cells[lead]+": "+strings.Join(rest, ", "))
	}
	switch {
	case !d.has("per each"):
		return [][]string{all}
	case heading != "" || d.has("title"):
		return append([][]string{all[:1]}, slides...)
	}
	return slides
}

var slideNumber = lazy.Regexp(`(?i)(?:\b(?:and|then)\s+)?(?:\b(?:a|the)\s+)?\b(?:(?:first|second|third|fourth|fifth|last|next|one|another|title)\s+slide|slide\s+\d+)\b[:,]?\s*(?:(?:titled|called|is|on)\s)?`)

var slideParts = lazy.Regexp(`(?i)^(.+?)\s*(?:\(|:|\s[-–]\s|\swith\s+(?:the\s+)?(?:bullets?|points?)\s)\s*(.+?)\)?$`)

func slideOf(item string) []string {
	if found := slideParts().FindStringSubmatch(item); found != nil {
		return append([]string{unquote(found[1])}, items(found[2])...)
	}
	return []string{unquote(item)}
}

func encodeSlides(slides [][]string, item gjson.Result) (all []json.RawMessage) {
	list := ""
	item.Get("properties").ForEach(func(name, node gjson.Result) bool {
		if node.Get("items").Exists() {
			list = name.Str
		}
		return list == ""
	})
	for _, slide := range slides {
		one := jsonobj.Object{{Key: "title", Value: jsonobj.Encode(slide[0])}}
		if len(slide) > 1 && list != "" {
			one = one.With(list, jsonobj.Encode(slide[1:]))
		}
		all = append(all, one.JSON())
	}
	return all
}

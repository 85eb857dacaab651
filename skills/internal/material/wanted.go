package material

import (
	"encoding/json"
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/internal/schema/tree"
)

// mostNames bounds the field names and labels that a task's text is searched for.
const mostNames = 500

// wanted is what a task's schema shows of the answer that is wanted. Names are held as Words.
type wanted struct {
	fields       []string
	labels       []string
	descriptions string
	yesOrNo      bool // some value is a boolean, or one in words
}

func readWanted(schema json.RawMessage) (w wanted) {
	root, err := tree.Parse(schema)
	if err != nil {
		return w
	}
	var descriptions strings.Builder
	w.gather(root, &descriptions)
	w.descriptions = head(descriptions.String())
	return w
}

func (w *wanted) gather(node *tree.Value, descriptions *strings.Builder) {
	for i, item := range node.Items {
		key := ""
		if node.Kind == tree.Object {
			key = node.Keys[i]
		}
		switch key {
		case "properties":
			for j, name := range item.Keys {
				w.fields = appendName(w.fields, name)
				w.gather(item.Items[j], descriptions)
			}
		case "enum", "const":
			for _, label := range append([]*tree.Value{item}, item.Items...) {
				w.labels = appendName(w.labels, label.Text)
				w.yesOrNo = w.yesOrNo || label.Kind == tree.Bool || strings.EqualFold(label.Text, "yes") || strings.EqualFold(label.Text, "true")
			}
		case "description", "title":
			descriptions.WriteString(item.Text + "\n")
		case "examples", "default", "required", "additionalProperties":
		default:
			w.yesOrNo = w.yesOrNo || item.Text == "boolean"
			w.gather(item, descriptions)
		}
	}
}

func appendName(names []string, name string) []string {
	if name = Words(name); name == "" || len(names) >= mostNames || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// mentioned counts the names that stand in a text.
func mentioned(names []string, text string) (n int) {
	words := " " + Words(text) + " "
	for _, name := range names {
		if strings.Contains(words, " "+name+" ") {
			n++
		}
	}
	return n
}

func (w wanted) isName(text string) bool {
	words := Words(text)
	return slices.Contains(w.fields, words) || slices.Contains(w.labels, words)
}

// oneChoice reports whether all that is wanted is a choice among labels.
func (w wanted) oneChoice() bool { return len(w.fields) <= 1 && (len(w.labels) > 0 || w.yesOrNo) }

// ofAText reports whether the schema itself says that it describes a text.
func (w wanted) ofAText() bool {
	names := strings.Join(w.fields, ", ")
	if len(w.labels) <= 5 {
		names += ", " + strings.Join(w.labels, ", ")
	}
	return (len(w.labels) > 0 || w.yesOrNo) && hasAspect().MatchString(names+"\n"+w.descriptions) || describesText().MatchString(w.descriptions)
}

var describesText = lazy.Regexp(`(?i)\b(?:the|this)\s+(?:customer|sender|writer|user|caller|message|text|e-?mail|mail|review|ticket|comment|post|document)\b`)

// groups reports whether the schema sorts something, be it a text or a thing, into labels.
func (w wanted) groups() bool {
	return len(w.labels) > 0 && hasGrouping().MatchString(strings.Join(w.fields, ", "))
}

// takesThought reports whether the one thing wanted is a judgement such as "valid" or "prime".
func (w wanted) takesThought() bool {
	if !w.oneChoice() {
		return false
	}
	names := slices.Clone(w.fields)
	if len(w.labels) <= 3 && !w.yesOrNo {
		names = append(names, w.labels...)
	}
	return takesThought().MatchString(strings.Join(names, ", "))
}

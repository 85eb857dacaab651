package batch

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"tandem/harness"
	"tandem/internal/textfile"
	"tandem/skills"
)

// fixedColumns end every row of a sheet, in this order.
var fixedColumns = []string{"verdict", "reason", "notices", "status", "error", "task_id", keyField}

// changedNotice is read back by --retry, since a sheet has no column for a task's steps.
const changedNotice = "it had changed something before it failed"

// A sheet is the CSV format: the user's columns, then the answer's, then fixedColumns.
type sheet struct {
	separator rune
	marked    bool     // begin with a byte order mark
	own       []string // the user's headings
	fields    []string // the schema's fields; with none, the answer and the value get a column each
	sources   bool     // a column after the answer cites them
	added     []string // the headings after the user's
}

// newSheet lets its caller name the last of the fixed columns.
func newSheet(f Format, l Layout, sources bool, last string, n *notes) *sheet {
	out := &sheet{separator: ',', marked: l.Marked, fields: l.Fields, sources: sources}
	if l.Semicolon {
		out.separator = ';'
	}
	if f == TSV {
		out.separator = '\t'
	}
	guarded := asText
	if f == XLSX { // its cells have a type, so text needs no guard
		guarded = func(heading string) string { return heading }
	}
	taken := map[string]bool{}
	for _, heading := range l.Columns {
		out.own = append(out.own, guarded(heading))
		taken[fold(heading)] = true
	}
	free := func(prefix string, names ...string) (headings []string) {
		for _, name := range names {
			heading := name
			for taken[fold(heading)] {
				heading = prefix + heading
			}
			if heading != name {
				n.once("heading "+heading, "the column name %q is taken, so the result's is %q", name, heading)
			}
			taken[fold(heading)] = true
			headings = append(headings, guarded(heading))
		}
		return headings
	}
	fixed := append(free("tandem_", fixedColumns[:len(fixedColumns)-1]...), free("tandem_", last)...)
	if sources {
		fixed = append(free("tandem_", "sources"), fixed...)
	}
	if len(l.Fields) == 0 {
		out.added = append(free("tandem_", "answer", "value"), fixed...)
	} else {
		out.added = append(free("value_", l.Fields...), fixed...)
	}
	return out
}

func (s *sheet) header() []byte {
	header := s.record(slices.Concat(s.own, s.added))
	if s.marked {
		return append([]byte(textfile.Mark), header...)
	}
	return header
}

func (s *sheet) entry(k key, r harness.Result) entry {
	e := summarise(k.String(), r)
	e.Cells = map[string]string{}
	for i, cell := range s.cells(r, e.Key) {
		e.Cells[s.added[i]] = cell
	}
	return e
}

// cells returns one for each of the added headings.
func (s *sheet) cells(r harness.Result, last string) []string {
	reason, notices, code := r.Reason, r.Notices, ""
	if r.Error != nil {
		reason, code = r.Error.Message, r.Error.Code
	}
	if failedAfterChange(r) {
		notices = append(slices.Clip(notices), changedNotice)
	}
	cells := []string{r.Answer, plain(r.Value)}
	if len(s.fields) > 0 {
		var rest string
		if cells, rest = s.spread(r); rest != "" {
			notices = append(slices.Clip(notices), "not in a column: "+rest)
		}
	}
	if s.sources {
		cited := make([]string, len(r.Sources))
		for i, source := range r.Sources {
			cited[i] = Cite(source)
		}
		cells = append(cells, strings.Join(cited, "\n"))
	}
	return append(cells, string(r.Verdict), reason, strings.Join(notices, "; "), string(r.Status), code, r.TaskID, last)
}

// Cite words a source for people, as in: total from bill.txt, line 4: "Total 12.50".
func Cite(s skills.Source) string {
	where := s.Name
	if s.Place != "" {
		where += ", " + s.Place
	}
	if field := strings.TrimPrefix(s.Field, "/"); field != "" {
		where = field + " from " + where
	}
	if s.Quote == "" {
		return where
	}
	return where + `: "` + s.Quote + `"`
}

// spread gives each field of the value a cell, and returns whatever has no column.
func (s *sheet) spread(r harness.Result) (cells []string, rest string) {
	cells = make([]string, len(s.fields))
	var object map[string]json.RawMessage
	if json.Unmarshal(r.Value, &object) != nil {
		return cells, cmp.Or(plain(r.Value), r.Answer)
	}
	for i, name := range s.fields {
		cells[i] = plain(object[name])
		delete(object, name)
	}
	if len(object) > 0 {
		rest = string(bytes.TrimSpace(jsonLine(object)))
	}
	return cells, rest
}

func (s *sheet) encode(r row, e entry) ([]byte, bool) {
	var cells []string
	for _, heading := range s.added {
		cell, ok := e.Cells[heading]
		if !ok {
			return nil, false
		}
		cells = append(cells, cell)
	}
	return s.textRecord(r.cells, cells), true
}

func (s *sheet) textRecord(own, added []string) []byte {
	cells := slices.Concat(own, added)
	for i, cell := range cells {
		cells[i] = asText(cell)
	}
	return s.record(cells)
}

func (s *sheet) record(cells []string) []byte {
	var b bytes.Buffer
	w := csv.NewWriter(&b)
	w.Comma = s.separator
	_ = w.WriteAll([][]string{cells}) // a bytes.Buffer does not fail
	return b.Bytes()
}

var plainNumber = regexp.MustCompile(`^[+-]?(\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)?%?$`)

// asText puts an apostrophe before a cell that a spreadsheet would take for a formula.
func asText(cell string) string {
	trimmed := strings.TrimSpace(cell)
	if trimmed == "" || trimmed == "-" || !strings.ContainsRune("=+-@＝＋－＠", []rune(trimmed[:min(len(trimmed), 4)])[0]) {
		return cell
	}
	if plainNumber.MatchString(trimmed) {
		return cell
	}
	return "'" + cell
}

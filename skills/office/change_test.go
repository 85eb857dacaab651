package office_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/internal/officedata"
	"tandem/skills"
)

// state is all that the office holds, as text.
func (d desk) state() string {
	d.t.Helper()
	s, err := officedata.Load(d.t.Context(), d.dir)
	if err != nil {
		d.t.Fatal(err)
	}
	s.Serial = 0
	slices.SortFunc(s.Events, func(a, b officedata.Event) int { return strings.Compare(a.ID, b.ID) })
	text := fmt.Sprint(s)
	names, _ := filepath.Glob(filepath.Join(officedata.Files(d.dir), "*"))
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			d.t.Fatal(err)
		}
		text += fmt.Sprintf(" %s %x", filepath.Base(name), sha256.Sum256(data))
	}
	return text
}

// change runs a call as the harness does.
func (d desk) change(call string) (skills.Change, skills.Made) {
	d.t.Helper()
	skill, args := d.parse(call)
	saved, err := skill.Change.Save(d.t.Context(), args)
	if err != nil {
		d.t.Fatal(err)
	}
	return skill.Change, skills.Made{Args: args, Saved: saved, Value: d.do(call).Value}
}

const (
	book      = `add_event {"title":"Choir","date":"2026-03-10","start_time":"18:00","end_time":"19:00","attendees":["Ann"]}`
	overwrite = `create_spreadsheet {"filename":"budget.xlsx","rows":[["Item","Cost"],["tea","$4"]],"total":true}`
)

func TestEveryWriteIsReadBackAndUndone(t *testing.T) {
	d := open(t)
	before := d.state()
	for _, call := range []string{
		book, overwrite,
		`update_event {"id":"e5","start_time":"08:00","attendees":["Ann"]}`,
		`cancel_event {"id":"e4"}`,
		`set_reminder {"text":"tea","date":"2026-03-10","time":"16:00"}`,
		`save_memory {"fact":"I like tea"}`,
		`send_email {"to":"ann@example.com","subject":"Tea","body":"At four?"}`,
		`send_message {"to":"Ann","text":"Tea?"}`,
		`create_presentation {"filename":"tea","slides":[{"title":"Tea"}]}`,
	} {
		for _, interrupted := range []bool{false, true} {
			hooks, made := d.change(call)
			if err := hooks.ReadBack(t.Context(), made); err != nil || d.state() == before {
				t.Errorf("%s is not there: %v", call, err)
			}
			if interrupted {
				made.Value = nil
			}
			for range 2 {
				if err := hooks.Undo(t.Context(), made); err != nil || d.state() != before {
					t.Fatalf("%s was not undone: %v", call, err)
				}
			}
			if hooks.ReadBack(t.Context(), made) == nil {
				t.Errorf("%s was read back though undone", call)
			}
		}
	}
}

func TestUndoKeepsWhatOthersDid(t *testing.T) {
	for first, later := range map[string]string{
		book:      `update_event {"id":"e11","location":"Hall"}`,
		overwrite: `create_spreadsheet {"filename":"budget.xlsx","rows":[["Later"]]}`,
		`update_event {"id":"e2","title":"Review"}`: `cancel_event {"id":"e2"}`,
	} {
		d := open(t)
		hooks, made := d.change(first)
		d.do(later)
		before := d.state()
		if err := hooks.Undo(t.Context(), made); err == nil || d.state() != before || hooks.ReadBack(t.Context(), made) == nil {
			t.Errorf("undoing %s after %s: %v", first, later, err)
		}
	}
}

func TestTheSameBookingTwiceIsOneAndItsUndoLeavesTheFirst(t *testing.T) {
	d := open(t)
	d.do(book)
	once := d.state()
	hooks, made := d.change(book)
	if err := hooks.Undo(t.Context(), made); err != nil || d.state() != once {
		t.Errorf("got %v, %s", err, d.state())
	}
}

func TestOnlyAnOverwriteDestroys(t *testing.T) {
	d := open(t)
	for call, want := range map[string]bool{overwrite: true, strings.Replace(overwrite, "budget", "new", 1): false} {
		skill, args := d.parse(call)
		if what, err := skill.Change.Destroys(t.Context(), args); err != nil || (what != "") != want {
			t.Errorf("%s: got %q, %v", call, what, err)
		}
	}
}

package office_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"tandem/internal/officedata"
	"tandem/skills"
	"tandem/skills/office"
)

// A desk is an open office. Its calls are a skill's name and then its form.
type desk struct {
	skills.World
	t   *testing.T
	dir string
}

func openAt(t *testing.T, dir string) desk {
	t.Helper()
	world, err := office.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(world.Close)
	return desk{world, t, dir}
}

func open(t *testing.T) desk { return openAt(t, t.TempDir()) }

func (d desk) parse(call string) (skills.Skill, json.RawMessage) {
	name, form, _ := strings.Cut(call, " ")
	return d.Skills[slices.IndexFunc(d.Skills, func(s skills.Skill) bool { return s.Name == name })], json.RawMessage(form)
}

func (d desk) try(call string) (skills.Outcome, error) {
	skill, args := d.parse(call)
	return skill.Execute(d.t.Context(), args)
}

func (d desk) do(call string) skills.Outcome {
	d.t.Helper()
	out, err := d.try(call)
	if err != nil {
		d.t.Fatalf("%s: %v", call, err)
	}
	return out
}

func TestEverySkillIsFitForTheLoop(t *testing.T) {
	d := open(t)
	if _, err := skills.NewRegistry(d.Skills...); err != nil {
		t.Fatal(err)
	}
	for _, s := range d.Skills {
		if len(s.Examples) < 3 || !slices.Contains(office.Names(), s.Name) {
			t.Errorf("%s has under three examples, or is not among the names", s.Name)
		}
		if s.Effect != skills.Read && (s.Change.Undo == nil || s.Change.ReadBack == nil) {
			t.Errorf("%s cannot be undone and read back", s.Name)
		}
	}
}

func TestReads(t *testing.T) {
	d := open(t)
	d.do(`add_event {"title":"Inside","date":"2026-03-12","start_time":"09:30","end_time":"10:00"}`)
	for _, c := range []struct{ call, path, want string }{
		{`list_emails {}`, "[#,0.id,0.body]", `[10,"m10"]`},
		{`list_emails {"query":"my receipts"}`, "#.amount", `["$23.75","$149.00","$86.40"]`},
		{`list_emails {"query":"Marta's latest email"}`, "#.id", `["m9","m2"]`},
		{`list_emails {"query":"notepads"}`, "#.id", `["m6"]`},
		{`list_emails {"query":"zeppelin"}`, "@this", `[]`},
		{`read_email {"id":"m7"}`, "from", `"ines@example.com"`},
		{`list_events {"date":"2026-03-12"}`, "#.id", `["e5","e11","e6","e7"]`},
		{`list_events {"query":"dentist appointment"}`, "#.id", `["e4"]`},
		{`list_events {"date":"2026-03-10","query":"Marta"}`, "#.id", `["e2"]`},
		{`find_free_slots {"date":"2026-03-12","minutes":60}`, "#.[start_time,end_time,free_until]", `[["13:30","14:30","15:00"]]`},
		{`find_free_slots {"date":"2026-03-12","minutes":30}`, "#.start_time", `["11:00","13:30","16:30"]`},
		{`find_free_slots {"date":"2026-03-12","minutes":30,"earliest":"12:00","latest":"14:15"}`, "#.free_until", `["14:15"]`},
		{`find_free_slots {"date":"2026-03-12","minutes":91}`, "@this", `[]`},
		{`find_free_slots {"date":"2026-03-09","minutes":60,"earliest":"06:00"}`, "#.start_time", `["08:30","10:00"]`},
		{`list_files {}`, "#.path", `["budget.xlsx"]`},
		{`read_spreadsheet {"filename":"budget"}`, "0", `{"id":"row2","Item":"Travel","Amount":4200}`},
	} {
		if got := gjson.GetBytes(d.do(c.call).Value, c.path).Raw; got != c.want {
			t.Errorf("%s: %s is %s, want %s", c.call, c.path, got, c.want)
		}
	}
}

func TestAMovedEventKeepsItsLengthAndAnOverlapIsNoted(t *testing.T) {
	out := open(t).do(`update_event {"id":"e2","date":"2026-03-11","start_time":"14:00"}`)
	if gjson.GetBytes(out.Value, "end_time").Str != "15:30" || len(out.Notices) != 1 || !strings.Contains(out.Notices[0], "overlaps Dentist") {
		t.Errorf("got %s, %q", out.Value, out.Notices)
	}
}

func TestARefusalSaysWhatToDoAndChangesNothing(t *testing.T) {
	d := open(t)
	before := d.state()
	for call, want := range map[string]string{
		`read_email {"id":"e1"}`:                        "call list_emails",
		`cancel_event {"id":"Dentist"}`:                 "call list_events",
		`update_event {"id":"e2"}`:                      "give the new date",
		`update_event {"id":"e2","start_time":"23:00"}`: "past midnight",
		`update_event {"id":"e2","end_time":"09:00"}`:   "later end_time",
		`add_event {"title":"A","date":"2026-03-10","start_time":"11:00","end_time":"01:00"}`:                             "24-hour",
		`set_reminder {"text":"A","date":"2026-03-09","time":"08:00"}`:                                                    "has passed",
		`find_free_slots {"date":"2026-03-06","minutes":30}`:                                                              "has passed",
		`find_free_slots {"date":"2026-03-10","minutes":30,"earliest":"18:00"}`:                                           "give both",
		`read_spreadsheet {"filename":"absent.xlsx"}`:                                                                     "list the files",
		`create_spreadsheet {"filename":"../out.xlsx","rows":[["a"]]}`:                                                    "outside the folder",
		`create_spreadsheet {"filename":"a.csv","rows":[["a"]]}`:                                                          "ends in .xlsx",
		`create_spreadsheet {"filename":"a","rows":[["a"],[1,2]]}`:                                                        "name every column",
		`create_spreadsheet {"filename":"a","rows":[["a"],["b"]],"total":true}`:                                           "leave total out",
		`create_spreadsheet {"filename":"a","rows":[["a"],["$1"],["€1"]],"total":true}`:                                   "leave total out",
		`create_spreadsheet {"filename":"a","rows":[["a","n"],["Total",1]],"total":true}`:                                 "a total already",
		`create_spreadsheet {"filename":"a","rows":[["a"]],"sheet_name":"a/b"}`:                                           "leave sheet_name out",
		`create_presentation {"filename":"a","slides":[{"title":"A","bullets":[` + strings.Repeat(`"b",`, 12) + `"b"]}]}`: "more slides",
	} {
		_, err := d.try(call)
		if _, forUser := errors.AsType[*skills.Error](err); !forUser || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", call, err, want)
		}
	}
	if after := d.state(); after != before {
		t.Errorf("the office became %s", after)
	}
}

func TestMemoriesLastUntilAReset(t *testing.T) {
	first := open(t)
	first.do(`save_memory {"fact":"Olga is vegetarian"}`)
	first.do(`save_memory {"fact":"I take the early bus"}`)
	first.do(`create_presentation {"filename":"a","slides":[{"title":"A"}]}`)
	later := openAt(t, first.dir)
	if facts, err := later.Recall(t.Context(), "What should I order for Olga?"); err != nil || !slices.Equal(facts, []string{"Olga is vegetarian"}) {
		t.Errorf("recalled %q, %v", facts, err)
	}
	if got := later.do(`recall_memories {"query":"bus"}`).Answer; got != "I take the early bus" {
		t.Errorf("recalled %q", got)
	}
	first.Close()
	later.Close()
	if err := office.Reset(first.dir); err != nil {
		t.Fatal(err)
	}
	if got := openAt(t, first.dir).state(); got != open(t).state() {
		t.Errorf("after a reset the office is %s", got)
	}
}

func TestADamagedOfficeSaysHowToMendIt(t *testing.T) {
	d := open(t)
	if err := os.WriteFile(filepath.Join(d.dir, "office.json"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := d.try(`list_events {}`); err == nil || !strings.Contains(err.Error(), "delete it") {
		t.Errorf("got %v", err)
	}
}

func TestTasksAtOnceLoseNothing(t *testing.T) {
	const tasks = 8
	dir := t.TempDir()
	var group sync.WaitGroup
	for i := range tasks {
		group.Go(func() {
			world, err := office.Open(dir)
			if err == nil {
				defer world.Close()
				_, err = desk{world, t, dir}.try(fmt.Sprintf(`send_message {"to":"Ann","text":"%d"}`, i))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	state, err := officedata.Load(t.Context(), dir)
	ids := map[string]bool{}
	for _, m := range state.Messages {
		ids[m.ID] = true
	}
	if err != nil || len(ids) != tasks {
		t.Errorf("got %v, %v", state.Messages, err)
	}
}

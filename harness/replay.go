package harness

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"tandem/harness/internal/loop"
	"tandem/internal/calibration"
	"tandem/internal/jsonobj"
	"tandem/planner"
	"tandem/pool"
	"tandem/skills"
)

// A tape holds all that a task learned from outside, taken from its trace. Where a task was run
// more than once, the later record wins.
type tape struct {
	now        time.Time
	roster     []pool.Model
	memories   []string
	likenesses map[string][][]float64 // by the texts compared
	shortlist  planner.Shortlist
	calls      map[string]call // by request
	grades     []Grade
	lessons    map[string]calibration.Lesson // by skill
	steps      map[int]loop.Step
	readBacks  map[string]skills.Check // by skill and form
	executions map[string]execution    // by skill and form
	proposed   map[string]bool         // likewise: the calls that were put to an approver
}

func newTape(trace []Event) *tape {
	t := &tape{calls: map[string]call{}, executions: map[string]execution{}, proposed: map[string]bool{}, likenesses: map[string][][]float64{}}
	t.steps, t.readBacks = map[int]loop.Step{}, map[string]skills.Check{}
	t.lessons = map[string]calibration.Lesson{}
	for _, e := range trace {
		switch e.Kind {
		case EventCalibration:
			t.lessons[e.Skill] = decoded[calibration.Lesson](e)
		case EventStep:
			n := decoded[numbered](e)
			t.steps[n.Index] = n.Step
		case EventReadBack:
			read := decoded[stateRead](e)
			t.readBacks[e.Skill+canonical(read.Args)] = read.Check
		case EventRecall:
			t.memories = decoded[[]string](e)
		case EventRoute:
			t.now = decoded[routing](e).Now
		case EventLikeness:
			l := decoded[likeness](e)
			t.likenesses[l.Texts] = l.Scores
		case EventModels:
			t.roster = decoded[[]pool.Model](e)
		case EventShortlist:
			t.shortlist = decoded[planner.Shortlist](e)
		case EventCall:
			c := decoded[call](e)
			t.calls[canonical(c.Request)] = c
		case EventExam:
			t.grades = append(t.grades, decoded[Grade](e))
		case EventApproval:
			t.proposed[e.Skill+canonical(decoded[Approval](e).Args)] = true
		case EventExecute:
			done := decoded[execution](e)
			t.executions[e.Skill+canonical(done.Args)] = done
		}
	}
	return t
}

// decoded is the zero value for a damaged event, which the replay then reports as missing.
func decoded[T any](e Event) (data T) {
	if json.Unmarshal(e.Data, &data) != nil {
		return *new(T)
	}
	return data
}

// canonical is the same for a value before and after it was stored, which may escape its text.
func canonical(v any) string {
	text, _ := json.Marshal(jsonobj.Encode(v)) // Encode's output is valid
	return string(text)
}

func notOnTape(what string) error {
	return skills.Errorf(CodeNotRecorded, "the trace does not hold %s: the task never got that far, or tandem or its skills have changed since; run the task anew", what)
}

func (t *tape) models() ([]pool.Model, error) {
	if !anyReader(t.roster) {
		return nil, notOnTape("any model's reply")
	}
	return t.roster, nil
}

func (t *tape) reply(req pool.Request) (reply pool.Reply, cached bool, err error) {
	c, ok := t.calls[canonical(req)]
	switch {
	case !ok:
		return pool.Reply{}, false, notOnTape("a reply to this prompt")
	case c.Error != nil:
		return pool.Reply{}, false, c.Error
	}
	return c.Reply, c.Cached, nil
}

func (t *tape) grade(of Grade) (Grade, error) {
	for _, g := range slices.Backward(t.grades) {
		if g.Model == of.Model && g.Digest == of.Digest && g.Kind == of.Kind {
			return g, nil
		}
	}
	return Grade{}, errors.New("the trace holds no grade") // the exam failed to run, which left the model without a vote
}

func (t *tape) execution(skill string, args json.RawMessage) (execution, error) {
	done, ok := t.executions[skill+canonical(args)]
	if !ok {
		return execution{}, notOnTape("a run of " + skill + " " + string(args) + ", and a replay has no effects")
	}
	return done, nil
}
